// Merging, `clexact diff` and `clexact report`, on results files that the tests write.

#include "fixtures/report/report.h"

#include <unistd.h>

#include <cmath>

#include "fixtures/outcomes/results_writer.h"
#include "fixtures/text/markup.h"
#include "tests/harness/probe.h"

namespace clexact {
namespace {

using Tests = std::vector<TestResult>;

const std::string hostile =
    "</script><img src=x onerror=\"window.injected=1\"> ]]> {{title}} `|` \x01\xef\xbf\xbf";

TestResult passed(const std::string& test, Findings findings = {.checked = 1}) {
  return {.test = test, .outcome = Outcome::pass, .expected = true, .findings = std::move(findings)};
}

TestResult failed(const std::string& test, Outcome outcome = Outcome::wrong,
                  const std::string& text = "bad") {
  return {.test = test, .outcome = outcome, .failures = {{outcome, text}}, .replay = "clexact --again"};
}

TestResult known(const std::string& test) {
  return {.test = test,
          .outcome = Outcome::wrong,
          .expected = true,
          .reason = "an old fault",
          .failures = {{.text = "bad", .fault = "m.toml:5"}}};
}

TestResult skipped(const std::string& test) {
  return {.test = test, .outcome = Outcome::skip, .expected = true, .reason = "no half"};
}

class Reports : public ProbeTest {
 protected:
  // Plans the tests, and lists their devices if the header has none.
  void write_run(const std::string& name, const Tests& tests, RunHeader run = {}) const {
    std::set<std::string> devices;
    for (const TestResult& test : tests) {
      run.planned.push_back(test.test);
      devices.insert(test.device_name());
    }
    for (const std::string& device : run.devices.empty() ? devices : std::set<std::string>()) {
      run.devices.push_back({.name = device, .manifest = "m.toml"});
    }
    ResultsWriter writer(path(name));
    writer.write(run);
    for (const TestResult& test : tests) writer.write(test);
  }

  std::vector<std::string> columns_in(const std::string& folder) const {
    std::vector<std::string> names;
    for (const Column& column : merge_results({path(folder)}).columns) {
      names.push_back(fmt::format("{} {}", column.name, column.cells.size()));
    }
    return names;
  }

  Finished diff(const Tests& before, const Tests& now, const RunHeader& new_run = {}) const {
    write_run("old.jsonl", before);
    write_run("new.jsonl", now, new_run);
    return in_folder("clexact diff old.jsonl new.jsonl");
  }

