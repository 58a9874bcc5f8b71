// What a device says about double, in all the places that it says it, against what it does.
#include <gtest/gtest.h>

#include <cfloat>
#include <vector>

#include "fixtures/cases/case.h"
#include "fixtures/cases/current_test.h"
#include "fixtures/device/device.h"
#include "fixtures/soft/double_probe.h"
#include "kernels/embedded.h"

namespace clexact {
namespace {

// cl_amd_fp64 offers a subset, without cl_khr_fp64's promises of accuracy.
bool claims_standard_double(const Claims& claims) {
  return claims.has_extension("cl_khr_fp64") || (claims.version >= 120 && claims.double_config != 0);
}

bool claims_any_double(const Claims& claims) {
  return claims_standard_double(claims) || claims.has_extension("cl_amd_fp64");
}

// Runs one work-item, with each vector as a buffer that it may change.
template <typename... Elements>
void run_once(const Device& device, const cl::Program& program, const char* name,
              std::vector<Elements>&... arguments) {
  const std::vector buffers = {cl::Buffer(device.queue(), arguments.begin(), arguments.end(), false)...};
  cl::Kernel kernel(program, name);
  for (cl_uint i = 0; i < buffers.size(); ++i) kernel.setArg(i, buffers[i]);
  device.queue().enqueueNDRangeKernel(kernel, cl::NullRange, 1);
  auto buffer = buffers.begin();
  (cl::copy(device.queue(), *buffer++, arguments.begin(), arguments.end()), ...);
}

CLEXACT_CASE(Fp64, extensions) {
  const Claims& claims = device.claims();
  const bool listed = claims.has_extension("cl_khr_fp64");
  if (listed || claims.version >= 120) {
    EXPECT_EQ(listed, claims.double_config != 0)
        << "cl_khr_fp64 is listed exactly when CL_DEVICE_DOUBLE_FP_CONFIG is not 0 "
           "(#required-opencl-extensions)";
  }
  if (claims.c_versions.contains(300)) {
    EXPECT_EQ(listed, claims.c_features.contains("__opencl_c_fp64"))
        << "CL_DEVICE_OPENCL_C_FEATURES lists __opencl_c_fp64 exactly when cl_khr_fp64 is listed (#features)";
  }
  if (listed && claims.embedded_profile) {
    EXPECT_TRUE(claims.has_extension("cles_khr_int64")) << "double needs it (#opencl-embedded-profile)";
  }
  ++current_test().findings.checked;
}

CLEXACT_CASE(Fp64, config) {
  const Claims& claims = device.claims();
  if (!claims_standard_double(claims)) GTEST_SKIP() << "the device does not claim double";
  cl_device_fp_config required = CL_FP_FMA | CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN | CL_FP_DENORM;
  if (claims.version < 200) required |= CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF;
  EXPECT_EQ(required & ~claims.double_config, 0U)
      << "CL_DEVICE_DOUBLE_FP_CONFIG lacks these required CL_FP_ bits (#device-queries-table)";
  ++current_test().findings.checked;
}

CLEXACT_CASE(Fp64, vector_widths) {
  const cl_uint preferred = device.handle().getInfo<CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE>();
  const cl_uint native = device.handle().getInfo<CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE>();
  Findings& findings = current_test().findings;
  findings.facts["preferred_width"] = std::to_string(preferred);
  findings.facts["native_width"] = std::to_string(native);
  // Nothing says that a width is not 0 where double is claimed.
  const bool claimed = claims_any_double(device.claims());
  EXPECT_TRUE(claimed || preferred == 0)
      << "without double, its preferred width is 0 (#device-queries-table)";
  EXPECT_TRUE(claimed || native == 0) << "without double, its native width is 0 (#device-queries-table)";
  findings.checked += 2;
}

void check_macros(const Device& device, const std::string& std_option) {
  SCOPED_TRACE("built with \"" + std_option + '"');
  const Claims& claims = device.claims();
  std::vector<cl_int> found(3, -2);
  run_once(device, device.build(kernel_file("fp64/macros.cl"), std_option), "macros", found);
  const char* const rule =
      "an extension's macro is defined exactly when the device lists it "
      "(#preprocessor-directives-for-optional-extensions)";
  EXPECT_EQ(found[0], claims.has_extension("cl_khr_fp64")) << "cl_khr_fp64: " << rule;
  EXPECT_EQ(found[1], claims.has_extension("cl_amd_fp64")) << "cl_amd_fp64: " << rule;
  current_test().findings.checked += 2;
  if (std_option.starts_with("-cl-std=CL3")) {
    EXPECT_EQ(found[2], claims_standard_double(claims))
        << "__opencl_c_fp64 is 1 where double is claimed, and undefined elsewhere (#features)";
    ++current_test().findings.checked;
  }
}

CLEXACT_CASE(Fp64, macros) {
  check_macros(device, "");
  if (const std::string option = modern_std_option(device.claims()); !option.empty()) {
    check_macros(device, option);
  }
}

CLEXACT_CASE(Fp64, limits) {
  if (!claims_standard_double(device.claims())) GTEST_SKIP() << "the device does not claim double";
  if (current_test().settings.build_options.contains("-cl-single-precision-constant")) {
    GTEST_SKIP() << "the build options make every literal a float";
  }
  const std::vector<cl_int> right_integers = {sizeof(cl_double), CL_DBL_DIG,     CL_DBL_MANT_DIG,
                                              CL_DBL_MAX_10_EXP, CL_DBL_MAX_EXP, CL_DBL_MIN_10_EXP,
                                              CL_DBL_MIN_EXP};
  const std::vector<cl_double> right_values = {DBL_MAX, DBL_MIN, DBL_EPSILON, -1 - DBL_EPSILON};
  std::vector<cl_int> integers(right_integers.size());
  std::vector<cl_double> values(right_values.size());
  const std::string source = enabling_pragma(device.claims(), Type::f64) + kernel_file("fp64/limits.cl");
  run_once(device, device.build(source), "limits", integers, values);
  EXPECT_EQ(integers, right_integers)
      << "sizeof(double), then DBL_DIG, _MANT_DIG, _MAX_10_EXP, _MAX_EXP, _MIN_10_EXP and _MIN_EXP "
         "(#floating-point-macros-and-pragmas)";
  EXPECT_EQ(values, right_values) << "DBL_MAX, DBL_MIN, DBL_EPSILON and the literal -0x1.0000000000001p0";
  current_test().findings.checked += integers.size() + values.size();
}

// Always measures. Only a claim can be broken: nothing forbids a double that the device does not claim.
CLEXACT_CASE(Fp64, kind) {
  const Claims& claims = device.claims();
  DoubleTraits traits = probe_double(device);
  Findings& findings = current_test().findings;
  findings.facts["kind"] = name_of(traits.kind());
  findings.facts["double"] = describe(traits);
  findings.checked += 1 + static_cast<std::uint64_t>(traits.values_checked);
  if (!traits.builds) {
    if (claims_any_double(claims)) throw BuildError(traits.build_log);
    return;
  }
  findings.facts["significand_bits"] = std::to_string(traits.significand_bits);
  findings.facts["min_exponent"] = std::to_string(traits.min_exponent);
  findings.facts["max_exponent"] = std::to_string(traits.max_exponent);

  if (claims_standard_double(claims)) {
    // Added build options may allow subnormals to flush, which Arithmetic judges by those options.
    const bool may_flush = !current_test().settings.build_options.empty();
    if (may_flush && traits.min_exponent == DBL_MIN_EXP - 1) traits.min_exponent = DBL_MIN_EXP - DBL_MANT_DIG;
    EXPECT_TRUE(traits.kind() == DoubleKind::ieee)
        << "the device claims IEEE 754 double (#built-in-scalar-data-types), but it is "
        << findings.facts["double"];
  } else if (claims_any_double(claims)) {
    EXPECT_EQ(traits.significand_bits, DBL_MANT_DIG) << "the device claims cl_amd_fp64";
  }
}

}  // namespace
}  // namespace clexact
