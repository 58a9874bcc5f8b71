// exp(x) = 2^k exp(r), where r = x - k ln(2). The series is two terms too short.
float my_exp(float x) {
  const float k = rint(x * M_LOG2E_F);
  const float r = fma(k, -0x1.7f7d1cp-20f, fma(k, -0x1.62e4p-1f, x));
  float sum = 1.0f / 120;
  sum = fma(sum, r, 1.0f / 24);
  sum = fma(sum, r, 1.0f / 6);
  sum = fma(sum, r, 1.0f / 2);
  sum = fma(sum, r, 1.0f);
  sum = fma(sum, r, 1.0f);
  return ldexp(sum, convert_int_sat(k));
}
