#pragma once

#include "reference/operation.h"

// Float tolerances under -cl-fast-relaxed-math (#table-float-ulp-relaxed).
//
// Where the table lets a function be derived from others, it sets no number. Such a function gets the
// 8192 ulp of a direct implementation plus the most that the table's formula could lose, and only on a
// domain where that loss can be bounded.
namespace clexact::relaxed {

Tolerance divide(const double* x, const Requirement& usual);
Tolerance recip(const double* x, const Requirement& usual);
Tolerance inverse_trig(const double* x, const Requirement& usual);
Tolerance sin_cos(const double* x, const Requirement& usual);
Tolerance sinpi_cospi(const double* x, const Requirement& usual);
Tolerance exp(const double* x, const Requirement& usual);
Tolerance log(const double* x, const Requirement& usual);

Tolerance over_pi(const double* x, const Requirement& usual);
Tolerance atan2(const double* x, const Requirement& usual);
Tolerance atan2pi(const double* x, const Requirement& usual);
Tolerance exp10(const double* x, const Requirement& usual);
Tolerance expm1(const double* x, const Requirement& usual);
Tolerance cosh(const double* x, const Requirement& usual);
Tolerance sinh(const double* x, const Requirement& usual);
Tolerance tanh(const double* x, const Requirement& usual);
Tolerance from_log(const double* x, const Requirement& usual);
Tolerance acosh(const double* x, const Requirement& usual);
Tolerance asinh(const double* x, const Requirement& usual);
Tolerance tan(const double* x, const Requirement& usual);
Tolerance tanpi(const double* x, const Requirement& usual);
Tolerance from_log2(const double* x, const Requirement& usual);
Tolerance pow(const double* x, const Requirement& usual);
Tolerance root(const double* x, const Requirement& usual);

}  // namespace clexact::relaxed
