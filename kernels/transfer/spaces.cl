// Three local arguments and a local variable, of odd sizes, must be aligned and must not overlap.
kernel void through_local(global const uint* in, uint count, local uchar* bytes, local uint4* vectors, local ushort* shorts,
                          global uint* out, global uint* misalignment) {
  local uchar own[3];
  for (uint i = get_local_id(0); i < count; i += get_local_size(0)) {
    bytes[i] = in[i];
    vectors[i] = in[i] + (uint4)(0, 1, 2, 3);
    shorts[i] = in[i] >> 16;
    if (i < 3) own[i] = 0x50 + i;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = get_local_id(0); i < count; i += get_local_size(0)) {
    const uint from = count - 1 - i;
    vstore4((uint4)(bytes[from], vectors[from].x + vectors[from].w, shorts[from], own[i % 3]), i, out);
  }
  if (get_local_id(0) == 0) vstore2((uint2)((size_t)vectors % 16, (size_t)shorts % 2), 0, misalignment);
}

typedef struct {
  uchar tag;
  uint word;
  short pair[2];
} Entry;

constant Entry entries[] = {ENTRIES};
constant char text[] = "constant";

kernel void from_constant(constant uint* words, constant uchar* bytes, global const uint* indices, global uint* out) {
  const size_t i = get_global_id(0);
  const uint index = indices[i];
  constant Entry* entry = &entries[index % (sizeof entries / sizeof entries[0])];
  vstore3((uint3)(words[index], bytes[index % 251], text[index % sizeof text]), 2 * i, out);
  vstore3((uint3)(entry->tag, entry->word, entry->pair[index % 2]), 2 * i + 1, out);
}

// Each work-item has its own copy of an initialised array, which it changes in one place.
kernel void in_private(global const uint* indices, global uint* out) {
  Entry own[] = {ENTRIES};
  const uint count = sizeof own / sizeof own[0];
  const size_t i = get_global_id(0);
  own[indices[i] % count].word = i;
  for (uint k = 0; k < count; ++k) out[i * count + k] = own[(k + indices[i]) % count].word;
}
