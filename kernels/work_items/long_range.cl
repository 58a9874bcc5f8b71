// One work-item in every `step` along dimension `d` gives its ids.
kernel void sample_ids(uint d, uint step, global uint* out) {
  const size_t id = get_global_id(d);
  if (id % step == 0) vstore4((uint4)(id, get_group_id(d), get_local_id(d), get_num_groups(d)), id / step, out);
}
