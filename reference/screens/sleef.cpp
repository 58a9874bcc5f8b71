#include "reference/screens/sleef.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <cstring>
#include <map>
#include <stdexcept>
#include <tuple>

#include "reference/simd.h"

namespace clexact {
namespace {

using Double2 [[gnu::vector_size(16)]] = double;
using Double4 [[gnu::vector_size(32)]] = double;
using Double8 [[gnu::vector_size(64)]] = double;

// A macro, since a call passes vectors as its own function's instruction set says, inlined or not.
#define CLEXACT_APPLY(Vector)                                                                    \
  for (std::size_t i = 0; i < count; i += sizeof(Vector) / sizeof(double)) {                     \
    Vector a;                                                                                    \
    Vector b;                                                                                    \
    std::memcpy(&a, x + i, sizeof a);                                                            \
    std::memcpy(&b, (y != nullptr ? y : x) + i, sizeof b);                                       \
    a = y != nullptr ? reinterpret_cast<Vector (*)(Vector, Vector)>(function)(a, b) /* NOLINT */ \
                     : reinterpret_cast<Vector (*)(Vector)>(function)(a);           /* NOLINT */ \
    std::memcpy(results + i, &a, sizeof a);                                                      \
  }

void apply_baseline(void* function, const double* x, const double* y, double* results, std::size_t count) {
  CLEXACT_APPLY(Double2)
}

struct Flavour {
  int lanes;
  std::string_view suffix;
  decltype(&apply_baseline) apply;
};

#if defined(__x86_64__)
[[CLEXACT_AVX2]] void apply_avx2(void* function, const double* x, const double* y, double* results,
                                 std::size_t count) {
  CLEXACT_APPLY(Double4)
}
[[CLEXACT_AVX512]] void apply_avx512(void* function, const double* x, const double* y, double* results,
                                     std::size_t count) {
  CLEXACT_APPLY(Double8)
}
constexpr std::array flavours = {Flavour{2, "sse2", apply_baseline}, Flavour{4, "avx2", apply_avx2},
                                 Flavour{8, "avx512f", apply_avx512}};
#else
constexpr std::array flavours = {Flavour{2, "advsimd", apply_baseline}};
#endif

}  // namespace

// sleef.h declares a vector function only in a file compiled for its instruction set. Finding it by
// name keeps a builtin's row in one place.
void Sleef::operator()(const Columns<double>& operands, double* results, std::size_t count) const {
  const Flavour& flavour = flavours[static_cast<std::size_t>(active_isa)];
  thread_local std::map<std::tuple<const char*, const char*, Isa>, void*> found;
  void*& function = found[{name_.data(), accuracy_.data(), active_isa}];
  if (function == nullptr) {
    const std::string symbol =
        fmt::format("Sleef_{}d{}_{}{}", name_, flavour.lanes, accuracy_, flavour.suffix);
    function = dlsym(RTLD_DEFAULT, symbol.c_str());
    if (function == nullptr) throw std::runtime_error("the SLEEF library has no " + symbol);
  }
  flavour.apply(function, operands[0], operands[1], results, count);
}

}  // namespace clexact
