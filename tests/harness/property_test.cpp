// Matching and merging, on seeded random cases, against plain statements of what the manual promises.
#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>

#include "fixtures/manifests/manifest.h"
#include "fixtures/manifests/verdict.h"
#include "fixtures/outcomes/results_writer.h"
#include "fixtures/report/report.h"
#include "fixtures/sweep/listing.h"
#include "fixtures/text/words.h"
#include "reference/catalog.h"
#include "reference/formats.h"
#include "tests/harness/probe.h"

namespace clexact {
namespace {

// The seed is 0 unless --gtest_random_seed gives another.
class Property : public testing::Test {
 protected:
  std::size_t below(std::size_t count) { return random() % count; }
  template <class Items>
  typename Items::value_type one_of(const Items& items) {
    return items[below(items.size())];
  }
  // Often none.
  template <class Item>
  std::vector<Item> some_of(const std::vector<Item>& items) {
    std::vector<Item> some;
    for (std::size_t count = below(3); count > 0; --count) some.push_back(one_of(items));
    return some;
  }
  std::string word_of(std::string_view letters) {
    std::string text(below(7), ' ');
    for (char& c : text) c = one_of(letters);
    return text;
  }
  static Manifest manifest_from(const std::string& text) {
    const ScratchFolder scratch;
    write_text_file(scratch.path() / "m.toml", "format = 1\n[driver]\nplatform = '*'\n" + text);
    return read_manifest(scratch.path() / "m.toml", "m.toml");
  }

  std::mt19937_64 random{static_cast<std::uint64_t>(GTEST_FLAG_GET(random_seed))};
};

struct Term {
  const char* text;
  bool (*holds)(float);
};
using Terms = std::vector<Term>;

const Terms terms = {
    {"any", [](float) { return true; }},
    {"nan", [](float x) { return std::isnan(x); }},
    {"inf", [](float x) { return std::isinf(x); }},
    {"-inf", [](float x) { return x == -INFINITY; }},
    {"zero", [](float x) { return x == 0; }},
    {"+zero", [](float x) { return x == 0 && !std::signbit(x); }},
    {"finite", [](float x) { return std::isfinite(x); }},
    {"subnormal", [](float x) { return std::fpclassify(x) == FP_SUBNORMAL; }},
    {"-integer", [](float x) { return std::isfinite(x) && std::signbit(x) && x == std::trunc(x); }},
    {"half-integer", [](float x) { return std::fabs(std::fmod(x, 1.0F)) == 0.5F; }},
    {"2.25", [](float x) { return x == 2.25F; }},
    {"0:1", [](float x) { return !std::signbit(x) && x <= 1; }},
    {"-1:-0", [](float x) { return std::signbit(x) && x >= -1; }},
    {"+-1:2.25", [](float x) { return std::fabs(x) >= 1 && std::fabs(x) <= 2.25F; }},
    {"0x1p52:inf", [](float x) { return x >= 0x1p52F; }}};

// Any two terms that share a float share one of these.
const std::vector<float> floats = [] {
  std::vector<float> all = {0,   0x1p-140F, 0x1p-126F, 0.5,     1,        0x1.000002p0F,
                            1.5, 2.25,      3,         0x1p52F, INFINITY, NAN};
  for (std::size_t i = 0, count = all.size(); i < count; ++i) all.push_back(-all[i]);
  return all;
}();
const std::vector<int> widths = {1, 2, 4};
const Words forms = {"plain", "literal", "literal_y"};

struct Wrong {
  int width;
  std::string form;
  float x, y, result, beside;
  double error;
};

// An entry, as the manual describes one.
struct Entry {
  std::vector<int> widths;
  Words forms;
  Terms x, y, result, beside;
  bool has_ceiling;

