// Cases that end in each way that a test can. They make clexact_probe, which the harness's tests run.

#include <gtest/gtest.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cfenv>
#include <cmath>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <thread>

#include "fixtures/cases/case.h"
#include "fixtures/cases/current_test.h"
#include "fixtures/device/canary.h"
#include "fixtures/device/device.h"
#include "fixtures/device/gate.h"
#include "fixtures/features/expect.h"
#include "fixtures/run/session.h"
#include "fixtures/text/text.h"
#include "tools/command_line.h"

namespace clexact {
namespace {

using namespace std::chrono_literals;

Findings& findings() {
  return current_test().findings;
}

void pass(Device& /*device*/) {
  ++findings().checked;
  findings().facts["threads"] = std::to_string(current_test().settings.threads);
  findings().facts["pid"] = std::to_string(getpid());
}

[[noreturn]] void hang() {
  report_progress("launch");
  while (true) pause();
}

// Is wrong for the input "x=1 y=nan(0x2)" while PROBE_FAULTY is set, and follows the manifest as a sweep
// does.
void sweep(Device& device) {
  pass(device);
  const CurrentTest& test = current_test();
  WrongValues wrong{
      .count = 3, .explanation = "1 + 2 gave 4", .input = "x=1 y=nan(0x2)", .max_ulp = HUGE_VAL};
  for (const KnownFault& fault : test.known_faults) {
    if (test.settings.widths.empty()) findings().faults_witnessed.push_back(fault.id);
    if (fault.reach.operands.empty() || fault.reach.operands[0].contains(1, false)) wrong.fault = fault.id;
  }
  if (test.settings.input == "nonsense") throw std::invalid_argument("--input makes no sense");
  const bool is_reached = test.settings.input.empty() || test.settings.input == wrong.input;
  if (is_reached && !environment_value("PROBE_FAULTY").empty()) findings().wrong.push_back(wrong);
}

// Fails if another is running on the same device.
void lone_sweep(Device& device) {
  const auto marker = std::filesystem::path(environment_value("PROBE_FOLDER")) / current_test().device;
  EXPECT_TRUE(std::filesystem::create_directory(marker));
  std::this_thread::sleep_for(100ms);
  std::filesystem::remove(marker);
  pass(device);
}

// Waits while the folder PROBE_GATE is there, having left a file in it.
void wait_at_gate(Device& device) {
  const std::filesystem::path gate = environment_value("PROBE_GATE");
  if (std::filesystem::exists(gate)) write_text_file(gate / "reached", "");
  while (std::filesystem::exists(gate)) std::this_thread::sleep_for(20ms);
  ++findings().checked;
  findings().facts["device"] = device.claims().device_name;
}

void add_endings(Cases& cases) {
  const auto add = [&](const char* subject, std::function<void(Device&)> body) {
    cases.push_back({"Probe", subject, std::move(body)});
  };
  add("pass", pass);
  add("skip", [](Device&) { GTEST_SKIP() << "no such feature"; });
  add("idle", [](Device&) {});
  add("wrong", [](Device& device) {
    pass(device);
    ADD_FAILURE() << "first problem";
    std::thread([] { ADD_FAILURE() << "second problem"; }).join();
  });
  add("wrong_then_skip", [](Device&) {
    ADD_FAILURE();
    GTEST_SKIP();
  });
  add("api_error", [](Device& device) { device.handle().getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(); });
  add("build", [](Device& device) { device.build("kernel void k() { oops; }", "-DOURS"); });
  add("signal", [](Device&) {
    while (true) std::raise(SIGSEGV);  // as a real fault recurs when a driver's handler returns
  });
  add("exit", [](Device&) { std::exit(0); });
  add("out_of_memory", [](Device&) { throw std::bad_alloc(); });
  add("flood", [](Device& device) {
    for (int line = 0; line < 50'000; ++line) std::printf("\x1b[2J\xff noise %d\n", line);
    pass(device);
  });
  add("changes_rounding", [](Device& device) {
    pass(device);
    std::fesetround(FE_UPWARD);
  });
  add("needs_rounding", [](Device& device) {
    pass(device);
    EXPECT_EQ(std::fegetround(), FE_TONEAREST);
  });
}

// A process that is stuck in a driver outlives SIGKILL. So does one that a tracer holds at its exit, as this
// one's does while the folder PROBE_GATE is there.
[[noreturn]] void hang_unkillably(Device& /*device*/) {
  const std::string gate = environment_value("PROBE_GATE");
  const std::string mark = gate + "/held";
  const pid_t worker = getpid();
  prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
  if (fork() != 0) hang();
  setsid();
  if (ptrace(PTRACE_SEIZE, worker, nullptr, PTRACE_O_TRACEEXIT) == 0) mkdir(mark.c_str(), S_IRWXU);
  while (access(gate.c_str(), F_OK) == 0) usleep(20'000);
  _exit(0);
}

// While one test hangs and takes the device with it, the other is still at work.
void add_losses(Cases& cases) {
  cases.push_back({"Loss", "bystander", [](Device& device) {
                     write_text_file("started", "");
                     for (int step = 0; step < 50; ++step) {
                       report_progress("launch");
                       std::this_thread::sleep_for(100ms);
                     }
                     pass(device);
                   }});
  cases.push_back({"Loss", "hang", [](Device&) {
                     for (; !std::filesystem::exists("started"); std::this_thread::sleep_for(20ms))
                       report_progress("waiting");
                     write_text_file(environment_value("FAKE_LOST"), "");
                     hang();
                   }});
}

void add_slow_cases(Cases& cases) {
  cases.push_back({"Slow", "hang", [](Device&) {
                     if (const auto path = environment_value("PROBE_PID"); !path.empty()) {
                       write_text_file(path, std::to_string(getpid()));
                     }
                     hang();
                   }});
  cases.push_back({"Slow", "unkillable", hang_unkillably});
  cases.push_back({"Slow", "endless_flood", [](Device&) {
                     while (true) std::puts("noise");
                   }});
  cases.push_back({"Slow", "steady", [](Device& device) {
                     for (int step = 0; step < 25; ++step) {
                       report_progress("launch", step / 25.0);
                       std::this_thread::sleep_for(100ms);
                     }
                     pass(device);
                   }});
  cases.push_back({"Slow", "loses_device", [](Device&) {
                     write_text_file(environment_value("FAKE_LOST"), "");
                     hang();
                   }});
}

void launch(Device& device) {
  device.queue().enqueueNDRangeKernel(cl::Kernel(device.build(""), "k"), cl::NullRange, cl::NDRange(1));
  pass(device);
}

void use_a_buffer(Device& device) {
  run_canary(device);
  pass(device);
}

void fill_the_disk(Device& /*device*/) {
  std::ofstream file(std::filesystem::temp_directory_path() / "filler");
  while (file << std::string(1 << 16, 'x')) {
  }
  throw BuildError("cannot write a temporary file");
}

void add_mixed_failures(Cases& cases) {
  cases.push_back({"Mixed", "two_faults_at_one_site", [](Device&) {
                     for (const std::uint64_t actual : {7U, 7U, 9U}) expect_equal("sum", actual, 1);
                   }});
  cases.push_back({"Mixed", "wrong_then_crash", [](Device&) {
                     expect_equal("sum", 7, 1);
                     std::abort();
                   }});
  cases.push_back(
      {"Mixed", "internal_error", [](Device&) { throw std::runtime_error("a library has no such symbol"); }});
  cases.push_back({"Mixed", "wrong_then_unclaimed", [](Device&) {
                     expect_equal("sum", 7, 1);
                     should_run(false, "half");
                   }});
  for (const char* subject : {"first", "second"}) {
    cases.push_back({"Poison", subject, [](Device& device) {
                       pass(device);
                       note_fact("value", std::to_string(poison(Type::u64, 1).front()));
                     }});
  }
}

const Suite probes([](Cases& cases) {
  add_mixed_failures(cases);
  add_endings(cases);
  add_losses(cases);
  cases.push_back({"Driver", "launch", launch});
  cases.push_back({"Driver", "fills_the_disk", fill_the_disk});
  for (int i = 0; i < 40; ++i) cases.push_back({"Buffers", "use" + std::to_string(i), use_a_buffer});
  add_slow_cases(cases);
  cases.push_back({"Probe", "sweep", sweep, Tier::smoke, true});
  cases.push_back({"Wait", "at_gate", wait_at_gate});
  cases.push_back({"Probe", "full_only", pass, Tier::full});
  cases.push_back({"Skipped", "all", [](Device&) { GTEST_SKIP(); }});
  for (int i = 0; i < 3; ++i)
    cases.push_back({"Sweeps", "lone" + std::to_string(i), lone_sweep, Tier::full, true});
  for (int i = 0; i < 50; ++i) cases.push_back({"Throng", "pass" + std::to_string(i), pass});
});

// A case that exists only on this command line.
const Subcommand echo("echo", "Runs an ad-hoc case", [](const Arguments& arguments) {
  RunOptions options;
  std::vector<std::string> words;
  CommandLine line("clexact echo", "");
  line.run_options(options);
  line.option("words", words, "");
  line.parse(arguments);
  options.replay_words = {"echo"};
  Cases cases;
  for (const std::string& word : words) {
    options.replay_words.push_back(word);
    cases.push_back({"Echo", word, [word](Device& device) {
                       findings().facts["said"] = word + " on " + device.claims().device_name;
                     }});
  }
  Session session(options, cases);
  for (TestResult& result : session.run(session.select()))
    std::puts((result.findings.facts["said"] + "; " + result.replay).c_str());
  return exit_as_expected;
});

}  // namespace
}  // namespace clexact
