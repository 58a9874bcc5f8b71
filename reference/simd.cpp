#include "reference/simd.h"

namespace clexact {
namespace {

Isa best_isa() {
#if defined(__x86_64__)
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512cd")) {
    return Isa::avx512;
  }
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2")) {
    return Isa::avx2;
  }
#endif
  return Isa::baseline;
}

}  // namespace

Isa active_isa = best_isa();

bool has_fast_fma() {
#ifdef __FP_FAST_FMA
  return true;
#else
  return active_isa != Isa::baseline;
#endif
}

}  // namespace clexact
