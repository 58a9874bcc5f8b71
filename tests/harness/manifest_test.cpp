#include "fixtures/manifests/manifest.h"

#include "tests/harness/probe.h"

namespace clexact {
namespace {

std::string sweep_entry(const std::string& more = "") {
  return make_entry("Probe.sweep", "wrong", "witnesses = ['x=1']\n" + more);
}

class Expectations : public ProbeTest {
 protected:
  Finished run(const std::string& manifest, const std::string& test, const std::string& variables = "",
               const std::string& flags = "") {
    write("known/fake/1.toml", manifest);
    return probe(test + "/*", "--expectations=known " + flags, variables);
  }
};

TEST_F(Expectations, AListedFaultIsASkipThatKeepsItsTrueOutcome) {
  EXPECT_TRUE(ended(run(fake_manifest + sweep_entry(), "Probe.sweep", "PROBE_FAULTY=1"), 0,
                    "[  SKIPPED ] Probe.sweep/fake_card (expected wrong: a known cause)"));
  const TestResult& listed = result("Probe.sweep");
  EXPECT_EQ(listed.outcome, Outcome::wrong);
  EXPECT_TRUE(listed.expected);
  EXPECT_EQ(listed.findings.wrong.at(0).fault, "fake/1.toml:5");
  EXPECT_TRUE(ended(in_folder("PROBE_FAULTY=1 " + listed.replay), 1, "1 + 2 gave 4"));
}

TEST_F(Expectations, AnEntryExcusesOnlyWhatItDescribes) {
  EXPECT_TRUE(ended(run(fake_manifest + sweep_entry("operands = ['nan']"), "Probe.sweep", "PROBE_FAULTY=1"),
                    1, "gave 4"));
  EXPECT_TRUE(
      ended(run(fake_manifest + sweep_entry("devices = ['other*']"), "Probe.sweep", "PROBE_FAULTY=1"), 1));
  EXPECT_TRUE(ended(run(fake_manifest + make_entry("Probe.signal", "timeout"), "Probe.signal"), 1));
  EXPECT_TRUE(ended(
      run(fake_manifest + make_entry("Probe.signal", "crash", "message = '*SIGABRT*'"), "Probe.signal"), 1));
  EXPECT_TRUE(ended(
      run(fake_manifest + make_entry("Probe.signal", "crash", "message = '*SIGSEGV*'"), "Probe.signal"), 0));
  EXPECT_TRUE(
      ended(run(fake_manifest + make_entry("Probe.idle", "wrong"), "Probe.idle"), 2, "checked no result"));
  const std::string first = make_entry("Probe.wrong", "wrong", "message = '*first*'");
  EXPECT_TRUE(ended(run(fake_manifest + first, "Probe.wrong"), 1, "second problem"));
  EXPECT_TRUE(ended(
      run(fake_manifest + first + make_entry("Probe.wrong", "wrong", "message = '*second*'"), "Probe.wrong"),
      0));
}

TEST_F(Expectations, AFaultThatIsGoneIsRed) {
  EXPECT_TRUE(ended(run(fake_manifest + sweep_entry(), "Probe.sweep"), 1, "unexpected pass"));
  EXPECT_EQ(result("Probe.sweep").outcome, Outcome::pass);
  EXPECT_FALSE(result("Probe.sweep").expected);
  EXPECT_TRUE(
      ended(run(fake_manifest + make_entry("Probe.pass", "crash"), "Probe.pass"), 1, "fake/1.toml:5"));
  EXPECT_TRUE(ended(run(fake_manifest + make_entry("Probe.sweep", "build_error"), "Probe.sweep"), 1,
                    "unexpected pass"));
}

TEST_F(Expectations, AFaultThatHadNoChanceToShowIsNot) {
  EXPECT_TRUE(ended(run(fake_manifest + sweep_entry("flaky = true"), "Probe.sweep"), 0));
  EXPECT_TRUE(ended(run(fake_manifest + sweep_entry(), "Probe.sweep", "", "--widths=2"), 0));
  EXPECT_TRUE(ended(run(fake_manifest + sweep_entry(), "Probe.sweep", "", "--input=x=5"), 0));
  EXPECT_TRUE(
      ended(run(fake_manifest + make_entry("Probe.sweep", "crash"), "Probe.sweep", "", "--widths=2"), 0));
  EXPECT_TRUE(ended(run(fake_manifest + make_entry("Probe.skip", "crash"), "Probe.pass/*:Probe.skip"), 0));
}

TEST_F(Expectations, AnotherVersionExpectsNothingAndNamesTheNearestFile) {
  EXPECT_TRUE(
      ended(run(fake_manifest + make_entry("Probe.signal", "crash"), "Probe.signal", "FAKE_VERSION=2.0"), 1,
            "the nearest is known/fake/1.toml"));
  EXPECT_TRUE(ended(run("format = 1\n[driver]\nplatform = 'Fkae'\nversion = '*'", "Probe.signal"), 1,
                    "known/fake/1.toml has 'Fkae' for 'Fake'"));
}

TEST_F(Expectations, MistakesNameTheFileTheLineAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> mistakes = {
      {fake_manifest + make_entry("Probe.pass", "crash", "flakey = true"),
       "1.toml:9: unknown key 'flakey'; the nearest is 'flaky'"},
      {fake_manifest + make_entry("Probe.pass", "crsh"),
       "1.toml:8: unknown outcome 'crsh'; the nearest is 'crash'"},
      {fake_manifest + make_entry("Probe.pass", "missing"), "unknown outcome"},
      {fake_manifest + make_entry("Probe.pas", "crash"),
       "1.toml:7: 'Probe.pas' names no test; the nearest is 'Probe.pass'"},
      {fake_manifest + make_entry("Probe.pass',\n'Probe.skp", "crash"),
       "1.toml:8: 'Probe.skp' names no test"},
      {fake_manifest + sweep_entry("operands = '1, +-subnorml'"),
       "1.toml:10: unknown class of values 'subnorml'; the nearest is 'subnormal'"},
      {fake_manifest + sweep_entry("forms = 'literl_y'"),
       "1.toml:10: unknown form 'literl_y'; the nearest is 'literal_y'"},
      {fake_manifest + make_entry("Probe.sweep", "wrong", "witnesses = ['x=1',\n'widht=2 x=1']"),
       "1.toml:10: unknown name 'widht'; the nearest is 'width'"},
      {fake_manifest + make_entry("Probe.sweep", "wrong", "witnesses = ['x=1', 'x=1.5.']"),
       "1.toml:9: '1.5.' is not a value"},
      {fake_manifest + "from = '3.2'\nbelow = '3.2'", "1.toml:2: this range holds no version"},
      {fake_manifest + make_entry("Probe.pass/*", "crash"), "under 'devices'"},
      {fake_manifest + make_entry("Probe.sweep", "wrong"), "needs 'witnesses'"},
      {fake_manifest + make_entry("Probe.pass", "wrong", "max_ulp = 3"), "narrow the entry with 'message'"},
      {fake_manifest + sweep_entry("widths = [5]"), "1.toml:10: a width is one of"},
      {fake_manifest + sweep_entry("widths = []"), "'widths' is empty"},
      {fake_manifest + sweep_entry("operands = ['2:1']"), "runs backwards"},
      {fake_manifest + sweep_entry("max_ulp = nan"), "not negative"},
      {fake_manifest + sweep_entry("operands = ['0:2']") + sweep_entry("operands = ['2:3']"),
       "1.toml:11: this entry overlaps the one at line 5"},
      {fake_manifest + make_entry("Probe.p*", "crash", "devices = ['fake_*']") +
           make_entry("Probe.*s", "crash", "devices = ['*_card']"),
       "overlaps"},
      {fake_manifest + "[[fault]]\ntests = ['Probe.pass']\n", "needs 'reason'"},
      {fake_manifest + "[fault]\n", "[[fault]]"},
      {fake_manifest + "[[fault\n", "1.toml:5: "},
      {"", "needs 'format'"},
      {"[driver]\n", "1.toml:1: a manifest needs 'format'"},
      {"format = 1\né = 1\n", "1.toml:2: "},
      {fake_manifest + make_entry("Probe.pass", "crash", "link = \"\"\"\\\n é\"\"\"\nflakey = 1"),
       "1.toml:11: unknown key"},
      {"format = 2\n", "only format = 1"},
      {"format = 1\n[driver]\nplatform = 'x'\nfrom = 3.10\n", "in quotes"},
      {"format = 1\n[[=fault]]\n", "1.toml:2: "}};
  for (const auto& [manifest, message] : mistakes)
    EXPECT_TRUE(ended(run(manifest, "Probe.pass"), 2, message));
  write("known/again.toml", fake_manifest);
  EXPECT_TRUE(ended(run(fake_manifest, "Probe.pass"), 2, "both known/again.toml and known/fake/1.toml"));
}

TEST_F(Expectations, EntriesWithSeparateReachesMayShareATest) {
  for (const auto& [a, b] : {std::pair{"operands = ['0:2']", "operands = ['nan']"},
                             {"widths = [1]", "beside = 'inf'"},
                             {"result = '+zero'", "result = '-zero'"},
                             {"devices = ['a']", "devices = ['b']"}}) {
    EXPECT_TRUE(ended(run(fake_manifest + sweep_entry(a) + sweep_entry(b), "Probe.pass"), 0)) << a;
  }
}

TEST(DriverRanges, CompareNumbersPartByPart) {
  const auto covers = [](DriverRange range, const std::string& version) {
    range.platform = "*";
    return range.covers({.driver_version = version});
  };
  EXPECT_TRUE(covers({.from = {3, 1}, .through = {3, 1}}, "3.1+debian"));
  EXPECT_TRUE(covers({.from = {3, 1}, .through = {3, 1}}, "3.1.9"));
  EXPECT_FALSE(covers({.from = {3, 1}, .through = {3, 1}}, "3.10"));
  EXPECT_TRUE(covers({.from = {21, 9}}, "Oclgrind 21.10"));
  EXPECT_FALSE(covers({.from = {21, 9}}, "Oclgrind"));
  EXPECT_TRUE(covers({.below = {2026, 23}}, "2026.22.10.0.01_160000"));
  EXPECT_FALSE(covers({.below = {580}}, "580.178.04"));
  const DriverRange adreno{.number_after = "Compiler E", .from = {31, 45}, .below = {31, 46}};
  EXPECT_TRUE(covers(adreno, "OpenCL 3.0 QUALCOMM build: 0762.24 Compiler E031.45.02.06"));
  EXPECT_FALSE(covers(adreno, "OpenCL 31.45"));
}

}  // namespace
}  // namespace clexact
