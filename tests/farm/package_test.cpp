#include <thread>

#include "tests/harness/probe.h"

namespace clexact {
namespace {

class Package : public ProbeTest {
 protected:
  Finished pack(const std::string& generator) const {
    return in_folder(fmt::format("cpack -G {} -B \"$PWD\" --config {}", generator,
                                 shell_quoted((binary_dir() / "CPackConfig.cmake").string())));
  }

  void expect_a_whole_installation(const std::string& prefix, const std::string& ctest) const {
    for (const char* file :
         {"include/clexact/soft/binary64.clh", "share/doc/clexact/docs/guides/slurm-farm.md"})
      EXPECT_TRUE(std::filesystem::exists(path(prefix) / file)) << file;
    EXPECT_TRUE(contains(read(prefix + "/share/man/man1/clexact.1"), ".TH CLEXACT"));
    const std::string notices = prefix + "/share/doc/clexact/third-party/";
    EXPECT_TRUE(contains(read(notices + "LGPL-3"), "GNU LESSER GENERAL PUBLIC LICENSE"));
    EXPECT_TRUE(contains(read(notices + "GPL-3"), "GNU GENERAL PUBLIC LICENSE"));
    EXPECT_TRUE(contains(read(notices + "README.md"), "| libmpfr6.copyright | `mpfr4="));
    for (const char* package :
         {"libcli11-dev", "libfmt-dev", "libgmp10", "libgtest-dev", "libjs-chart.js", "libmpfr6",
          "libtomlplusplus-dev", "libxxhash-dev", "nlohmann-json3-dev", "opencl-clhpp-headers"})
      EXPECT_TRUE(contains(lower_case(read(notices + package + ".copyright")), "copyright")) << package;
    const std::string on_pocl = "OCL_ICD_VENDORS=pocl.icd CLEXACT_LEDGER=off CLEXACT_TIER=smoke ";
    EXPECT_TRUE(ended(in_folder(on_pocl + prefix + "/bin/clexact --gtest_filter='Math.exp_f32/*'"), 0,
                      prefix + "/share/clexact/expectations/pocl/"));
    EXPECT_TRUE(
        ended(in_folder(fmt::format("{}CLEXACT_CTEST_PER_TEST=1 {} -DINCLUDE=canary -S {}/share/clexact/"
                                    "nightly.cmake && cat clexact-nights/latest/report.md",
                                    on_pocl, ctest, prefix)),
              0, "Green: 1 test on 1 device"));
  }
};

TEST_F(Package, TheTarballRunsAnywhereOnItsOwnLibraries) {
  ASSERT_TRUE(ended(pack("TGZ"), 0));
  ASSERT_TRUE(ended(in_folder("mkdir here && tar -xf clexact-*.tar.gz -C here --strip-components=1"), 0));
  expect_a_whole_installation("here", "/usr/bin/ctest");  // Debian's, the oldest that must work
  const Finished others =
      in_folder("ldd here/bin/clexact | grep '=>' | grep -v /here/ | cut -d' ' -f1 | sort | xargs");
  EXPECT_EQ(others.output, "libc.so.6 libm.so.6\n");
}

TEST_F(Package, TheDebDependsOnTheSystemsLibraries) {
  ASSERT_TRUE(ended(pack("DEB"), 0));
  EXPECT_TRUE(
      ended(in_folder("dpkg-deb --extract *.deb root && dpkg-deb --field *.deb Depends"), 0, "libmpfr6"));
  EXPECT_FALSE(std::filesystem::exists(path("root/usr/lib")));
  expect_a_whole_installation("root/usr", "ctest");
}

class NightlyScript : public ProbeTest {
 protected:
  Finished night(const std::string& variables, const std::string& entries) const {
    std::this_thread::sleep_for(std::chrono::seconds(1));  // nights are named by the second
    return in_folder(fmt::format("{} ctest -V -DPROGRAM={} -DFOLDER=n -DINCLUDE={} -S {}", variables,
                                 shell_quoted((binary_dir() / "clexact_probe").string()), entries,
                                 shell_quoted((source_dir() / "ctest/nightly.cmake").string())));
  }
};

TEST_F(NightlyScript, IsRedOnAFailureAndComparesWithTheLastCompleteNight) {
  EXPECT_TRUE(ended(night("", "Throng"), 0, "Green: 50 tests"));
  EXPECT_TRUE(ended(night("FAKE_LOST=/", "Throng"), 255, "The night is red"));
  EXPECT_TRUE(ended(night("FAKE_DEVICES=", "."), 255, "The night is red"));
  EXPECT_TRUE(ended(night("", "Throng"), 0));
  EXPECT_TRUE(contains(read("n/latest/report.md"), "Changed claims (50)"));  // each one's process id
}

using ResourceGroups = ProbeTest;

// With one entry for each, the three sweeps of a device fail if they meet.
TEST_F(ResourceGroups, KeepTwoEntriesOffOneDevice) {
  write("CTestTestfile.cmake", fmt::format("include([[{}]])\nclexact_register([[{}]])\n",
                                           (source_dir() / "ctest/register.cmake").string(),
                                           (binary_dir() / "clexact_probe").string()));
  const Finished run = in_folder(
      "FAKE_DEVICES='Card;Card' PROBE_FOLDER=$PWD CLEXACT_TIER=full CLEXACT_CTEST_PER_TEST=1 "
      "ctest -j6 -R Sweeps.lone --extra-verbose");
  EXPECT_TRUE(ended(run, 0, "6/6 Test"));
}

}  // namespace
}  // namespace clexact
