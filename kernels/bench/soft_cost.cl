// A compute-bound kernel over one operation. The host defines `real`, FROM_FLOAT, TO_FLOAT, and the
// operation as FIRST(a, b, c) and SECOND(a, b, c), which together keep the values normal.
//
// Every operand is an earlier result, so no work can be hoisted, and there are enough chains to fill a
// core's pipelines. A CPU gets one pass, since its driver vectorises across work-items where it finds no
// inner loop.
#define CHAINS 8
#define EACH_CHAIN(STEP) STEP(0, 1) STEP(1, 2) STEP(2, 3) STEP(3, 4) STEP(4, 5) STEP(5, 6) STEP(6, 7) STEP(7, 0)

// Between float and binary64 for normal values, at far less than the cost of an operation.
#define WIDEN(a) (((ulong)as_uint(a) << 29) + ((ulong)(1023 - 127) << 52))
#define NARROW(a) as_float((uint)((a - ((ulong)(1023 - 127) << 52)) >> 29) & 0x7fffffff)

#define START(row) start[(row) * GROUP_SIZE + get_local_id(0)]
#define LOAD(i, next)                     \
  real a##i = FROM_FLOAT(START(i), zero); \
  real b##i = FROM_FLOAT(START(CHAINS + i), zero);
#define UPDATE_A(i, next) a##i = FIRST(a##i, b##i, b##next);
#define UPDATE_B(i, next) b##i = SECOND(b##i, a##i, a##next);
#define ADD_UP(i, next) total += TO_FLOAT(a##i) + TO_FLOAT(b##i);

// PASSES * ROUNDS * 2 * CHAINS operations.
__kernel void chains(__global const float* restrict start, float zero, __global float* restrict totals) {
  EACH_CHAIN(LOAD)
#pragma unroll 1
  for (int pass = 0; pass < PASSES; ++pass) {
#pragma unroll
    for (int round = 0; round < ROUNDS; ++round) {
      EACH_CHAIN(UPDATE_A)
      EACH_CHAIN(UPDATE_B)
    }
  }
  float total = 0;
  EACH_CHAIN(ADD_UP)
  totals[get_global_id(0)] = total;
}
