kernel void initialise(global const uint* in, global atomic_uint* in_global, global uint* out) {
  local atomic_uint in_local;
  if (get_local_id(0) == 0) atomic_init(&in_local, in[get_group_id(0)]);
  atomic_init(&in_global[get_global_id(0)], in[get_global_id(0)]);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = atomic_load_explicit(&in_local, memory_order_relaxed, memory_scope_work_group);
}
