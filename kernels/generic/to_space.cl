// SPACE is global, local or private, and TO_SPACE its function.
uint read_if_in_space(const uint* p) {
  const SPACE uint* named = TO_SPACE(p);
  return named ? *named : 0;
}

GENERIC_KERNEL {
  SET_UP;
  RESULT(read_if_in_space(in_global));
  RESULT(read_if_in_space(in_local));
  RESULT(read_if_in_space(in_private));
  RESULT(read_if_in_space(chosen));
}
