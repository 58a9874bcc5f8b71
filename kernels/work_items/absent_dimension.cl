// The last work-item of a range that is four wide in each of its dimensions asks about one that it lacks.
kernel void ask(uint d, global uint* sizes, global uint* ids) {
  if (get_global_id(0) != 3 || get_global_id(1) + get_global_id(2) != 3 * (get_work_dim() - 1)) return;
  vstore3((uint3)(get_global_size(d), get_local_size(d), get_num_groups(d)), 0, sizes);
  vstore4((uint4)(get_global_id(d), get_local_id(d), get_group_id(d), get_global_offset(d)), 0, ids);
}
