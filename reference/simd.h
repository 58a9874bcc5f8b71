#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

// Loops that are compiled once for each instruction set and chosen at run time.
namespace clexact {

enum class Isa { baseline, avx2, avx512 };

// Starts as the best that the host has. Tests lower it.
extern Isa active_isa;  // NOLINT(bugprone-dynamic-static-initializers)

// Whether std::fma is one instruction in these loops.
bool has_fast_fma();

#if defined(__x86_64__)
#define CLEXACT_AVX2 gnu::target("avx2,fma,bmi2,lzcnt,popcnt")
#define CLEXACT_AVX512 gnu::target("avx512f,avx512dq,avx512vl,avx512bw,avx512cd,avx2,fma,bmi2,lzcnt,popcnt")

template <class Loop>
[[CLEXACT_AVX2, gnu::flatten]] auto with_avx2(Loop loop) {
  return loop();
}
template <class Loop>
[[CLEXACT_AVX512, gnu::flatten]] auto with_avx512(Loop loop) {
  return loop();
}
#endif

// `loop` should capture by value, so that the compiler knows that its stores leave the captures alone.
template <class Loop>
auto vectorised(Loop loop) {
#if defined(__x86_64__)
  if (active_isa == Isa::avx512) return with_avx512(loop);
  if (active_isa == Isa::avx2) return with_avx2(loop);
#endif
  return loop();
}

template <class Body>
void for_each_lane(std::size_t count, Body body) {
  vectorised([count, body] {
    const Body local = body;
    for (std::size_t i = 0, end = count; i < end; ++i) local(i);
  });
}

// The largest of 0 and what `body` returns.
template <class Body>
std::int64_t max_over_lanes(std::size_t count, Body body) {
  return vectorised([count, body] {
    const Body local = body;
    std::int64_t largest = 0;
    for (std::size_t i = 0, end = count; i < end; ++i) largest = std::max<std::int64_t>(largest, local(i));
    return largest;
  });
}

}  // namespace clexact