  static bool has(const Terms& set, float value) {
    return set.empty() || std::ranges::any_of(set, [&](const Term& term) { return term.holds(value); });
  }
  bool allows(int width) const {
    return (widths.empty() || std::ranges::contains(widths, width)) && (beside.empty() || width > 1);
  }
  bool allows(const std::string& form) const { return forms.empty() || std::ranges::contains(forms, form); }
  bool excuses(const Wrong& wrong) const {
    return allows(wrong.width) && allows(wrong.form) && has(x, wrong.x) && has(y, wrong.y) &&
           has(result, wrong.result) && has(beside, wrong.beside) && (!has_ceiling || wrong.error <= 4);
  }
  bool meets(const Entry& other) const {
    const auto share = [&](Terms Entry::* part) {
      return std::ranges::any_of(floats, [&](float v) { return has(this->*part, v) && has(other.*part, v); });
    };
    const auto both_allow = [&](const auto& item) { return allows(item) && other.allows(item); };
    return share(&Entry::x) && share(&Entry::y) && share(&Entry::result) &&
           std::ranges::any_of(clexact::widths, both_allow) &&
           std::ranges::any_of(clexact::forms, both_allow);
  }

  static std::string text_of(const Terms& set) {
    std::string text = set.empty() ? "any" : "";
    for (const Term& term : set) text.append(text.empty() ? "" : ", ").append(term.text);
    return text;
  }
  std::string text() const {
    std::string text =
        fmt::format("[[fault]]\nreason = 'r'\ntests = '*'\noutcome = 'wrong'\noperands = ['{}', '{}']\n",
                    text_of(x), text_of(y));
    if (!widths.empty()) text += fmt::format("widths = [{}]\n", fmt::join(widths, ","));
    if (!forms.empty()) text += fmt::format("forms = ['{}']\n", fmt::join(forms, "','"));
    if (!result.empty()) text += fmt::format("result = '{}'\n", text_of(result));
    if (!beside.empty()) text += fmt::format("beside = '{}'\n", text_of(beside));
    return text + (has_ceiling ? "max_ulp = 4\n" : "");
  }
};

class Entries : public Property {
 protected:
  Entries() {
    std::string text = "version = '*'\n";
    while (entries.size() < 200) {
      entries.push_back({some_of(widths), some_of(forms), some_of(terms), some_of(terms), some_of(terms),
                         below(3) == 0 ? some_of(terms) : Terms(), below(2) == 0});
      text += entries.back().text();
    }
    for (const ManifestEntry& entry : manifest_from(text).entries) faults.push_back(entry.fault);
  }

