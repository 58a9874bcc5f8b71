// Each work-item reads what the next one in its sub-group wrote, in local and in global memory.
kernel void pass_along(global const uint* in, local uint* in_local, global uint* in_global, global uint* out) {
  // All but the last are of one size, which may be less than get_max_sub_group_size.
  const bool is_last = get_sub_group_id() + 1 == get_num_sub_groups();
  const uint first = is_last ? LOCAL_COUNT - get_sub_group_size() : get_sub_group_id() * get_sub_group_size();
  const uint mine = first + get_sub_group_local_id();
  const uint next = first + (get_sub_group_local_id() + 1) % get_sub_group_size();
  in_global += GROUP * LOCAL_COUNT;

  in_local[mine] = in[ITEM];
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  const uint from_local = in_local[next];

  in_global[mine] = ~in[ITEM];
  sub_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_sub_group);
  vstore4((uint4)(get_sub_group_id(), get_sub_group_local_id(), from_local, in_global[next]), ITEM, out);
}
