// Integer code that is natural in an emulation, and that some compiler gets wrong. The headers avoid it.
#include <cmath>

#include "fixtures/cases/case.h"
#include "fixtures/sweep/sweep.h"
#include "reference/catalog/rows.h"

namespace clexact {
namespace {

// An int from an int.
struct Idiom {
  const char* subject;
  const char* body;
  double (*right)(double x);
  const char* anchor;
};

constexpr std::array<Idiom, 3> idioms = {{
    {"widened_less_i32", "return (long)x < 0;", [](double x) { return x < 0 ? 1.0 : 0.0; },
     "#operators-relational"},
    {"negated_if_negative_i32", "return (x < 0 ? -(uint)x : (uint)x) >> 1;",
     [](double x) { return std::floor(std::fabs(x) / 2); }, "#operators-ternary-selection"},
    {"masked_switch_i32",
     "switch (x & INT_MAX) { case 0: return 1; case 0x7f800000: return 2; default: return x >> 1; }",
     [](double x) {
       const double low_bits = x < 0 ? x + 0x1p31 : x;
       return low_bits == 0 ? 1 : low_bits == 0x7f800000 ? 2 : std::floor(x / 2);
     },
     "#operators-bitwise"},
}};

void test_idiom(const Device& device, const Idiom& idiom) {
  if (!has_types_or_skip(device, {Type::i64})) return;
  const auto exact = [&idiom](mpfr_ptr result, const Exactly& in, mpfr_rnd_t) {
    return give(result, idiom.right(mpfr_get_d(in.x[0], MPFR_RNDN)));
  };
  const Output output{
      .type = Type::i32, .exact = exact, .bits_screen = in_double(Type::i32, Type::i32, [&idiom](double x) {
                                           return idiom.right(x);
                                         })};
  const Operation operation{.operands = {Type::i32},
                            .outputs = {output},
                            .expression = "idiom(x)",
                            .widths = {1},
                            .prelude = std::string("int idiom(int x) { ") + idiom.body + " }\n"};
  Sweep sweep = plain_sweep(device, operation, idiom.anchor);
  sweep.is_exhaustive = false;
  run_sweeps(device, {sweep});
}

const Suite soft_idioms([](Cases& cases) {
  for (const Idiom& idiom : idioms)
    cases.push_back(
        {"Soft", idiom.subject, [&idiom](Device& device) { test_idiom(device, idiom); }, Tier::smoke, true});
});

}  // namespace
}  // namespace clexact
