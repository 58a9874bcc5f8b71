// Runs the classification of double over an implementation of each kind, on a real driver.
#include <gtest/gtest.h>

#include "fixtures/device/device.h"
#include "fixtures/soft/double_probe.h"
#include "fixtures/soft/headers.h"
#include "kernels/embedded.h"
#include "tests/support/program.h"

namespace clexact {
namespace {

const Device& first_device() {
  static const Device device(cl::Device::getDefault());
  return device;
}

std::string built_in(const std::string& type) {
  return "#define BUILT_IN_REAL " + type + "\n" + kernel_file("fp64/native.clh");
}

std::string soft_binary64(const std::string& division) {
  return kernel_file_with_includes("soft/binary64.clh") + R"(typedef sf64 real;
#define REAL_FROM_FLOAT sf64_from_float
#define REAL_TO_FLOAT(a) sf64_to_float(a, SF_RTE)
#define REAL_ADD(a, b) sf64_add(a, b, SF_RTE)
#define REAL_MUL(a, b) sf64_mul(a, b, SF_RTE)
#define REAL_SQRT(a) sf64_sqrt(a, SF_RTE)
#define REAL_DIV(a, b) )" +
         division + "\n";
}

std::string classify(const std::string& definitions) {
  return describe(probe_real_type(first_device(), definitions));
}

TEST(DoubleProbe, FindsEmulatedBinary64ToBeIeee) {
  EXPECT_EQ(classify(soft_binary64("sf64_div(a, b, SF_RTE)")), "IEEE (53 bits, 2^-1074 to 2^1023)");
}

TEST(DoubleProbe, IsNotFooledByOneInexactOperation) {
  EXPECT_EQ(classify(soft_binary64("sf64_div(a, b, SF_RTZ)")),
            "not IEEE (53 bits, 2^-1074 to 2^1023, not correctly rounded)");
}

TEST(DoubleProbe, FindsFloat) {
  EXPECT_EQ(classify(built_in("float")), "demoted to float (24 bits, 2^-149 to 2^127)");
}

// A normalised pair holds one bit more than its two significands, in the sign of the second.
TEST(DoubleProbe, FindsFloatFloat) {
  EXPECT_EQ(classify(kernel_file_with_includes("soft/float_float.clh") + R"(typedef float2 real;
#define REAL_FROM_FLOAT ff_from_float
#define REAL_TO_FLOAT(a) (a).x
#define REAL_ADD ff_add
#define REAL_MUL ff_mul
#define REAL_DIV ff_div
#define REAL_SQRT ff_sqrt
)"),
            "float-float (49 bits, 2^-149 to 2^127)");
}

TEST(DoubleProbe, FindsATypeAbsent) {
  EXPECT_EQ(classify(built_in("no_such_type")), "absent");
}

TEST(Fp64Suite, PassesATrueDouble) {
  const Finished run = shell("clexact --gtest_filter='Fp64.*' --expectations=off");
  EXPECT_EQ(run.status, 0) << run.output;
  EXPECT_TRUE(contains(run.output, "IEEE (53 bits, 2^-1074 to 2^1023)"));
}

TEST(Fp64Suite, FailsAClaimedDoubleThatIsAFloat) {
  const Finished run = shell("clexact --gtest_filter='Fp64.kind/*' --build-options=-DBUILT_IN_REAL=float");
  EXPECT_EQ(run.status, 1);
  EXPECT_TRUE(contains(run.output, "but it is demoted to float (24 bits"));
}

TEST(Fp64Suite, FailsAClaimedDoubleThatDoesNotBuild) {
  const Finished run =
      shell("clexact --gtest_filter='Fp64.kind/*' --build-options=-DBUILT_IN_REAL=no_such_type");
  EXPECT_EQ(run.status, 1);
  EXPECT_TRUE(contains(run.output, "build_error"));
}

TEST(Fp64Suite, FailsAMacroWithoutItsExtension) {
  const Finished run = shell("clexact --gtest_filter='Fp64.macros/*' --build-options=-Dcl_amd_fp64");
  EXPECT_EQ(run.status, 1);
  EXPECT_TRUE(contains(run.output, "cl_amd_fp64: an extension's macro"));
}

}  // namespace
}  // namespace clexact
