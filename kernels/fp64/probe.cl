// Measures a floating-point type through float buffers alone, since its own storage is in doubt. The
// host defines `real` and its operations: REAL_FROM_FLOAT, REAL_TO_FLOAT, REAL_ADD, REAL_MUL, REAL_DIV and
// REAL_SQRT.
#pragma OPENCL FP_CONTRACT OFF

// A value travels as the sum of three floats. Each step is stored, which drops any excess precision.
real gather(__global const float* parts) {
  volatile real sum = REAL_FROM_FLOAT(parts[2]);
  sum = REAL_ADD(sum, REAL_FROM_FLOAT(parts[1]));
  sum = REAL_ADD(sum, REAL_FROM_FLOAT(parts[0]));
  return sum;
}

void scatter(real value, __global float* parts) {
  volatile real rest = value;
  for (int i = 0; i < 3; ++i) {
    parts[i] = REAL_TO_FLOAT(rest);
    rest = REAL_ADD(rest, REAL_FROM_FLOAT(-parts[i]));
  }
}

// Two operands in; the first again, their sum, product and quotient, and the first's root out.
__kernel void arithmetic(__global const float* operands, __global float* results) {
  operands += 6 * get_global_id(0);
  results += 15 * get_global_id(0);
  const real a = gather(operands);
  const real b = gather(operands + 3);
  scatter(a, results);
  scatter(REAL_ADD(a, b), results + 3);
  scatter(REAL_MUL(a, b), results + 6);
  scatter(REAL_DIV(a, b), results + 9);
  scatter(REAL_SQRT(a), results + 12);
}

// Scales 1 to a power of two and back, which gives 1 again only if the type holds that power.
__kernel void scale_and_back(__global const float* exponents, __global float* results) {
  const int exponent = (int)exponents[get_global_id(0)];
  volatile real value = REAL_FROM_FLOAT(1.0f);
  for (int direction = 1; direction >= -1; direction -= 2) {
    for (int left = exponent * direction; left != 0;) {
      const int step = clamp(left, -64, 64);
      value = REAL_MUL(value, REAL_FROM_FLOAT(as_float((127 + step) << 23)));
      left -= step;
    }
  }
  results[get_global_id(0)] = REAL_TO_FLOAT(value);
}
