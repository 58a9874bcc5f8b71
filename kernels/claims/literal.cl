// A compiler may treat a literal that is stored at once otherwise than one in an expression.
__kernel void tenths(__global double* values) {
  values[0] = 0.1;
  values[1] = -0.1;
}