  std::string xpath(const std::string& expression) const {
    return trimmed(in_folder(fmt::format("xmllint --xpath {} out.xml", shell_quoted(expression))).output);
  }
};

TEST_F(Reports, ShardsMergeWhileDriversAndHostsStayApart) {
  write_run("shards/1.jsonl", {passed("A.a/card")}, {.host = "n1", .shard = "1/2"});
  write_run("shards/deep/2.JSONL", {passed("A.b/card")}, {.host = "n2", .shard = "2/2"});
  EXPECT_EQ(columns_in("shards"), std::vector<std::string>{"card 2"});
  EXPECT_TRUE(merge_results({path("shards")}).is_green());
  for (const char* version : {"3.1", "7.1"}) {
    write_run(fmt::format("drivers/{}.jsonl", version), {passed("A.a/card")},
              {.devices = {{.name = "card", .claims = {.driver_version = version}}}});
  }
  EXPECT_EQ(columns_in("drivers"), (std::vector<std::string>{"card@3.1 1", "card@7.1 1"}));
  write_run("hosts/1.jsonl", {passed("A.a/card")}, {.host = "n1"});
  write_run("hosts/2.jsonl", {failed("A.a/card")}, {.host = "n2"});
  in_folder("mkdir joined && cat hosts/* > joined/all.jsonl");
  for (const char* folder : {"hosts", "joined"}) {
    EXPECT_EQ(columns_in(folder), (std::vector<std::string>{"card@n1 1", "card@n2 1"}));
  }
}

TEST_F(Reports, NothingIsRetriedIntoAPassOrLostInSilence) {
  write_run("night/a.jsonl", {passed("A.a/card"), failed("A.a/card"), passed("A.a/card")},
            {.label = "pool", .shard = "1/3", .planned = {"A.b/card", "A.c/card"}});
  write_run("night/b.jsonl", {passed("A.b/card")},
            {.label = "pool", .started = "2027-01-02T00:00:00Z", .shard = "1/3"});
  write("night/c.jsonl", "");
  const MergedResults merged = merge_results({path("night")});
  const auto& cells = merged.columns.at(0).cells;
  EXPECT_EQ(cells.at("A.a").result.outcome, Outcome::wrong);
  EXPECT_EQ(cells.at("A.b").result.outcome, Outcome::pass);
  EXPECT_EQ(cells.at("A.c").result.outcome, Outcome::missing);
  ASSERT_EQ(merged.gaps.size(), 3U);
  EXPECT_TRUE(contains(merged.gaps[0], "c.jsonl is empty"));
  EXPECT_EQ(merged.gaps[2], "shard 3/3 of pool has no results for card");
}

TEST_F(Reports, DiffFailsOnlyForWhatGotWorse) {
  const std::string test = "A.a/card";
  const auto expect_change = [&](const TestResult& before, const TestResult& now, int status,
                                 const char* title) {
    EXPECT_TRUE(ended(diff({before}, {now}), status, title));
  };
  expect_change(passed(test), passed(test), 0, "1 test compared: 0 regressions");
  expect_change(passed(test), failed(test), 1, "Regressions (1)\n  A.a/card: was pass, now wrong: bad");
  expect_change(passed(test), known(test), 1, "as its manifest expects: an old fault");
  expect_change(passed(test), skipped(test), 1, "was pass, now skip: no half");
  expect_change(missing_result(test), passed(test), 2, "nothing was compared");
  expect_change(passed(test), failed(test, Outcome::harness_error), 1, "Missing (1)");
  expect_change(skipped(test), failed(test), 1, "Regressions");
  expect_change(known(test), failed(test), 1, "beyond its known fault");
  expect_change(known(test), failed(test, Outcome::crash), 1, "was wrong, now crash");
  expect_change(failed(test), known(test), 0, "0 regressions");
  expect_change(failed(test), failed(test), 0, "0 regressions");
  expect_change(known(test), passed(test), 0, "Fixes (1)");
  expect_change(skipped(test), passed(test), 0, "Changed claims (1)");
  expect_change(passed(test), passed("A.b/card"), 1, "Missing (1)\n  A.a/card: was not run");
  TestResult trial = failed(test);
  trial.expected = true;
  trial.findings.unclaimed = "half";
  expect_change(skipped(test), trial, 0, "Other changes");
  TestResult worse = failed(test);
  worse.failures.push_back({.text = "also bad"});
  expect_change(failed(test), worse, 1, "had 1 wrong results, now 2");

  EXPECT_TRUE(ended(diff({passed(test)}, {passed(test)}, {.shard = "1/2"}), 1, "shard 2/2 has no results"));
  EXPECT_TRUE(
      ended(diff({passed(test), passed("A.a/other")}, {passed(test)}), 1, "other: the device has no"));
  EXPECT_TRUE(ended(in_folder("clexact diff old.jsonl new.jsonl --filter='*/card'"), 0));
  EXPECT_TRUE(ended(in_folder("clexact diff old.jsonl old.jsonl --old-device=card --new-device=other"), 0,
                    "other is compared with card"));
}

TEST_F(Reports, DiffShowsClaimsAccuracyAndWhereBitsChanged) {
  const Findings before{.checked = 9,
                        .max_ulp = 1.5,
                        .bound_ulp = 4,
                        .digests = {{"0:1", "a"}, {"1:2", "a"}, {"2:4", "a"}, {"4:8", "a"}, {"8:16", "a"}}};
  Findings now = before;
  now.max_ulp = 2.25;
  for (const std::size_t changed : {0U, 2U, 3U}) now.digests[changed].digest = "b";
  RunHeader run{
      .devices = {{.name = "card", .claims = {.driver_version = "2", .extensions = {"cl_khr_fp16"}}}}};
  const Finished same_inputs = diff({passed("A.a/card", before)}, {passed("A.a/card", now)}, run);
  EXPECT_TRUE(ended(same_inputs, 0, "A.a/card: was 1.500 ulp, now 2.250 ulp (bound 4)\n"));
  EXPECT_TRUE(contains(same_inputs.output, "A.a/card: over 0:1; 2:4; 4:8\n"));
  EXPECT_TRUE(contains(same_inputs.output, "card: extensions added: cl_khr_fp16\n"));
  EXPECT_TRUE(contains(same_inputs.output, "card: driver: was '', now '2'\n"));
  run.settings.seed = 2;
  const Finished other_inputs = diff({passed("A.a/card", before)}, {passed("A.a/card", now)}, run);
  EXPECT_TRUE(ended(other_inputs, 0, "bits are not compared"));
  EXPECT_FALSE(contains(other_inputs.output, "over 0:1"));
  run.settings = {.samples = 5};
  EXPECT_TRUE(ended(diff({passed("A.a/card", before)}, {passed("A.a/card", now)}, run), 0,
                    "--samples was '' and is now '5', so its errors and bits are not compared"));
}

TEST_F(Reports, BadInputIsNamedAndNothingIsLost) {
  write_run("good.jsonl", {passed("A.a/card")});
  const std::string good = read("good.jsonl");
  write("bad.jsonl", good + "{\"test\":\"A.b/card\",\"outcome\":\"pass\",\"expected\":1}\n");
  EXPECT_TRUE(
      ended(in_folder("clexact diff good.jsonl bad.jsonl"), 2, "bad.jsonl:3: the key 'expected' must"));
  EXPECT_TRUE(ended(in_folder("clexact diff good.jsonl absent"), 2, "No such file"));
  EXPECT_TRUE(ended(in_folder("clexact diff good.jsonl good.jsonl --filter=B.*"), 2, "selects no test"));
  EXPECT_TRUE(
      ended(in_folder("clexact diff good.jsonl good.jsonl --filter='A.*:B.*'"), 2, "'B.*' in the filter"));
  EXPECT_TRUE(ended(in_folder("clexact report /dev/zero"), 2, "limit of 64 MiB"));
  EXPECT_TRUE(ended(in_folder("clexact report --html good.jsonl bad.jsonl"), 2, "would replace"));
  EXPECT_TRUE(ended(in_folder("clexact report good.jsonl --html /dev/full"), 2, "cannot write"));
  EXPECT_EQ(read("good.jsonl"), good);
}

TEST_F(Reports, JUnitAndMarkdownComeFromAKilledRunToo) {
  TestResult stale = passed("A.stale/card");
  stale.expected = false;
  write_run("run.jsonl",
            {passed("A.pass/card"), known("A.known/card"), skipped("A.skip/card"), stale,
             failed("A.build/card", Outcome::build_error, hostile), failed("B.crash/card", Outcome::crash),
             failed("B.hang/card", Outcome::timeout), passed("B.cut/card")});
  const std::string whole = read("run.jsonl");
  write("run.jsonl", whole.substr(0, whole.size() - 9));
  ASSERT_TRUE(
      ended(in_folder("clexact report run.jsonl --junit out.xml --markdown out.md"), 0, "Red: 8 tests"));
  const std::map<std::string, std::string> kinds = {{"pass", ""},
                                                    {"known", "skipped expected_failure"},
                                                    {"skip", "skipped unsupported"},
                                                    {"stale", "failure unexpected_pass"},
                                                    {"build", "failure build_error"},
                                                    {"crash", "error crash"},
                                                    {"hang", "error timeout"},
                                                    {"cut", "error missing"}};
  for (const auto& [name, kind] : kinds) {
    EXPECT_EQ(xpath(fmt::format("concat(name({0}), ' ', {0}/@type)", "//testcase[@name='" + name + "']/*")),
              kind);
  }
  EXPECT_EQ(xpath("concat(/*/@tests, /*/@failures, /*/@errors)"), "823");
  EXPECT_TRUE(contains(xpath("string(//testcase[@name='build'])"), "</script><img src=x"));
  EXPECT_TRUE(contains(read("out.md"), "| `card` |  | 1 | 1 | 0 | 1 | 1 | 1 | 3 |\n"));
  EXPECT_TRUE(contains(read("out.md"), "**`A.build/card`** `` build_error: </script>"));
}

TEST(Markdown, TextCannotLeaveItsSpanCellOrBlock) {
  EXPECT_EQ(markdown_code("a``b\n# c"), "``` a``b # c ```");
  EXPECT_EQ(markdown_cell("a|b\\|c"), "`a\\|b\\ \\|c`");
  EXPECT_EQ(markdown_block("````\nx"), "`````\n````\nx\n`````\n");
}

TEST_F(Reports, ThePageWorksInChromium) {
  const auto curve = [](double peak) {
    return Findings{
        .checked = 5, .max_ulp = peak, .bound_ulp = 4, .max_ulp_by_exponent = {{-3, 0.5}, {7, peak}}};
  };
  const std::string odd = "odd<b>&#name";
  Tests tests = {passed("Math.sin_f32/card", curve(2)), passed("Math.sin_f32/" + odd, curve(HUGE_VAL)),
                 passed("Pipes.read/card"), passed("Pipes.read/" + odd)};
  for (int i = 0; i < 60; ++i) tests.push_back(passed(fmt::format("Throng.t{}/card", i)));
  const RunHeader run{.devices = {{.name = "card"}, {.name = odd, .claims = {.device_name = hostile}}}};
  write_run("old.jsonl", tests, run);
  tests[3] = failed("Pipes.read/" + odd, Outcome::build_error, hostile);
  write_run("new.jsonl", tests, run);
  ASSERT_TRUE(
      ended(in_folder("clexact report new.jsonl --baseline old.jsonl --html page.html --title='<i>T'"), 0));
  write("page.html", fmt::format("{}<script>{}</script>", read("page.html"),
                                 read_text_file(source_dir() / "tests/triage/use_page.js", 1 << 16)));
  const Finished browser = in_folder(fmt::format(
      "timeout 300 chromium --headless {} --disable-gpu --no-first-run --disable-background-networking "
      "--disable-component-update --disable-sync --user-data-dir=profile --virtual-time-budget=20000 "
      "--dump-dom \"file://$PWD/page.html\" 2>log | grep -o 'data-checks=\"[^\"]*' || cat log",
      geteuid() == 0 ? "--no-sandbox" : ""));
  EXPECT_EQ(browser.output, "data-checks=\"all held\n");
}

}  // namespace
}  // namespace clexact
