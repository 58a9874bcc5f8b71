#include "reference/catalog/relaxed.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace clexact::relaxed {
namespace {

constexpr double direct_ulps = 8192;

bool within(double x, double low, double high) {
  return std::fabs(x) >= low && std::fabs(x) <= high;
}

Tolerance where(bool in_domain, Tolerance tolerance) {
  return in_domain ? tolerance : undefined;
}

}  // namespace

Tolerance divide(const double* x, const Requirement& usual) {
  return where(within(x[0], 0x1p-62, 0x1p62) && within(x[1], 0x1p-62, 0x1p62), {usual.ulps});
}

Tolerance recip(const double* x, const Requirement& usual) {
  return where(within(x[0], 0x1p-126, 0x1p126), {usual.ulps});
}

Tolerance inverse_trig(const double* /*x*/, const Requirement& /*usual*/) {
  return {4096};
}

Tolerance sin_cos(const double* x, const Requirement& /*usual*/) {
  return where(within(x[0], 0, std::numbers::pi), {0, 0x1p-11});
}

Tolerance sinpi_cospi(const double* x, const Requirement& /*usual*/) {
  return where(within(x[0], 0, 1), {0, 0x1p-11});
}

Tolerance exp(const double* x, const Requirement& usual) {
  return where(std::isfinite(x[0]), {usual.ulps + std::floor(std::fabs(2 * x[0]))});
}

Tolerance log(const double* x, const Requirement& usual) {
  return x[0] >= 0.5 && x[0] <= 2 ? Tolerance{0, 0x1p-21} : Tolerance{usual.ulps};
}

// The 4096 ulp of acos, asin and atan can double when the result moves within its binade. The table's
// formulas for acospi and asinpi multiply by pi, which is taken as a misprint.
Tolerance over_pi(const double* /*x*/, const Requirement& /*usual*/) {
  return {direct_ulps + 16};
}

Tolerance atan2(const double* x, const Requirement& usual) {
  return where(!std::isnan(divide(x, usual).ulps), {direct_ulps});
}

// Likewise atan2's own error can double.
Tolerance atan2pi(const double* x, const Requirement& usual) {
  return {2 * atan2(x, usual).ulps + 16};
}

// exp2(x * log2(10)): exp2 may lose 2 ulp, and the rounded product 2 more, for each unit of the product.
Tolerance exp10(const double* x, const Requirement& /*usual*/) {
  return where(within(x[0], 0, 0x1p126), {std::max(direct_ulps, 16 * std::fabs(x[0]))});
}

// exp(x) - 1 cancels two terms near 1, one of them a few ulp off.
Tolerance expm1(const double* x, const Requirement& /*usual*/) {
  return where(std::isfinite(x[0]), {direct_ulps, 0x1p-20});
}

// The table defines cosh and sinh only from -88 to 88.
Tolerance cosh(const double* x, const Requirement& /*usual*/) {
  return where(within(x[0], 0, 88), {direct_ulps});
}

Tolerance sinh(const double* x, const Requirement& usual) {
  return where(within(x[0], 0, 88), expm1(x, usual));
}

// Its quotient needs exp(x) < 2^62.
Tolerance tanh(const double* x, const Requirement& usual) {
  return where(within(x[0], 0, 42), sinh(x, usual));
}

// log1p and atanh: log's absolute error, and the rounding of its operand.
Tolerance from_log(const double* /*x*/, const Requirement& /*usual*/) {
  return {direct_ulps, 0x1p-19};
}

// x * x - 1 cancels near 1, and x * x overflows early.
Tolerance acosh(const double* x, const Requirement& /*usual*/) {
  return where(x[0] < 0x1p62, {direct_ulps, x[0] < 1.01 ? 0x1p-11 : 0x1p-18});
}

// x + sqrt(x * x + 1) cancels for negative x.
Tolerance asinh(const double* x, const Requirement& /*usual*/) {
  return where(x[0] > -4 && x[0] < 0x1p62, {direct_ulps, x[0] < 0 ? 0x1p-15 : 0x1p-19});
}

// sin and cos may each be 2^-11 off.
Tolerance tan(const double* x, const Requirement& /*usual*/) {
  const double cosine = std::fabs(std::cos(x[0]));
  return where(within(x[0], 0, std::numbers::pi) && cosine > 0x1p-6,
               {direct_ulps, 0x1p-10 / (cosine * cosine)});
}

Tolerance tanpi(const double* x, const Requirement& usual) {
  const double angle = x[0] * std::numbers::pi;
  return where(within(x[0], 0, 0.999), tan(&angle, usual));
}

// exp2(y * log2(|x|)) multiplies log2's absolute error by y.
Tolerance from_log2(const double* x, const Requirement& /*usual*/) {
  return where(x[0] != 0 && within(x[1], 0, 0x1p16), {direct_ulps + 8 * std::fabs(x[1])});
}

// Unlike pown's and powr's, its derivation gives a zero base a result.
Tolerance pow(const double* x, const Requirement& usual) {
  return x[0] == 0 && x[1] > 0 ? Tolerance{direct_ulps} : from_log2(x, usual);
}

Tolerance root(const double* /*x*/, const Requirement& /*usual*/) {
  return {direct_ulps};
}

}  // namespace clexact::relaxed
