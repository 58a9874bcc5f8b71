// `clexact_bench cts`: both suites on one device, function by function. docs/reference/speed.md has the
// method.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "bench/cts.h"
#include "fixtures/device/drivers.h"
#include "fixtures/isolation/process.h"
#include "fixtures/run/session.h"
#include "fixtures/text/text.h"
#include "reference/catalog.h"
#include "tools/command_line.h"

namespace clexact {
namespace {

using Panel = std::vector<const Builtin*>;

constexpr std::array fixed_panel = {"sin_f32",
                                    "exp_f32",
                                    "log_f32",
                                    "tgamma_f32",
                                    "pow_f32",
                                    "add_f32",
                                    "fma_f32",
                                    "sin_f64",
                                    "exp_f64",
                                    "pow_f64",
                                    "div_f64",
                                    "sin_f16",
                                    "pow_f16",
                                    "convert_int_sat_rte_f32",
                                    "vstore_half_rtp_f32"};
constexpr std::size_t drawn_functions = 3;

struct Choices {
  std::string cts;
  std::string tier = "full";
  std::string only = "*";
  int width = 0;
  int seed = 1;
  std::string samples;
  std::string reduction = "1";
};

Panel choose_panel(const Cts& cts, const Claims& claims, const Choices& choices) {
  Panel panel;
  for (const char* subject : fixed_panel) panel.push_back(find_builtin(subject));
  const auto is_lacking = [&](const Builtin* builtin) { return !claims.has_type(builtin->type); };
  std::erase_if(panel, is_lacking);
  Panel others = cts.shared_functions();
  std::erase_if(others,
                [&](const Builtin* any) { return is_lacking(any) || std::ranges::contains(panel, any); });
  std::sample(others.begin(), others.end(), std::back_inserter(panel), drawn_functions,
              std::mt19937(static_cast<unsigned>(choices.seed)));
  std::erase_if(panel, [&](const Builtin* any) { return !filter_matches(choices.only, any->subject()); });
  if (panel.empty()) throw UsageError("--only matches no function of the panel");
  return panel;
}

struct OurCost {
  Cost cost;
  double in_tests = 0;  // seconds, without the driver's start-up
  double inputs = 0;
};

class Bench {
 public:
  Bench(const Choices& choices, const DeviceInfo& device)
      : choices_(choices),
        device_(device),
        cts_(choices.cts, device.claims, choices.width, scratch_.path() / "log") {
    confine_to_driver(device.icd, scratch_.path());
    setenv("CL_DEVICE_TYPE", "all", 1);
    setenv("CL_DEVICE_INDEX", std::to_string(device.index).c_str(), 1);
    if (!choices.samples.empty()) setenv("CLEXACT_SAMPLES", choices.samples.c_str(), 1);
    panel_ = choose_panel(cts_, device.claims, choices);
  }

  void compare_quick() const {
    const Cost theirs = cts_.quick(panel_);
    Panel narrow;
    Panel wide;
    for (const Builtin* builtin : panel_)
      (width_for(*builtin) == choices_.width ? narrow : wide).push_back(builtin);
    const Cost ours = run_ours(narrow, choices_.width).cost;
    const double seconds = ours.seconds + run_ours(wide, 0).cost.seconds;
    fmt::print(
        "{} functions: the CTS's -w {:.1f} s{} and {:.0f} MiB, the quick tier {:.1f} s and {:.0f} MiB: "
        "{:.1f}x\n",
        panel_.size(), theirs.seconds, theirs.succeeded ? "" : " (with a failure)", theirs.peak_mib, seconds,
        ours.peak_mib, theirs.seconds / seconds);
  }

  void compare_full() const {
    const double start_up = cts_.start_up().seconds;
    fmt::print(
        "| Function | CTS, s | MiB | Empty ledger, s | MiB | Ratio | Warm ledger, s | Ratio | Ratios without "
        "start-up |\n"
        "|---|---|---|---|---|---|---|---|---|\n");
    std::array<double, 4> logarithms{};
    int compared = 0;
    for (const Builtin* builtin : panel_) {
      const CtsCost theirs = cts_.full(*builtin, std::stoi(choices_.reduction));
      if (!theirs.cost.succeeded) {
        fmt::print("| `{}` | It fails, and so stops early | | | | | | | |\n", builtin->subject());
        continue;
      }
      ++compared;
      const std::array<double, 4> ratios = compare_full(*builtin, theirs, start_up);
      for (std::size_t i = 0; i < ratios.size(); ++i) logarithms[i] += std::log(ratios[i]);
    }
    const auto mean = [&](std::size_t i) { return std::exp(logarithms[i] / compared); };
    fmt::print("| Geometric mean | | | | | {:.1f} | | {:.1f} | {:.1f}, {:.1f} |\n\n", mean(0), mean(1),
               mean(2), mean(3));
    fmt::print("The CTS starts in {:.1f} s. ~ marks a projected time, and * ratios of time per input.\n",
               start_up);
  }

