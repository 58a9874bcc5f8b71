// The sweep's own kernels, which keep a block's data on the device. The host checks what they give.
// hashes.clh and generate.clh come first.

ulong operand_at(__global const Plan* plan, __global const ulong* landmarks, ulong k, ulong index) {
  if (plan->order == ORDER_EVERY) return enumerated(plan->operands[k], index);
  const int style = style_at(plan, index);
  const bool in_run = is_run_tile(plan, index);
  const ulong at = draw_index(in_run, index - index % TILE_SIZE, index);
  const ulong group = in_run ? index / TILE_SIZE : index / GROUP_SIZE;
  ulong x = 0;
  ulong y = 0;
  ulong value = 0;
  for (ulong j = style == STYLE_RELATED ? 0 : k; j <= k; ++j) {
    value = drawn(style, role_of(plan, j), plan->operands[0], plan->operands[j], landmarks, group, at, x, y);
    if (j == 0) x = value;
    if (j == 1) y = value;
  }
  return in_run ? varied(value, varying_bits(plan, k, index, value), run_step(plan->operands[k], index)) : value;
}

__kernel void generate(__global const Plan* plan, __global const ulong* landmarks, ulong k, ulong first,
                       __global ulong* words) {
  const ulong bits = plan->operands[k].bits;
  const ulong index = first + get_global_id(0) * (64 / bits);
  ulong word = 0;
  for (ulong i = 0; i * bits < 64; ++i) word |= operand_at(plan, landmarks, k, index + i) << (i * bits);
  words[get_global_id(0)] = word;
}

__kernel void poison(__global ulong* words, ulong count, ulong nonce) {
  for (ulong i = get_global_id(0); i < count; i += get_global_size(0)) words[i] = poison_word(nonce, i);
}

// Each work-group writes its two sums and the nonce to its own three places in `sums`.
__kernel void digest(__global const ulong* words, ulong count, ulong first_position, ulong nonce,
                     __global ulong* sums, ulong first_group, __local ulong2* shared) {
  ulong2 sum = 0;
  for (ulong i = get_global_id(0); i < count; i += get_global_size(0)) {
    const ulong word = words[i];
    const ulong term = first_digest_term(word, first_position + i);
    sum += (ulong2)(term, second_digest_term(term, word));
  }
  const size_t item = get_local_id(0);
  shared[item] = sum;
  for (size_t active = get_local_size(0) / 2; active > 0; active /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < active) shared[item] += shared[item + active];
  }
  if (item == 0) {
    __global ulong* own = sums + 3 * (first_group + get_group_id(0));
    own[0] = shared[0].x;
    own[1] = shared[0].y;
    own[2] = nonce;
  }
}
