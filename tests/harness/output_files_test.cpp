// No output replaces an input, another output or the work of another process.

#include <fmt/format.h>

#include "tests/harness/probe.h"

namespace clexact {
namespace {

class OutputFiles : public ProbeTest {
 protected:
  Finished run(const std::string& flags, const std::string& variables = "") const {
    return in_folder(fmt::format("{} clexact_probe --gtest_filter='Probe.pass/*' {}", variables, flags));
  }

  std::filesystem::perms get_permissions(const std::string& name) const {
    return status(path(name)).permissions();
  }
};

TEST_F(OutputFiles, ResultsReplaceOnlyEarlierResults) {
  const std::map<std::string, std::string> inputs = {{"known/1.toml", fake_manifest},
                                                     {"mine.cl", "float f(float x) { return x; }\n"},
                                                     {"other.jsonl", "{\"format\":1,\"mine\":true}\n"}};
  for (const auto& [name, text] : inputs) write(name, text);
  for (const auto& [name, text] : inputs) {
    EXPECT_TRUE(ended(run("--expectations=known --results=" + name), 2, "not a results file"));
    EXPECT_TRUE(ended(in_folder("clexact check mine.cl --function=f --as=fabs_f32 --results=" + name), 2));
    EXPECT_TRUE(ended(run("--expectations=known --gtest_output=xml:" + name), 2, "not a test report"));
    EXPECT_EQ(read(name), text);
  }
  write("empty", "");
  for (const char* name : {"empty", "empty", "new/deep/r.jsonl", "/dev/null"})
    EXPECT_TRUE(ended(run(std::string("--gtest_output=json:g.json --results=") + name), 0)) << name;
  EXPECT_EQ(read_results(path("empty")).tests.size(), 1U);
  EXPECT_TRUE(ended(run("--results=/dev/stdout"), 0, R"("outcome":"pass")"));
}

TEST_F(OutputFiles, AnExportedResultsVariableReachesNoReplayOrSubcommand) {
  probe("Probe.wrong/*:Throng.*");
  const std::string night = read("results.jsonl");
  const std::string exported = "export CLEXACT_RESULTS=results.jsonl; ";
  const std::string sharded = "export CLEXACT_SHARD=1/999 GTEST_TOTAL_SHARDS=9 GTEST_SHARD_INDEX=8; ";
  EXPECT_TRUE(ended(in_folder(exported + sharded + result("Probe.wrong").replay), 1, "second problem"));
  in_folder(exported + "FAKE_ADMITS_NO_COMPILER=1 clexact_probe features; clexact_probe --gtest_list_tests");
  EXPECT_EQ(read("results.jsonl"), night);
  EXPECT_FALSE(contains(in_folder("ls").output, "aborted"));
}

TEST_F(OutputFiles, TwoOutputsCannotShareAFile) {
  run("--results=a.json");
  run("--results=b.json");
  const std::string results = read("a.json");
  in_folder("ln -s x link");
  EXPECT_TRUE(ended(run("--results=x --gtest_output=xml:./x"), 2, "both name"));
  EXPECT_TRUE(ended(run("--results=x --gtest_output=xml:link"), 2, "both name"));
  EXPECT_TRUE(ended(run("--results=out >out"), 2, "standard output"));
  EXPECT_TRUE(ended(run("--gtest_output=xml:a.json"), 2, "not a test report"));
  EXPECT_TRUE(
      ended(in_folder("clexact_probe report --html a.json b.json"), 2, "would replace a results file"));
  EXPECT_TRUE(ended(in_folder("clexact_probe report b.json --html=x --junit=link"), 2, "both name"));
  EXPECT_EQ(read("a.json"), results);
}

TEST_F(OutputFiles, AReportIsReplacedWholeOrNotAtAll) {
  run("--results=r.jsonl");
  write("real/page.html", "old page");
  write("page.md", "old summary");
  in_folder("chmod 640 real/page.html; ln -s real/page.html page.html");
  const std::string report = "clexact_probe report r.jsonl --html=page.html --markdown=page.md";
  EXPECT_TRUE(ended(in_folder("ulimit -f 8; " + report), 2, "cannot write page.html"));
  EXPECT_TRUE(ended(in_folder(report + " --junit=/dev/full"), 2, "cannot write"));
  EXPECT_EQ(read("page.html"), "old page");
  EXPECT_EQ(read("page.md"), "old summary");
  EXPECT_EQ(in_folder("ls -A real").output, "page.html\n");
  EXPECT_TRUE(ended(in_folder(report), 0));
  EXPECT_TRUE(read("real/page.html").contains("Green"));
  EXPECT_EQ(get_permissions("real/page.html"), std::filesystem::perms(0640));
}

TEST_F(OutputFiles, ASecondRunOnOneResultsFileIsRefused) {
  for (const char* resume : {"", "--resume"}) {
    const Finished second = in_folder(
        fmt::format("rm -f r.jsonl; mkdir gate; set -- clexact_probe --jobs=1 --results=r.jsonl "
                    "--gtest_filter='Probe.wrong/*:Wait.*' {}; "
                    "PROBE_GATE=gate \"$@\" >first.log & until [ -e gate/reached ]; do sleep 0.05; done; "
                    "\"$@\"; status=$?; rm -r gate; wait; exit $status",
                    resume));
    EXPECT_TRUE(ended(second, 2, "another process is writing r.jsonl"));
    EXPECT_EQ(read_results(path("r.jsonl")).tests.size(), 2U);
    EXPECT_FALSE(contains(in_folder("ls").output, "aborted"));
  }
}

TEST_F(OutputFiles, ResumingKeepsThePermissions) {
  run("--results=r.jsonl");
  in_folder("chmod 600 r.jsonl");
  EXPECT_TRUE(ended(run("--results=r.jsonl --resume"), 0, "resuming"));
  EXPECT_EQ(get_permissions("r.jsonl"), std::filesystem::perms(0600));
}

TEST_F(OutputFiles, ConcurrentEditsOfAManifestAreAllKept) {
  const std::vector<std::string> tests = {"Probe.wrong", "Probe.signal", "Probe.api_error", "Probe.exit"};
  const std::string filter = fmt::format("{}/*", fmt::join(tests, "/*:"));
  for (int round = 0; round < 3; ++round) {
    write("known/1.toml", fake_manifest);
    ASSERT_TRUE(ended(probe(filter, "--expectations=known"), 1));
    std::string edits;
    for (const std::string& test : tests)
      edits += fmt::format(
          "clexact_probe expect results.jsonl --expectations=known --write --reason=r --filter='{}/*' & ",
          test);
    in_folder("{ " + edits + "wait; }");
    EXPECT_TRUE(ended(probe(filter, "--expectations=known"), 0));
  }
}

}  // namespace
}  // namespace clexact
