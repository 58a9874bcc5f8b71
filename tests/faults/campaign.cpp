// clexact_faults: runs clexact against each plant, as a GoogleTest test, and prints the score.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <map>
#include <thread>

#include "fixtures/isolation/process.h"
#include "fixtures/outcomes/results.h"
#include "fixtures/text/text.h"
#include "tests/faults/plant.h"
#include "tests/support/program.h"

namespace clexact {
namespace {

using Names = std::vector<std::string>;
using Outcomes = std::vector<TestResult>;

std::string users_flags;

// Whether a failure is one that the driver's manifest does not list.
bool is_blamed(const TestResult& result) {
  const auto is_unlisted = [](const auto& failure) { return failure.fault.empty(); };
  return !is_verdict(result.outcome) || std::ranges::any_of(result.failures, is_unlisted) ||
         std::ranges::any_of(result.findings.wrong, is_unlisted);
}

std::string story_of(const TestResult& result) {
  std::string text = fmt::format("{}: {}", result.test, name_of(result.outcome));
  for (const Failure& failure : result.failures) text += "\n" + failure.text;
  for (const WrongValues& wrong : result.findings.wrong) text += "\n" + wrong.explanation;
  return text;
}

// Throws if the run could not be made as asked. Any thread may call it.
Outcomes run_clexact(const ScratchFolder& scratch, const std::string& plants, const Names& tests,
                     const std::string& flags) {
  const std::string file = scratch.path() / "results.jsonl";
  std::filesystem::remove(file);
  const Finished run = shell(fmt::format(
      "OPENCL_LAYERS={} PLANTS={} clexact --skip-status=0 --results={} --ledger={} --gtest_filter={} {}{}",
      shell_quoted((binary_dir() / "libclexact_fault_layer.so").string()), shell_quoted(plants),
      shell_quoted(file), shell_quoted((scratch.path() / "ledger").string()),
      shell_quoted(fmt::format("{}/*", fmt::join(tests, "/*:"))), flags, users_flags));
  if (run.status > 1) throw std::runtime_error(run.output);
  Results results = read_results(file);
  add_missing_tests(results);
  if (results.header.devices.size() != 1) throw std::runtime_error("choose one device with --device");
  if (run.status == 0 && std::ranges::any_of(results.tests, is_blamed))
    throw std::runtime_error("a failure left the exit status 0\n" + run.output);
  for (const std::string& glob : tests) {
    const auto matches = [&](const TestResult& result) { return glob_matches(glob, result.case_name()); };
    if (std::ranges::none_of(results.tests, matches)) throw std::runtime_error(glob + " names no test");
  }
  return results.tests;
}

struct Trial {
  Outcomes healthy;
  Outcomes planted;
};

// The runs share a ledger, so a fault in the full tier meets one that vouches for the healthy driver.
Trial try_plant(const Plant& plant) {
  const ScratchFolder scratch;
  Trial trial;
  if (!plant.fails.empty()) trial.healthy = run_clexact(scratch, plant.on, plant.fails, plant.flags);
  Names tests = plant.fails;
  tests.insert(tests.end(), plant.passes.begin(), plant.passes.end());
  tests.insert(tests.end(), plant.skips.begin(), plant.skips.end());
  trial.planted = run_clexact(scratch, plant.on + " " + plant.name, tests, plant.flags);
  return trial;
}

// A trial keeps about one core busy, so the selected ones run side by side, ahead of their tests.
class Trials : public testing::EmptyTestEventListener {
 public:
  void add(const Plant& plant) { plants_.emplace(plant.name, plant); }
  Trial take(const std::string& name) { return results_.at(name).get(); }

 private:
  void OnTestIterationStart(const testing::UnitTest& all, int /*iteration*/) override {
    for (int s = 0; s < all.total_test_suite_count(); ++s) {
      for (int t = 0; t < all.GetTestSuite(s)->total_test_count(); ++t) {
        const testing::TestInfo& test = *all.GetTestSuite(s)->GetTestInfo(t);
        if (!test.should_run() || !plants_.contains(test.name())) continue;
        tasks_.emplace_back([&plant = plants_.at(test.name())] { return try_plant(plant); });
        results_[test.name()] = tasks_.back().get_future();
      }
    }
    next_ = 0;
    for (unsigned i = 0; i < std::clamp(std::thread::hardware_concurrency(), 1U, 8U); ++i) {
      threads_.emplace_back([this](const std::stop_token& stop) {
        for (std::size_t task = next_++; task < tasks_.size() && !stop.stop_requested(); task = next_++)
          tasks_[task]();
      });
    }
  }

  void OnTestIterationEnd(const testing::UnitTest& /*all*/, int /*iteration*/) override {
    threads_.clear();
    tasks_.clear();
  }

  std::map<std::string, Plant> plants_;
  std::vector<std::packaged_task<Trial()>> tasks_;
  std::map<std::string, std::future<Trial>> results_;
  std::atomic<std::size_t> next_;
  std::vector<std::jthread> threads_;
};

bool is_among(const Names& globs, const TestResult& result) {
  return std::ranges::any_of(globs,
                             [&](const std::string& glob) { return glob_matches(glob, result.case_name()); });
}

// A test that the driver skips, or is known not to finish, can show nothing.
bool had_no_chance(const TestResult& result) {
  return !is_blamed(result) && result.outcome != Outcome::pass && result.outcome != Outcome::wrong;
}

bool met_the_plant(const TestResult& result) {
  return result.driver_output.contains(planted_mark);
}

class PlantTest : public testing::Test {
 public:
  PlantTest(Plant plant, Trials& trials) : plant_(std::move(plant)), trials_(trials) {}

