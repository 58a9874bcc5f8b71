// A null pointer stays null through each cast, though some spaces have an object at address zero.
GENERIC_KERNEL {
  SET_UP;
  uint* from_global = choice == 0 ? (global uint*)0 : in_global;
  uint* from_local = choice == 1 ? (local uint*)0 : in_local;
  uint* from_private = choice == 2 ? (private uint*)0 : in_private;
  RESULT(from_global == NULL);
  RESULT(from_local == NULL);
  RESULT(from_private == NULL);
  RESULT((global uint*)from_global == (global uint*)0);
  RESULT((local uint*)from_local == (local uint*)0);
  RESULT((private uint*)from_private == (private uint*)0);
}
