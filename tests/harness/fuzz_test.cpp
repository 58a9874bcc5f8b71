// Our own parsers, on seeded mutations of good input. Each must read it or refuse it in its usual way.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>

#include "fixtures/check/user_source.h"
#include "fixtures/expect/manifest_text.h"
#include "fixtures/farm/shard_fate.h"
#include "fixtures/farm/submit.h"
#include "fixtures/isolation/process.h"
#include "fixtures/isolation/protocol.h"
#include "fixtures/manifests/manifest.h"
#include "fixtures/outcomes/results.h"
#include "fixtures/outcomes/results_writer.h"
#include "fixtures/report/report.h"
#include "fixtures/repro/journal.h"
#include "fixtures/sweep/replay_case.h"
#include "fixtures/text/markup.h"
#include "fixtures/text/test_filter.h"
#include "fixtures/text/text.h"
#include "fixtures/text/words.h"
#include "reference/catalog.h"
#include "reference/text.h"
#include "tests/support/program.h"

namespace clexact {
namespace {

using Texts = std::vector<std::string>;

std::string mutated(std::string text, std::mt19937_64& random) {
  static const Texts tokens = split(
      "- + +- : , = . 0 1 9 0x p e ( ) [ ] { } \" \\ nan inf null true 1e999999999999 18446744073709551616 "
      "\xff \n \r \xef\xbb\xbf é * ? / # ' 0.5 -1 2147483648",
      " ");
  for (std::uint64_t edits = 1 + random() % 3; edits > 0; --edits) {
    const std::size_t at = random() % (text.size() + 1);
    const std::size_t length = random() % 8;
    const std::array<std::string, 4> pieces = {"", tokens[random() % tokens.size()],
                                               std::string(1, static_cast<char>(random())),
                                               text.substr(random() % (text.size() + 1), length)};
    text.replace(at, length * (random() % 2), pieces[random() % pieces.size()]);
  }
  return text;
}

// The seed is 0 unless --gtest_random_seed gives another.
std::mt19937_64 seeded() {
  return std::mt19937_64(static_cast<std::uint64_t>(GTEST_FLAG_GET(random_seed)));
}

template <class Refusal>
void fuzz(const Texts& good, int rounds, const std::function<void(const std::string&)>& parse) {
  std::mt19937_64 random = seeded();
  for (const std::string& text : good) parse(text);
  int refused = 0;
  for (int round = 0; round < rounds && !testing::Test::HasFailure(); ++round) {
    const std::string text = mutated(good[random() % good.size()], random);
    SCOPED_TRACE(testing::PrintToString(text));
    try {
      parse(text);
    } catch (const std::exception& error) {
      EXPECT_NE(dynamic_cast<const Refusal*>(&error), nullptr)
          << "a refusal of the wrong kind: " << error.what();
      ++refused;
    }
  }
  EXPECT_GT(refused, 0);
  EXPECT_LT(refused, rounds);
}

TEST(Fuzz, Values) {
  for (const Type type : {Type::f16, Type::f32, Type::f64, Type::i8, Type::i64, Type::u64}) {
    const Texts good =
        is_float(type) ? Texts{"-0x1.8p-14f", "1e3", "-nan(0x1)", "inf"} : Texts{"0x7f", "100"};
    fuzz<std::invalid_argument>(good, 5000, [&](const std::string& text) {
      const Bits bits = parse_value(type, text);
      EXPECT_EQ(bits & all_ones(type), bits);
      EXPECT_EQ(parse_value(type, format_value(type, bits)), bits);
      EXPECT_EQ(text.find('\0'), std::string::npos);
    });
  }
}

// Entries that are taken to be apart must never excuse the same value.
TEST(Fuzz, ValueSetsThatShareAValueOverlap) {
  const Texts good = {"+-0.5:3,nan",  "-inf,+zero",   "subnormal",
                      "-integer,2.5", "half-integer", "-0:0x1p-130"};
  const std::array<long double, 12> values = {0,  -0.0L, 0.5,      -0.5,      2.5,        3,
                                              -3, 9,     0x1p-140, HUGE_VALL, -HUGE_VALL, NAN};
  fuzz<std::invalid_argument>(good, 10000, [&](const std::string& text) {
    const ValueSet set(text);
    for (const std::string& other_text : good) {
      const ValueSet other(other_text);
      const bool share = std::ranges::any_of(values, [&](long double value) {
        return set.contains(value, value == 0x1p-140) && other.contains(value, value == 0x1p-140);
      });
      EXPECT_TRUE(!share || set.overlaps(other)) << other_text;
      EXPECT_EQ(set.overlaps(other), other.overlaps(set)) << other_text;
    }
  });
}

TEST(Fuzz, ReplayCases) {
  for (const char* subject : {"pown_f32", "distance_f32"}) {
    std::vector<Sweep> sweeps;
    for (const Operation& operation : find_builtin(subject)->operations) sweeps.push_back({operation});
    const Texts good = {"width=4 launch=64 x=1,2,-0,nan y=3", "form=plain x=0x1p-3 y=-1"};
    fuzz<std::invalid_argument>(good, 5000, [&](const std::string& text) {
      const ReplayCase replay = parse_replay_case(text, sweeps);
      const ReplayCase again = parse_replay_case(replay.text(), sweeps);
      EXPECT_EQ(again.tuples, replay.tuples);
      EXPECT_EQ(again.work_items, replay.work_items);
    });
  }
}

// What a manifest's check refuses, no test could have run.
TEST(Fuzz, Witnesses) {
  const std::vector<Sweep> sweeps = {{find_builtin("pow_f64")->operations.front()}};
  fuzz<std::invalid_argument>({"form=plain width=2 launch=4 x=1,nan(0x2) y=0x1p-3"}, 5000,
                              [&](const std::string& text) {
                                try {
                                  require_well_formed_case(text);
                                } catch (const std::invalid_argument&) {
                                  EXPECT_THROW(parse_replay_case(text, sweeps), std::invalid_argument);
                                  throw;
                                }
                              });
}

// Nothing here may refuse: these are a driver's strings, or any filter.
TEST(Fuzz, NamesVersionsAndFilters) {
  std::mt19937_64 random = seeded();
  const Texts tests = {"Math.sin_f32/card", "Half.vload/cpu"};
  for (int round = 0; round < 5000; ++round) {
    const std::string text = mutated("NVIDIA H100 (rev 1.2) [é] Compiler E031.45:xnack", random);
    const Claims claims{.platform = text, .device_name = mutated(text, random), .driver_version = text};
    ASSERT_TRUE(is_plain_name(model_name(claims))) << text;
    const DriverRange all{.platform = "*", .from = {0}};
    ASSERT_EQ(all.covers(claims), text.find_first_of("0123456789") != std::string::npos) << text;
    const std::string filter = mutated("Math.*:*/cpu-*.cos*", random);
    // Another letter case can only add to what is wanted.
    const std::string wanted = filter.substr(0, filter.find('-'));
    ASSERT_TRUE(!filter_matches(wanted, tests[0]) || TestFilter(wanted, tests).selects(tests[0])) << filter;
  }
}

// Some file systems wait for the disk when a file is replaced in place.
void rewrite(const std::filesystem::path& file, const std::string& text) {
  std::filesystem::remove(file);
  write_text_file(file, text);
}

class FuzzedFiles : public testing::Test {
 protected:
  // Each text is in `file` when `read` is called.
  void fuzz_file(const Texts& good, int rounds, const std::function<void()>& read) {
    fuzz<UsageError>(good, rounds, [&](const std::string& text) {
      rewrite(file, text);
      read();
    });
  }
  static std::string own(const std::string& name) { return read_text_file(source_dir() / name, 1 << 20); }