  void TestBody() override {
    SCOPED_TRACE(trimmed(plant_.story + " " + plant_.report));
    const Trial trial = trials_.take(plant_.name);
    for (const TestResult& result : trial.healthy)
      EXPECT_FALSE(is_blamed(result)) << "without the plant, " << story_of(result);
    if (std::ranges::any_of(trial.healthy, [&](const TestResult& result) { return is_native(result); }))
      GTEST_SKIP() << "the driver has this fault already";
    bool had_a_chance = false;
    for (const TestResult& result : trial.planted) {
      const bool must_fail = is_among(plant_.fails, result);
      must_fail ? expect_caught(result) : expect_spared(result);
      had_a_chance |= !had_no_chance(result) && (must_fail || plant_.fails.empty());
    }
    if (!had_a_chance && !HasFailure()) GTEST_SKIP() << "the device cannot run these tests";
  }

 private:
  bool is_native(const TestResult& healthy) const {
    return healthy.outcome == Outcome::wrong && glob_matches("*/" + plant_.native_to, healthy.test);
  }

  void expect_caught(const TestResult& result) const {
    if (had_no_chance(result)) return;
    EXPECT_TRUE(is_blamed(result) && !result.expected && name_of(result.outcome) == plant_.outcome)
        << (met_the_plant(result) ? "missed by " : "not caught, and perhaps not planted, in ")
        << story_of(result);
  }

  void expect_spared(const TestResult& result) const {
    EXPECT_FALSE(is_blamed(result)) << "wrongly blamed: " << story_of(result);
    if (is_among(plant_.skips, result)) {
      EXPECT_EQ(result.outcome, Outcome::skip) << result.test;
    }
    if (!plant_.fails.empty() || had_no_chance(result)) return;
    // A legal plant proves nothing unless it took effect.
    EXPECT_TRUE(met_the_plant(result) || !plant_.skips.empty() || !plant_.fact.empty()) << result.test;
    EXPECT_TRUE(plant_.fact.empty() || result.findings.facts.contains(plant_.fact)) << result.test;
    EXPECT_GE(result.findings.max_ulp.value_or(0), plant_.min_ulp) << result.test;
  }

  Plant plant_;
  Trials& trials_;
};

TEST(LongSeeds, GiveTheSameVerdicts) {
  const Names slice = split(read_text_file(plants_folder() / "seed_slice.txt", 1 << 16), "\n");
  std::map<std::string, Outcome> first;
  for (int seed = 1; seed <= 20; ++seed) {
    for (const TestResult& result : run_clexact(ScratchFolder(), "", slice, fmt::format("--seed={}", seed))) {
      EXPECT_TRUE(result.expected) << "seed " << seed << ", " << story_of(result);
      EXPECT_EQ(first.emplace(result.test, result.outcome).first->second, result.outcome)
          << "seed " << seed << ", " << story_of(result);
    }
  }
}

void register_plants() {
  auto* trials = new Trials;
  testing::UnitTest::GetInstance()->listeners().Append(trials);
  for (const Plant& plant : read_plants()) {
    trials->add(plant);
    const std::string suite =
        fmt::format("{}{}", plant.is_long ? "Long" : "", plant.fails.empty() ? "Legal" : "Fault");
    testing::RegisterTest(suite.c_str(), plant.name.c_str(), nullptr, nullptr, __FILE__, __LINE__,
                          [=]() -> testing::Test* { return new PlantTest(plant, *trials); });
  }
}

void print_score(const char* kind, const char* words) {
  const testing::UnitTest& all = *testing::UnitTest::GetInstance();
  int right = 0;
  int wrong = 0;
  int skipped = 0;
  for (int i = 0; i < all.total_test_suite_count(); ++i) {
    const testing::TestSuite& suite = *all.GetTestSuite(i);
    if (!std::string_view(suite.name()).ends_with(kind)) continue;
    right += suite.successful_test_count();
    wrong += suite.failed_test_count();
    skipped += suite.skipped_test_count();
  }
  fmt::print("{}: {} of {}; {} more cannot show on this device\n", words, right, right + wrong, skipped);
}

}  // namespace
}  // namespace clexact

int main(int argc, char** argv) try {
  using namespace clexact;
  register_plants();
  testing::InitGoogleTest(&argc, argv);
  for (int i = 1; i < argc; ++i) users_flags += " " + shell_quoted(argv[i]);
  const int status = RUN_ALL_TESTS();
  if (GTEST_FLAG_GET(list_tests) || testing::UnitTest::GetInstance()->test_to_run_count() == 0) return status;
  print_score("Fault", "Faults caught");
  print_score("Legal", "Legal behaviours passed");
  return status;
} catch (const std::exception& error) {
  fmt::print(stderr, "clexact_faults: {}\n", error.what());
  return 2;
}
