// What the language says of double: its size, its limit macros, and a literal that needs all 53 bits.
__kernel void limits(__global int* integers, __global double* values) {
  integers[0] = sizeof(double);
  integers[1] = DBL_DIG;
  integers[2] = DBL_MANT_DIG;
  integers[3] = DBL_MAX_10_EXP;
  integers[4] = DBL_MAX_EXP;
  integers[5] = DBL_MIN_10_EXP;
  integers[6] = DBL_MIN_EXP;
  values[0] = DBL_MAX;
  values[1] = DBL_MIN;
  values[2] = DBL_EPSILON;
  values[3] = -0x1.0000000000001p0;
}
