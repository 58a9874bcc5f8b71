// `clexact repro` on PoCL, with faults that the layer in tests/faults gives it.

#include "tests/harness/probe.h"

namespace clexact {
namespace {

class Repro : public ProbeTest {
 protected:
  Finished on_pocl(const std::string& command) const {
    return shell(fmt::format("cd {} && {}", shell_quoted(path("").string()), command));
  }

  // The variables that give the driver the plant with these keys.
  std::string planted(const std::string& keys) const {
    write("plants/one.toml", "[fault]\nstory = 'For a test.'\npasses = '*'\n" + keys);
    return fmt::format("OPENCL_LAYERS={} PLANTS_FOLDER={} PLANTS=fault",
                       shell_quoted((binary_dir() / "libclexact_fault_layer.so").string()),
                       shell_quoted(path("plants").string()));
  }

  std::string planted(const std::string& text, const std::string& replacement) const {
    return planted(fmt::format("edits.'{}' = '{}'", text, replacement));
  }

  // The program must compile cleanly, fail with the fault, and pass without it.
  void reproduce(const std::string& test, const std::string& fault, const std::string& flags,
                 const std::string& saying) {
    const std::string folder = "repro-" + test + "-pocl_cpu";
    ASSERT_TRUE(ended(on_pocl(fmt::format("{} clexact repro {}/pocl_cpu --expectations=off --jobs=1 {}",
                                          fault, test, flags)),
                      0, fmt::format("{}: {}\n", folder, saying)));
    report = read(folder + "/report.md");
    program = read(folder + "/repro.c");
    ASSERT_TRUE(ended(on_pocl(fmt::format("cc -Wall -Wextra -Werror {}/repro.c -lOpenCL", folder)), 0));
    const std::string run = " POCL_CACHE_DIR=cache ./a.out Portable";
    EXPECT_TRUE(ended(on_pocl(run), 0, "PASS"));
    EXPECT_NE(on_pocl("ulimit -c 0; " + fault + run).status, 0);
  }

  std::string report;
  std::string program;
};

TEST_F(Repro, ShrinksAWrongValueToTheLanesThatItNeeds) {
  const std::string fault = planted("fabs(x);", "fabs(x); if (x.s1 == -3) { out0[i] = x; return; }");
  reproduce("Math.fabs_f32", fault, "--input='width=8 launch=64 x=5,-3,6,7,8,9,10,11'", "wrong, confirmed");
  EXPECT_TRUE(contains(report, "| Input | `width=2 x=0x1p+0,-0x1.8p+1` |"));
  for (const char* fact : {"| Driver | `", "accepted: 0x1.8p+1", "result: -0x1.8p+1", "#math-functions"})
    EXPECT_TRUE(contains(report, fact));
  EXPECT_TRUE(contains(read("repro-Math.fabs_f32-pocl_cpu/kernel.cl"), "fabs(x)"));
}

TEST_F(Repro, ShowsBuildOptionsAsTheyWereGiven) {
  const std::string options = R"(-DUNUSED=\é -D_cl_fabs=_cl_floor)";
  on_pocl("clexact repro Math.fabs_f32/pocl_cpu --input=x=-1 --build-options=" + shell_quoted(options));
  EXPECT_TRUE(
      contains(read("repro-Math.fabs_f32-pocl_cpu/report.md"), "| Build options | `" + options + "` |"));
}

// Only a wrapped call is recorded, and only there is a driver's exception told from the harness's.
TEST_F(Repro, WrapsEveryOpenClFunctionThatTheProgramCalls) {
  const Finished unwrapped = in_folder(
      "nm $(command -v clexact) >symbols && sed -nE 's/^ +U (cl[A-Z][A-Za-z]*).*/\\1/p' symbols >called && "
      "grep -q clBuildProgram called && for name in $(cat called); do grep -q \" __wrap_$name$\" symbols || "
      "echo $name; done");
  EXPECT_TRUE(ended(unwrapped, 0));
  EXPECT_EQ(unwrapped.output, "");
}

TEST_F(Repro, KeepsALaunchAsLargeAsTheFaultNeeds) {
  reproduce("Integer.add_i32", planted("x + y;", "x + y + (i == 5);"),
            "--input='launch=1024 x=1 y=2' --build-options=-cl-opt-disable", "wrong, confirmed");
  EXPECT_TRUE(contains(report, "launch=8 "));
  EXPECT_TRUE(contains(report, "| Build options | `none` |"));
}

TEST_F(Repro, ShowsABuildFailure) {
  reproduce("Math.fabs_f32", planted("fabs(", "no_such_builtin("), "--tier=smoke", "build_error, confirmed");
  EXPECT_TRUE(contains(report, "no_such_builtin"));
  EXPECT_FALSE(contains(program, "clEnqueueNDRangeKernel"));
}

TEST_F(Repro, ShowsACrashAndAnExit) {
  reproduce("Math.fabs_f32", planted("calls = 'launch_crashes'"), "--tier=smoke", "crash, confirmed");
  reproduce("Math.ceil_f32", planted("calls = 'kernel_creation_exits'"), "--tier=smoke", "crash, confirmed");
  EXPECT_TRUE(contains(report, "the driver called exit"));
}

TEST_F(Repro, ShowsAFeatureTestsWrongValues) {
  const std::string fault = planted("= node->value;", "= node->value + (i == 3);");
  reproduce("Svm.coarse_linked", fault, "", "wrong, confirmed");
  EXPECT_TRUE(contains(program, "expect_value(3, "));
  EXPECT_TRUE(contains(program, "it claims shared virtual memory"));
}

TEST_F(Repro, SaysWhenItKnowsOnlyTheWrongAnswer) {
  const std::string fault = planted("#ifdef __OPENCL_C_VERSION__", "#if 0");
  reproduce("Claims.std_cl1_2", fault, "", "wrong, confirmed; it knows only the wrong answer");
}

TEST_F(Repro, LeavesNoProgramRunningWhenItIsKilled) {
  write("stuck_compiler", fmt::format("echo $$ >{}; exec sleep 600", shell_quoted(path("pid").string())));
  const std::string command = fmt::format(
      "TMPDIR=\"$PWD\" CC='sh ../../stuck_compiler' {} clexact repro Math.fabs_f32/pocl_cpu --input=x=-1",
      planted("fabs(", "("));
  EXPECT_TRUE(ended(on_pocl(interrupted(command, "KILL")), 0));
}

TEST_F(Repro, ReplacesNothingAndOwnsUpToWhatItCouldNotConfirm) {
  const std::string command = " clexact repro Math.fabs_f32/pocl_cpu --input=x=-1";
  EXPECT_TRUE(ended(on_pocl(command), 0, "nothing to reproduce"));
  EXPECT_TRUE(ended(on_pocl("clexact repro No.such"), 2, "No.such"));
  write("repro-Math.fabs_f32-pocl_cpu/repro.c", "mine");
  EXPECT_TRUE(ended(on_pocl("CC=false " + planted("fabs(", "(") + command), 1,
                    "-2: wrong, not confirmed: the program could not be compiled"));
  EXPECT_EQ(read("repro-Math.fabs_f32-pocl_cpu/repro.c"), "mine");
}

}  // namespace
}  // namespace clexact