  std::vector<Entry> entries;
  std::vector<KnownFault> faults;
};

TEST_F(Entries, ExcuseExactlyWhatTheyDescribe) {
  Sweep sweep{find_builtin("pow_f32")->operations.front()};
  const auto bits = [](float value) { return Bits{std::bit_cast<std::uint32_t>(value)}; };
  int excused = 0;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const std::vector<KnownFault> alone = {faults[i]};
    for (int round = 0; round < 1000; ++round) {
      const Wrong wrong{one_of(widths),
                        one_of(forms),
                        one_of(floats),
                        one_of(floats),
                        one_of(floats),
                        one_of(floats),
                        one_of(std::array{1.0, 4.0, 4.001, HUGE_VAL})};
      sweep.form.name = wrong.form == "plain" ? "" : wrong.form;
      std::vector<Bits> vector(static_cast<std::size_t>(wrong.width), bits(wrong.beside));
      const std::size_t lane = below(vector.size());
      vector[lane] = bits(wrong.x);
      const Measured measured{wrong.error, {.width = wrong.width}, &sweep, {bits(wrong.x), bits(wrong.y)}};
      const bool is_listed = listing_of(alone, measured, bits(wrong.result), vector, lane) != nullptr;
      ASSERT_EQ(is_listed, entries[i].excuses(wrong))
          << entries[i].text()
          << fmt::format("{} {}: {} {} gave {} beside {}, off by {}", wrong.form, wrong.width, wrong.x,
                         wrong.y, wrong.result, wrong.beside, wrong.error);
      excused += is_listed ? 1 : 0;
    }
  }
  EXPECT_GT(excused, 500);
}

TEST_F(Entries, OverlapIfAndOnlyIfOneValueCouldFallUnderBoth) {
  std::map<bool, int> seen;
  for (std::size_t a = 0; a < entries.size(); ++a) {
    for (std::size_t b = 0; b < entries.size(); ++b) {
      const bool is_found = overlap(faults[a].reach, faults[b].reach);
      ASSERT_EQ(is_found, entries[a].meets(entries[b])) << entries[a].text() << entries[b].text();
      ++seen[is_found];
    }
  }
  EXPECT_GT(std::min(seen[true], seen[false]), 1000);
}

TEST_F(Property, ATestIsExpectedIfEveryFailureIsListedAndEveryEntryShows) {
  const std::array outcomes = {Outcome::wrong, Outcome::api_error, Outcome::crash};
  const auto lists = [](const KnownFault& fault, const Failure& failure) {
    return fault.outcome == failure.outcome &&
           (fault.message.empty() || fnmatch(fault.message.c_str(), failure.text.c_str(), 0) == 0);
  };
  int excused = 0;
  for (int round = 0; round < 20'000; ++round) {
    std::vector<KnownFault> faults(below(4));
    for (std::size_t i = 0; i < faults.size(); ++i) {
      faults[i] = {.id = std::to_string(i),
                   .reason = "r",
                   .outcome = one_of(outcomes),
                   .flaky = below(3) == 0,
                   .message = word_of("a**?")};
    }
    TestResult result{
        .outcome = Outcome::pass, .failures = std::vector<Failure>(below(3)), .findings = {.checked = 1}};
    for (Failure& failure : result.failures) failure = {result.outcome = one_of(outcomes), word_of("aA")};
    const bool ran_to_its_end = result.outcome == Outcome::pass || result.outcome == Outcome::wrong;
    const auto is_listed = [&](const Failure& failure) {
      return std::ranges::any_of(faults, [&](const KnownFault& fault) { return lists(fault, failure); });
    };
    const auto is_due_and_absent = [&](const KnownFault& fault) {
      return ran_to_its_end && !fault.flaky &&
             std::ranges::none_of(result.failures,
                                  [&](const Failure& failure) { return lists(fault, failure); });
    };
    settle(result, faults, false, {});
    ASSERT_EQ(std::ssize(result.unexpected_passes), std::ranges::count_if(faults, is_due_and_absent));
    ASSERT_EQ(result.expected,
              std::ranges::all_of(result.failures, is_listed) && result.unexpected_passes.empty());
    excused += result.expected && !result.failures.empty() ? 1 : 0;
  }
  EXPECT_GT(excused, 100);
}

// With each part below 100, a version is a number in base 100, and a limit stands for a range of those.
TEST_F(Property, AVersionRangeHoldsTheVersionsBetweenItsEnds) {
  struct Version {
    std::string text;
    int least = 0;
    int most = 0;
  };
  const auto draw = [&] {
    Version version;
    int unit = 1'000'000;
    for (std::size_t parts = 1 + below(3); parts > 0; --parts) {
      const int part = one_of(std::array{0, 1, 2, 9, 10});
      version.text += fmt::format("{}{:0{}}", version.text.empty() ? "" : ".", part, 1 + below(2));
      version.least += part * (unit /= 100);
    }
    version.most = version.least + unit - 1;
    return version;
  };
  for (int round = 0; round < 1000; ++round) {
    const Version from = draw();
    const Version end = draw();
    const bool is_open = below(2) == 0;
    const std::string text =
        fmt::format("from = '{}'\n{} = '{}'\n", from.text, is_open ? "below" : "through", end.text);
    const int most = is_open ? end.least - 1 : end.most;
    if (from.least > most) {
      ASSERT_THROW(manifest_from(text), UsageError) << text;
      continue;
    }
    const DriverRange range = manifest_from(text).driver;
    for (const Version& version : {from, end, draw(), draw(), draw(), draw()}) {
      const std::string raw =
          one_of(Words{"", "Mesa ", "v"}) + version.text + one_of(Words{"", "+deb12", "-rc1 (5.5)"});
      ASSERT_EQ(range.covers({.driver_version = raw}), from.least <= version.least && version.least <= most)
          << text << raw;
    }
  }
}

TEST_F(Property, GlobsAgreeWithTheCLibrary) {
  for (int round = 0; round < 20'000; ++round) {
    const std::string glob = word_of("abB*?");
    const std::string text = word_of("aAb*");
    ASSERT_EQ(glob_matches(glob, text), fnmatch(glob.c_str(), text.c_str(), 0) == 0) << glob << " " << text;
    ASSERT_EQ(glob_matches_any_case(glob, text), fnmatch(glob.c_str(), text.c_str(), FNM_CASEFOLD) == 0)
        << glob << " " << text;
  }
}

class Merging : public Property {
 protected:
  TestResult result_for(const std::string& test) {
    const auto outcome = static_cast<Outcome>(below(outcome_names.size()));
    return {.test = test,
            .outcome = outcome,
            .expected = is_verdict(outcome) && (outcome == Outcome::skip || below(2) == 0),
            .seconds = static_cast<double>(below(3)),
            .findings = {.checked = below(3), .max_ulp = static_cast<double>(below(3))}};
  }

