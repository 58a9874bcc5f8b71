kernel void query_sub_groups(global uint* out) {
  global uint* mine = out + 6 * ITEM;
  mine[0] = get_sub_group_id();
  mine[1] = get_sub_group_local_id();
  mine[2] = get_max_sub_group_size();
  mine[3] = get_sub_group_size();
  mine[4] = get_num_sub_groups();
  mine[5] = get_enqueued_num_sub_groups();
}
