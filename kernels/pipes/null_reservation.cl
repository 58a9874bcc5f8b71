kernel void ask(global uint* out) {
  *out = is_valid_reserve_id(CLK_NULL_RESERVE_ID);
}
