#ifndef ATTRIBUTE
#define ATTRIBUTE
#endif

kernel ATTRIBUTE void ids(global uint* out) {
  record_ids(out);
}

// Each work-item gets the values of its opposite in the group, through local and then global memory.
// A driver that pads a partial group with work-items that do not exist also miscounts it.
kernel void mirror(global const uint* in, local uint* in_local, global uint* in_global, uint stride, global uint* out) {
  local uint count;
  const size_t opposite = LOCAL_COUNT - 1 - LOCAL_ITEM;
  if (LOCAL_ITEM == 0) count = 0;
  in_local[LOCAL_ITEM] = in[ITEM];
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(&count);
  in_global[GROUP * stride + LOCAL_ITEM] = ~in[ITEM];
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  out[ITEM] = in_local[opposite];
  out[ITEM_COUNT + ITEM] = ~in_global[GROUP * stride + opposite];
  out[2 * ITEM_COUNT + ITEM] = count;
}