 private:
  int width_for(const Builtin& builtin) const { return Cts::needs_every_width(builtin) ? 0 : choices_.width; }

  std::array<double, 4> compare_full(const Builtin& builtin, const CtsCost& theirs, double start_up) const {
    const int width = width_for(builtin);
    const OurCost empty = run_ours({&builtin}, width);
    const OurCost warm = run_ours({&builtin}, width);
    // Inputs beyond the CTS's earn nothing.
    const double share = std::min(1.0, empty.inputs / theirs.inputs);
    const double whole = theirs.cost.seconds * share;
    const double net = (theirs.cost.seconds - start_up) * share;
    const std::array ratios = {whole / empty.cost.seconds, whole / warm.cost.seconds, net / empty.in_tests,
                               net / warm.in_tests};
    fmt::print(
        "| `{}`{} | {}{:.1f} | {:.0f} | {:.1f}{} | {:.0f} | {:.1f} | {:.1f} | {:.1f} | {:.1f}, {:.1f} |\n",
        builtin.subject(), share < 1 ? " *" : "", theirs.is_projected ? "~" : "", theirs.cost.seconds,
        theirs.cost.peak_mib, empty.cost.seconds, empty.cost.succeeded ? "" : " (failed)",
        empty.cost.peak_mib, ratios[0], warm.cost.seconds, ratios[1], ratios[2], ratios[3]);
    std::fflush(stdout);
    return ratios;
  }

  OurCost run_ours(const Panel& builtins, int width) const {
    if (builtins.empty()) return {};
    std::string filter;
    for (const Builtin* builtin : builtins)
      filter += fmt::format("{}.{}/*:", builtin->area, builtin->subject());
    const auto in_scratch = [&](const char* name) { return shell_quoted((scratch_.path() / name).string()); };
    OurCost ours{timed_run(fmt::format("{} --gtest_filter={} --device={} --tier={} "
                                       "--widths={} --ledger={} --results={}",
                                       shell_quoted(this_program().replace_filename("clexact").string()),
                                       shell_quoted(filter), shell_quoted(device_.name), choices_.tier,
                                       width == 0 ? "1,2,3,4,8,16" : std::to_string(width),
                                       in_scratch("ledger"), in_scratch("results")),
                           scratch_.path() / "log")};
    for (const TestResult& result : read_results((scratch_.path() / "results").string()).tests) {
      if (result.findings.checked == 0)
        throw UsageError(result.test + " checked nothing, so there is no time to compare");
      ours.in_tests += result.seconds;
      ours.inputs += static_cast<double>(result.findings.checked);
    }
    ours.inputs /= static_cast<double>(builtins.front()->operations.front().outputs.size() *
                                       (width == 0 ? all_widths.size() : 1));
    return ours;
  }

  const Choices& choices_;
  const DeviceInfo& device_;
  ScratchFolder scratch_;
  Cts cts_;
  Panel panel_;
};

int against_cts(const Arguments& arguments) {
  Choices choices;
  RunOptions options;
  CommandLine line("scripts/bench.sh", "Times clexact and the Khronos CTS on one device.");
  line.option("CTS", choices.cts, "The folder in which the CTS was built");
  line.require("CTS");
  line.option("--tier", choices.tier, "Full against the CTS's default, or quick against its -w",
              {"full", "quick"});
  line.option("--width", choices.width, "One vector width (default: all six)");
  line.option("--seed", choices.seed, "Draws the three functions that join the panel (default: 1)");
  line.option("--only", choices.only, "Globs on the panel's functions, such as 'sin_*:pow_f32'");
  line.option("--samples", choices.samples, "As for clexact; 4294967296 is the CTS's number in every type");
  line.option("--project", choices.reduction, "Project the CTS's time from one input in so many",
              {"1", "16", "32", "64"});
  line.device_options(options);
  line.parse(arguments);
  if (choices.width != 0 && !std::ranges::contains(all_widths, choices.width))
    throw UsageError("--width is 1, 2, 3, 4, 8 or 16");

  const std::vector<DeviceInfo> devices = Session(options).devices();
  if (devices.size() != 1) throw UsageError("choose one device with --device; `clexact devices` lists them");
  const Claims& claims = devices.front().claims;
  const Bench bench(choices, devices.front());
  fmt::print("{}, driver {}, {} host cores\n\n", printable(claims.device_name),
             printable(claims.driver_version), available_cores());
  choices.tier == "full" ? bench.compare_full() : bench.compare_quick();
  return exit_as_expected;
}

const Subcommand subcommand("cts", "Time clexact and the Khronos CTS on one device", against_cts);

}  // namespace
}  // namespace clexact
