#include "tools/bridge.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <map>

#include "fixtures/outcomes/run_conditions.h"
#include "fixtures/run/replay.h"
#include "fixtures/text/text.h"
#include "tools/console.h"
#include "tools/exit_status.h"

namespace clexact {
namespace {

// Hands the tests that GoogleTest chose to the session, in its order, and their results back.
class Bridge : public testing::EmptyTestEventListener {
 public:
  explicit Bridge(Session& session) : session_(session) {}

  void register_proxy(const Job& job);

  void OnTestIterationStart(const testing::UnitTest& unit, int /*iteration*/) override {
    std::vector<Job> jobs;
    for (int i = 0; i < unit.total_test_suite_count(); ++i) {
      const testing::TestSuite& suite = *unit.GetTestSuite(i);
      for (int j = 0; j < suite.total_test_count(); ++j) {
        if (!suite.GetTestInfo(j)->should_run()) continue;
        Entry& entry = entries_.at(suite.GetTestInfo(j));
        entry.position = jobs.size();
        jobs.push_back(entry.job);
      }
    }
    console_.emplace(session_, jobs.size());
    guarded([&] { session_.start(std::move(jobs)); });
    // Outside any test, these go to the top level of GoogleTest's report.
    if (const std::string narrowing = describe_narrowing(session_.get_header()); !narrowing.empty())
      testing::Test::RecordProperty("narrowed", narrowing);
  }

  void OnTestIterationEnd(const testing::UnitTest& /*unit*/, int /*iteration*/) override {
    session_.stop();
    if (!error_) console_->print_summary();
    for (const DriverProblem& problem : session_.driver_problems()) {
      if (problem.fails_the_run()) add_failure(printable(describe_problem(problem)));
    }
  }

  void replay_current_test() {
    const Entry& entry = entries_.at(testing::UnitTest::GetInstance()->current_test_info());
    TestResult result;
    guarded([&] { result = session_.wait(entry.position); });
    if (error_) FAIL() << "the run could not go on";
    console_->add(entry.job, result);
    record_properties(result);
    all_skipped_ &= result.outcome == Outcome::skip;
    status_ = std::max(status_, get_exit_status(result));
    if (!result.expected) {
      add_failure(explain(session_.options(), entry.job, result));
    } else if (result.outcome == Outcome::skip) {
      GTEST_SKIP() << result.reason;
    } else if (result.outcome != Outcome::pass) {
      GTEST_SKIP() << "expected " << name_of(result.outcome) << ": " << result.reason;
    }
  }

  int exit_status(bool passed, int skip_status) const {
    if (error_) std::rethrow_exception(error_);
    if (!passed) return std::max(status_, exit_unexpected);
    return console_ && all_skipped_ ? skip_status : exit_as_expected;
  }

 private:
  struct Entry {
    Job job;
    std::size_t position = 0;
  };

  // GoogleTest would turn an exception into a failed test, but it means that the run itself is broken.
  void guarded(const std::function<void()>& step) {
    try {
      if (!error_) step();
    } catch (const std::exception&) {
      error_ = std::current_exception();
    }
  }

  static void add_failure(const std::string& text) {
    GTEST_MESSAGE_AT_(nullptr, -1, text.c_str(), testing::TestPartResult::kNonFatalFailure);
  }

  static void record_properties(const TestResult& result) {
    const auto record = [](const char* key, const auto& value) {
      testing::Test::RecordProperty(key, fmt::format("{}", value));
    };
    record("outcome", name_of(result.outcome));
    record("checked", result.findings.checked);
    record("seconds", result.seconds);  // GoogleTest's own figure is only the proxy's wait
    if (result.findings.max_ulp) record("max_ulp", *result.findings.max_ulp);
  }

  Session& session_;
  std::map<const testing::TestInfo*, Entry> entries_;
  std::optional<Console> console_;
  std::exception_ptr error_;
  bool all_skipped_ = true;
  int status_ = exit_as_expected;
};

class Proxy : public testing::Test {
 public:
  explicit Proxy(Bridge& bridge) : bridge_(bridge) {}
  void TestBody() override { bridge_.replay_current_test(); }

 private:
  Bridge& bridge_;
};

void Bridge::register_proxy(const Job& job) {
  const std::string name = job.test->subject + "/" + job.device->name;
  entries_[testing::RegisterTest(job.test->area.c_str(), name.c_str(), nullptr, job.device->name.c_str(),
                                 __FILE__, __LINE__, [this] { return new Proxy(*this); })] = {job};
}

}  // namespace

int run_in_googletest(Session& session, const std::vector<Job>& jobs, int skip_status) {
  auto* bridge = new Bridge(session);
  testing::TestEventListeners& listeners = testing::UnitTest::GetInstance()->listeners();
  delete listeners.Release(listeners.default_result_printer());
  listeners.Append(bridge);  // which now owns it
  for (const Job& job : jobs) bridge->register_proxy(job);
  bool passed = false;
  try {
    passed = RUN_ALL_TESTS() == 0;
  } catch (const testing::internal::GoogleTestFailureException&) {  // from --gtest_throw_on_failure
    session.stop();
    fmt::print(stderr, "clexact: --gtest_throw_on_failure cut the run short\n");
  }
  return bridge->exit_status(passed, skip_status);
}

}  // namespace clexact
