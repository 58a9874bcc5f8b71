// Each builtin stores through the chosen pointer, and the result is read back by name. The inputs are exact.
#define PLACES(Type, slot)                                                \
  local Type Type##s_in_group[GROUP];                                     \
  global Type* global_##Type = (global Type*)(memory + 2 * item + slot);  \
  local Type* local_##Type = Type##s_in_group + get_local_id(0);          \
  Type private_##Type = 0;                                                \
  Type* chosen_##Type = &private_##Type;                                  \
  if (choice == 0) chosen_##Type = global_##Type;                         \
  if (choice == 1) chosen_##Type = local_##Type
#define STORED(Type) as_uint(choice == 0 ? *global_##Type : choice == 1 ? *local_##Type : private_##Type)

GENERIC_KERNEL {
  TAKE_INPUTS;
  PLACES(float, 0);
  PLACES(int, 1);
  const float whole = x % 64 + 64;
  fract(whole + 0.25f, chosen_float);
  RESULT(STORED(float));
  modf(-whole - 0.25f, chosen_float);
  RESULT(STORED(float));
  frexp(whole, chosen_int);
  RESULT(STORED(int));
  remquo(2 * whole + 0.5f, 2.0f, chosen_int);
  RESULT(STORED(int) % 128);
  sincos((float)(x >> 31), chosen_float);
  RESULT(STORED(float));
  lgamma_r(0.5f + x % 2, chosen_int);
  RESULT(abs(as_int(STORED(int))));  // Math checks the sign
}
