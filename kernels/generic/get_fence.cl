// The specification asks only for a valid value, and does not say which.
bool is_valid(cl_mem_fence_flags flags) {
  return (flags & ~(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE | CLK_IMAGE_MEM_FENCE)) == 0;
}

GENERIC_KERNEL {
  SET_UP;
  RESULT(is_valid(get_fence((uint*)in_global)));
  RESULT(is_valid(get_fence((uint*)in_local)));
  RESULT(is_valid(get_fence((const uint*)in_private)));
  RESULT(is_valid(get_fence(chosen)));
}