  ScratchFolder scratch;
  std::filesystem::path file = scratch.path() / "file";
};

TEST_F(FuzzedFiles, Manifests) {
  fuzz_file({own("ctest/expectations/pocl/7.1.toml"), own("ctest/expectations/mesa/rusticl-22.3.toml")}, 300,
            [&] {
              for (const ManifestEntry& entry : read_manifest(file, "m.toml").entries)
                EXPECT_FALSE(entry.tests.empty() || entry.fault.reason.empty());
            });
}

constexpr const char* small_manifest = R"(format = 1
driver = {platform = "*", from = "3.1"}
[[fault]] # one
reason = "a \" #"
tests = ['A.a', # two
  "A.b"]
outcome = 'wrong'
operands = ["+-0:0x1p23,nan", "integer"]
forms = "literal"
witnesses = "width=2 x=1,2"
)";

TEST_F(FuzzedFiles, AnEditedManifestLoadsAndHasJustThatChange) {
  fuzz_file({small_manifest}, 3000, [&] {
    const Manifest before = read_manifest(file, "m");
    if (before.entries.empty()) return;
    EditedFile edited(file);
    set_tests(edited, before.entries[0], {"B.c"});
    EXPECT_TRUE(contains(edited.unified_diff(), "+tests = [\"B.c\"]"));
    rewrite(file, edited.text());
    Manifest after;
    ASSERT_NO_THROW(after = read_manifest(file, "m"));
    EXPECT_EQ(after.entries.at(0).tests.at(0).text, "B.c");
    EXPECT_EQ(digest_of(after.entries[0].fault), digest_of(before.entries[0].fault));
  });
}

TEST_F(FuzzedFiles, FarmFiles) {
  const Cases cases = {{"Math", "sin_f32"}};
  const FarmChecks checks{cases, [](const std::string&) {}};
  fuzz_file({own("docs/examples/farm.toml") + "filter = 'Math.s*/*:*32*-a'\nenvironment = 'A=1'\n"}, 1000,
            [&] {
              const Farm farm = read_farm(file, &checks);
              EXPECT_TRUE(contains(describe_night(farm), "--job-name=clexact-" + farm.pools.at(0).name));
            });
}

// A shard is in trouble unless its last event says that it ran to its end.
TEST_F(FuzzedFiles, TracesOfAShard) {
  std::mt19937_64 random = seeded();
  const Night night{scratch.path()};
  const Pool pool{.name = "p"};
  for (int round = 0; round < 500; ++round) {
    const std::string events = mutated("started n1\nstopped\nstarted n2\nended 137\n", random);
    rewrite(night.shard_file(pool, 1, ".events"), events);
    rewrite(night.shard_file(pool, 1, ".log"), mutated("clexact: no device\n", random));
    rewrite(night.job_id_file(pool), mutated("7\n", random));
    rewrite(night.queue_file(), mutated("7_1 RUNNING None\n7_2 PENDING Resources\n", random));
    const bool may_have_ended =
        glob_matches("*ended ?\n*", events) || glob_matches("*ended ?", trimmed(events));
    if (may_have_ended || events.contains('\0')) continue;
    ASSERT_NE(fate_of_shard(night, read_queue(night), pool, 1).trouble, "") << events;
  }
}

const TestResult wrong_result{
    .test = "Math.sin_f32/card",
    .outcome = Outcome::wrong,
    .failures = {{Outcome::crash, "a.cl:1: error: text", "a.cpp:1"}},
    .findings = {
        .checked = 7,
        .max_ulp = 1.5,
        .worst_input = {"0x1p+0"},
        .max_ulp_by_exponent = {{-8, 0.5}},
        .digests = {{"all", "0f"}},
        .wrong = {{.count = 2, .input = "x=1", .widths = {4}, .operands = {"-1:2,nan"}, .max_ulp = 9}}}};

TEST_F(FuzzedFiles, ResultsAndAllThatIsMadeOfThem) {
  ResultsWriter writer(file);
  writer.write(RunHeader{
      .shard = "1/2", .devices = {{.name = "card"}}, .planned = {wrong_result.test, "Math.cos_f32/card"}});
  writer.write(wrong_result);
  const MergedResults baseline = merge_results({file});
  fuzz_file({read_text_file(file, 1 << 20)}, 2500, [&] {
    Report report{merge_results({file})};
    report.since_baseline = compare(baseline, report.results);
    EXPECT_TRUE(report.verdict().starts_with("Red"));
    for (const std::string& text : {markdown_summary(report), junit_xml(report)})
      EXPECT_EQ(valid_utf8(text), text);
    std::vector<Cause> causes;
    for (const TestResult& result : read_results(file).tests) {
      for (const WrongValues& wrong : result.findings.wrong) causes.insert(causes.end(), 2, cause_of(wrong));
      for (const Failure& failure : result.failures) causes.push_back(cause_of(failure));
    }
    for (Cause& cause : causes) cause.tests = {"Math.sin_f32"};
    for (const Cause& cause : grouped(causes)) EXPECT_TRUE(contains(entry_text(cause), "[[fault]]"));
  });
}

// The compiler gets the user's text whole, and the right line for it.
TEST_F(FuzzedFiles, KernelSources) {
  fuzz_file({own("docs/examples/my_exp.cl"), std::string("float g(float x);")}, 3000, [&] {
    const std::string text = read_text_file(file, 1 << 20);
    const std::string source = user_source(file);
    EXPECT_EQ(source.substr(source.find('\n') + 1, text.size()), text);
    EXPECT_TRUE(!advice_on_function(file, "my_exp").empty() || text.contains("my_exp"));
  });
}

TEST_F(FuzzedFiles, JournalsOfCalls) {
  JournalWriter writer(file);
  writer.write(Declaration{"a", "int a;"});
  writer.write(JournalStep{.code = "clFinish(queue)"});
  writer.write_status(-5);
  writer.write(Check{.code = "a == 1", .target = 0});
  fuzz_file({read_text_file(file, 1 << 20)}, 2000, [&] { EXPECT_LE(read_journal(file).steps.size(), 1U); });
}

TEST(Fuzz, MessagesToWorkersKeepEveryByte) {
  std::mt19937_64 random = seeded();
  for (int round = 0; round < 2000; ++round) {
    const std::string path = mutated("/caf\xe9/é", random);
    ASSERT_EQ(decode_request(encode(Request{.settings = {.dump_dir = path}})).settings.dump_dir, path);
    ASSERT_EQ(decode_reply(encode(Reply{.devices = {{.library = path}}})).devices.at(0).library, path);
  }
  const Reply reply{{{.library = "é"}}, wrong_result};
  fuzz<std::exception>({encode(reply)}, 2000, [](const std::string& line) { decode_reply(line); });
}

// The status is 2, with a message, or the command was understood.
TEST(Fuzz, CommandLines) {
  const Texts good = {"--version --tier=full --widths=1,4 --shard=2/3 --alias=a=b* --seed=7 --timeout=0.5",
                      "judge sincos_f32 -0x1.8p+1 --got -0.14,nan --width=4"};
  fuzz<UsageError>(good, 100, [](const std::string& text) {
    // A damaged first word would start a run.
    const std::size_t space = text.find(' ');
    std::string command = text.starts_with('j') ? "clexact judge" : "clexact --version";
    for (const std::string& word : split(text.substr(std::min(space, text.size())), {" \0", 2}))
      command.append(" ").append(shell_quoted(word));
    const Finished finished = shell(command);
    if (finished.status == 2 && finished.output.starts_with("clexact: ")) throw UsageError(finished.output);
    EXPECT_LE(finished.status, 1) << finished.output;
  });
}

}  // namespace
}  // namespace clexact