  // Of some of the run's tests; each has no line, one, or several.
  Results part_of(RunHeader run, const Words& tests) {
    run.devices = {{.name = "card"}, {.name = "cpu"}};
    run.planned = tests;
    Results part{run};
    for (const std::string& test : tests) {
      for (std::size_t lines = below(4); lines > 0; --lines) part.tests.push_back(result_for(test));
    }
    return part;
  }

  // With the parts and their lines in a new order, and some parts joined end to end.
  MergedResults merged(std::vector<Results> parts) {
    const ScratchFolder folder;
    std::ranges::shuffle(parts, random);
    Words files;
    std::optional<ResultsWriter> writer;
    for (Results& part : parts) {
      if (!writer || below(3) > 0)
        writer.emplace(files.emplace_back(folder.path() / std::to_string(files.size())));
      writer->write(part.header);
      std::ranges::shuffle(part.tests, random);
      for (const TestResult& result : part.tests) writer->write(result);
    }
    std::ranges::shuffle(files, random);
    return merge_results(files);
  }

  static Words lines_of(const MergedResults& results) {
    Words lines = results.gaps;
    for (const Column& column : results.columns) {
      for (const auto& [test, cell] : column.cells) {
        const TestResult& result = cell.result;
        lines.push_back(fmt::format("{} {} {} {} {} {} {}", column.name, test, name_of(result.outcome),
                                    result.expected, result.seconds, result.findings.checked,
                                    result.findings.max_ulp.value_or(-1)));
      }
    }
    return lines;
  }

  const Words tests = {"A.a/card", "A.b/card", "A.c/card", "B.a/card", "A.a/cpu", "B.a/cpu"};
  const Words hosts = {"n1", "n2", "n3"};
};

TEST_F(Merging, ShardsGiveTheWholeRunAndLoseNoFailure) {
  for (int round = 0; round < 200; ++round) {
    std::vector<Words> plans(1 + below(4));
    for (const std::string& test : tests) plans[below(plans.size())].push_back(test);
    Results whole = part_of({}, {});
    whole.header.planned = tests;
    std::vector<Results> shards;
    for (const Words& plan : plans) {
      shards.push_back(part_of(
          {.host = one_of(hosts), .shard = fmt::format("{}/{}", shards.size() + 1, plans.size())}, plan));
      whole.tests.insert(whole.tests.end(), shards.back().tests.begin(), shards.back().tests.end());
    }
    const MergedResults results = merged(shards);
    ASSERT_EQ(lines_of(results), lines_of(merged({whole})));
    const auto is_red = [&](const std::string& test) {
      std::set<bool> verdicts;
      for (const TestResult& result : whole.tests) {
        if (result.test == test) verdicts.insert(result.expected);
      }
      return verdicts != std::set{true};
    };
    ASSERT_EQ(results.unexpected(), std::ranges::count_if(tests, is_red));
    if (shards.size() == 1) continue;
    shards.erase(shards.begin() + static_cast<std::ptrdiff_t>(below(shards.size())));
    ASSERT_EQ(std::ranges::count_if(merged(shards).gaps,
                                    [](const std::string& gap) { return gap.starts_with("shard "); }),
              1);
  }
}

TEST_F(Merging, AnyFilesGiveTheSameInAnyOrder) {
  for (int round = 0; round < 150; ++round) {
    std::vector<Results> parts(2 + below(5));
    for (Results& part : parts) {
      part = part_of({.label = one_of(Words{"", "", "pool"}),
                      .host = one_of(hosts),
                      .shard = one_of(Words{"", "", "1/2", "2/2"})},
                     some_of(tests));
    }
    const Words first = lines_of(merged(parts));
    ASSERT_EQ(lines_of(merged(parts)), first);
    ASSERT_EQ(lines_of(merged(parts)), first);
  }
}

}  // namespace
}  // namespace clexact
