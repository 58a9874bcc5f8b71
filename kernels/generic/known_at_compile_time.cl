uint second(const uint* p) {
  return p[1];
}

// Inlining shows each pointer's space, so this can work where no true generic pointer does.
GENERIC_KERNEL {
  SET_UP;
  RESULT(second(in_global));
  RESULT(second(in_local));
  RESULT(second(in_private));
}
