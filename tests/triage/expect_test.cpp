#include <cmath>

#include "fixtures/expect/manifest_text.h"
#include "tests/harness/probe.h"

namespace clexact {
namespace {

const std::string head = "# Top.\nformat = 1\n\n[driver]\nplatform = \"Fake\"\nversion = \"1.*\"\n";
const std::string failing = "Probe.wrong/*:Probe.sweep/*:Probe.signal/*:Probe.api_error/*:Probe.pass/*";

class Expect : public ProbeTest {
 protected:
  Finished run(const std::string& filter, const std::string& variables = "PROBE_FAULTY=1") {
    return probe(filter, "--expectations=known", variables);
  }
  Finished expect(const std::string& flags = "") const {
    return in_folder("clexact_probe expect results.jsonl --expectations=known " + flags);
  }
};

TEST_F(Expect, TakesARedRunToAGreenOneAndBack) {
  write("known/a.toml", head);
  ASSERT_TRUE(ended(run(failing), 1));
  EXPECT_TRUE(ended(expect(), 1, "+witnesses = [\"x=1 y=nan(0x2)\"]\n"));
  EXPECT_TRUE(ended(expect("--write"), 2, "needs --reason"));
  EXPECT_EQ(read("known/a.toml"), head);

  EXPECT_TRUE(ended(expect("--write --filter='*sweep*' --reason='Adds \"badly\"\n[x]'"), 0, "1 new"));
  EXPECT_TRUE(ended(expect("--write --reason=Others"), 0, "4 new"));
  EXPECT_TRUE(ended(expect(), 0, "No change"));
  EXPECT_TRUE(ended(run(failing), 0));
  EXPECT_EQ(result("Probe.sweep").reason, "Adds \"badly\"\n[x]");

  EXPECT_TRUE(ended(run(failing, ""), 1));
  EXPECT_TRUE(ended(expect("--write"), 0, "1 removed"));
  // Another entry now stands on the removed one's line.
  EXPECT_TRUE(ended(expect("--write"), 0, "No change"));
  EXPECT_TRUE(ended(run(failing, ""), 0));
}

// The first release hashed an entry without its `max_ulp`, `result` and `beside`.
TEST_F(Expect, FindsAnEntryByTheDigestInStoredResults) {
  write("known/a.toml",
        fake_manifest + make_entry("Probe.sweep", "wrong", "witnesses = ['x=1']\nmax_ulp = 5"));
  write("results.jsonl", R"({"format":1,"build":"0.1.0","tier":"quick","seed":1,"label":"","host":"node",)"
                         R"("devices":[{"name":"fake_card","platform":"Fake","driver_version":"1.0"}],)"
                         R"("driver_variables":{},"fault_digests":{"a.toml:5":"dcc3b9752f58d8fc"},)"
                         R"("planned":["Probe.sweep/fake_card"]})"
                         "\n"
                         R"({"test":"Probe.sweep/fake_card","outcome":"pass","expected":false,"checked":1,)"
                         R"("unexpected_passes":["a.toml:5"]})");
  EXPECT_TRUE(ended(expect("--write"), 0, "1 removed"));
}

TEST_F(Expect, NarrowsAnEntryAndKeepsTheRestOfTheFile) {
  const auto saved = [](const std::string& tests) {
    std::string text = "\xef\xbb\xbf";
    const std::string entry = "\n# Above.\n[[fault]]\nreason = 'A # sign'\n" + tests + "outcome = 'wrong'";
    for (const char c : head + entry) {
      text += c == '\n' ? "\r\n" : std::string(1, c);
    }
    return text;
  };
  write("real.toml", saved("Tests = [\n  'Probe.wrong', # Within.\n  'Throng.pass4?',\n]\n"));
  in_folder("mkdir known && ln -s ../real.toml known/a.toml && cp real.toml patched.toml");
  run("Probe.wrong/*:Throng.pass4?/*-*49*");
  expect("2>/dev/null | patch --binary patched.toml");
  EXPECT_TRUE(ended(expect("--write"), 0, "1 narrowed"));
  EXPECT_EQ(read("real.toml"), saved("# Within.\ntests = [\"Probe.wrong\", \"Throng.pass49\"]\n").substr(3));
  EXPECT_TRUE(
      ended(in_folder("cmp real.toml patched.toml && test -L known/a.toml && ls -A known"), 0, "a.toml\n"));
}

TEST_F(Expect, NeverWidensAnEntry) {
  const std::string text = head +
                           "[[fault]]\nreason = 'R'\ntests = 'Probe.sweep'\noutcome = 'wrong'\noperands = "
                           "['5']\nwitnesses = 'x=5'\n";
  write("known/a.toml", text);
  probe("Probe.sweep/*:Probe.idle/*", "--expectations=known --widths=1", "PROBE_FAULTY=1");
  const Finished proposal = expect("--write --reason=R");
  EXPECT_TRUE(ended(proposal, 1, "widen it by hand"));
  EXPECT_TRUE(contains(proposal.output, "Probe.idle/fake_card: no entry can excuse this"));
  EXPECT_EQ(read("known/a.toml"), text);
}

TEST_F(Expect, GivesANewDriverAFileOfItsOwn) {
  const std::string entry = "\n# Why.\n[[fault]]\nreason = 'R'\ntests = 'Probe.wrong'\noutcome = 'wrong'\n";
  write("known/fake/1.toml", head + entry);
  EXPECT_TRUE(ended(run("Probe.wrong/*", "FAKE_VERSION='../2.5 \"beta\"'"), 1));
  EXPECT_TRUE(ended(expect("--inherit --write"), 1, "run the tests again"));
  EXPECT_TRUE(read("known/fake/2.5.toml").ends_with(entry));
  EXPECT_TRUE(ended(run("Probe.wrong/*", "FAKE_VERSION='../2.5 \"beta\"'"), 0));

  run("Probe.exit/*", "FAKE_VERSION=3");
  EXPECT_TRUE(
      ended(expect("--write --reason=R"), 0, "+message = \"the worker exited with status 0 during *\""));
  EXPECT_TRUE(ended(run("Probe.exit/*", "FAKE_VERSION=3"), 0, "known/fake/3.toml"));
}

TEST(Causes, AreGroupedByBuiltinAndByReach) {
  std::vector<Cause> causes;
  const auto add = [&](const char* test, const WrongValues& wrong) {
    causes.emplace_back(cause_of(wrong)).tests = {test};
  };
  add("Math.sin_f32", {.input = "a", .widths = {4}, .operands = {"-0x1p+3:-0x0p+0,1:4"}, .max_ulp = 17.01});
  add("Math.sin_f32_ftz", {.input = "b", .widths = {2}, .operands = {"0x0p+0,2:8,nan"}, .max_ulp = 5});
  add("Math.cos_f32", {.input = "c", .widths = {4}, .operands = {"1:4"}, .max_ulp = 17.01});
  for (const char* test : {"Convert.convert_long_sat_f32", "Convert.convert_ulong_sat_rte_f64"}) {
    add(test, {.input = "x=nan", .widths = {1}, .operands = {"nan"}, .max_ulp = HUGE_VAL});
  }
  const std::vector<Cause> groups = grouped(causes);
  ASSERT_EQ(groups.size(), 3U);
  EXPECT_EQ(entry_text(groups[0]), R"(
[[fault]]
reason = ""
tests = ["Math.sin_f32", "Math.sin_f32_ftz"]
outcome = "wrong"
widths = [2, 4]
operands = ["-0x1p+3:-0x0p+0,0x0p+0,1:8,nan"]
max_ulp = 17.1
witnesses = ["a", "b"]
)");
  EXPECT_EQ(groups[2].tests.size(), 2U);
  EXPECT_TRUE(entry_text(groups[2]).ends_with("operands = [\"nan\"]\nwitnesses = [\"x=nan\"]\n"));
}

TEST(Causes, LeaveTemporaryNamesOutOfAMessage) {
  const Failure failure{Outcome::build_error,
                        "clBuildProgram gave -11:\nerror: /tmp/x1.cl:3:9: no such builtin\nmore"};
  EXPECT_EQ(cause_of(failure).fault.message, "*no such builtin*");
}

}  // namespace
}  // namespace clexact
