// Barriers within control flow, which a compiler for a CPU must turn into loops over the work-items.

uint from_opposite(local uint* shared, uint value) {
  shared[get_local_id(0)] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  const uint other = shared[get_local_size(0) - 1 - get_local_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  return other;
}

// The sum of each group's values up to a work-item's own. A private array lives across the barriers.
kernel void in_loop(global const uint* in, local uint* shared, global uint* out) {
  const uint item = get_local_id(0);
  uint terms[32] = {in[get_global_id(0)]};
  uint count = 1;
  shared[item] = terms[0];
  for (uint step = 1; step < get_local_size(0); step *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item >= step) terms[count++] = shared[item - step];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item >= step) shared[item] += terms[count - 1];
  }
  uint sum = 0;
  while (count > 0) sum += terms[--count];
  out[get_global_id(0)] = sum;
}

// By its number, a group leaves, mirrors its values, or mirrors their complements twice.
kernel void in_branch(global const uint* in, local uint* shared, global uint* out) {
  const uint way = get_group_id(0) % 3;
  if (way == 0) return;
  barrier(CLK_LOCAL_MEM_FENCE);
  uint value = in[get_global_id(0)];
  if (way == 2) value = from_opposite(shared, ~value);
  out[get_global_id(0)] = from_opposite(shared, value);
}
