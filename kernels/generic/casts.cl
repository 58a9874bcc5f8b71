GENERIC_KERNEL {
  SET_UP;
  uint* from_global = in_global;
  uint* from_local = in_local;
  void* from_private = in_private;
  RESULT(*(global uint*)from_global);
  RESULT(*(local uint*)from_local);
  RESULT(*(private uint*)from_private);

  RESULT(chosen == from_global);
  RESULT(chosen == from_local);
  RESULT(chosen == (uint*)from_private);
  RESULT(&chosen[1] - chosen);
  RESULT(*(uint*)(uintptr_t)chosen);
}
