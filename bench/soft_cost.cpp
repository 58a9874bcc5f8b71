// Prints what each emulated operation costs on every device, against native float and double. An
// argument keeps only the rows whose names hold it. See docs/reference/soft-float.md.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include "fixtures/device/opencl.h"
#include "fixtures/soft/headers.h"
#include "kernels/embedded.h"

namespace clexact {
namespace {

constexpr std::size_t operations_per_round = 16;
constexpr std::size_t group_size = 128;
constexpr std::size_t most_items = std::size_t{1} << 24;

// How a kernel holds a value. `low` is a zero that the compiler cannot see.
struct Format {
  std::string header;
  std::string type;
  std::string from_float;
  std::string to_float;
  std::string negated_c;
  int rounds;  // unrolled: enough that loading and storing vanish beside the operations
};

const Format native_float = {"", "float", "a", "a", "-c", 64};
const Format native_double = {"", "double", "(double)a", "(float)a", "-c", 64};
const Format float_float = {"soft/float_float.clh", "float2", "(float2)(a, low)", "a.x + a.y", "-c", 8};
const Format binary32 = {"soft/binary32.clh", "sf32", "as_uint(a)", "as_float(a)", "sf32_neg(c)", 1};
const Format binary64 = {"soft/exp.clh", "sf64", "WIDEN(a)", "NARROW(a)", "sf64_neg(c)", 1};

struct Row {
  std::string name;
  const Format* format;
  std::string operation;  // the native one that it stands for
  std::string first;
  std::string second;  // empty: the same
};

std::vector<Row> rows() {
  std::vector<Row> list;
  for (const Format* format : {&native_float, &native_double}) {
    list.push_back({format->type + " add", format, "add", "a + b", "a - b"});
    list.push_back({format->type + " mul", format, "mul", "a * b"});
    list.push_back({format->type + " fma", format, "fma", "fma(a, b, -c)"});
    list.push_back({format->type + " div", format, "div", "a / b"});
    list.push_back({format->type + " sqrt", format, "sqrt", "sqrt(a)"});
    list.push_back({format->type + " exp", format, "exp", "exp(-a)"});
  }
  for (const std::string add : {"ff_add", "ff_add_fast", "ff_add_lazy"}) {
    list.push_back({add, &float_float, "add", add + "(a, b)", add + "(a, ff_neg(b))"});
  }
  list.push_back({"ff_mul", &float_float, "mul", "ff_mul(a, b)"});
  list.push_back({"ff_mul_lazy", &float_float, "mul", "ff_mul_lazy(a, b)"});
  list.push_back({"ff_div", &float_float, "div", "ff_div(a, b)"});
  list.push_back({"ff_sqrt", &float_float, "sqrt", "ff_sqrt(a)"});
  for (const Format* format : {&binary32, &binary64}) {
    const auto call = [&](const std::string& operation, const std::string& operands) {
      return fmt::format("{}_{}({}, SF_RTE)", format->type, operation, operands);
    };
    list.push_back({format->type + "_add", format, "add", call("add", "a, b"), call("sub", "a, b")});
    list.push_back({format->type + "_mul", format, "mul", call("mul", "a, b")});
    list.push_back({format->type + "_fma", format, "fma", call("fma", "a, b, " + format->negated_c)});
    list.push_back({format->type + "_div", format, "div", call("div", "a, b")});
    list.push_back({format->type + "_sqrt", format, "sqrt", call("sqrt", "a")});
  }
  list.push_back({"sf64_exp", &binary64, "exp", "sf64_exp(sf64_neg(a))"});
  return list;
}

int rounds_of(const Row& row) {
  const bool is_cheap = row.operation == "add" || row.operation == "mul" || row.operation == "fma";
  if (row.operation == "exp") return 1;
  return is_cheap ? row.format->rounds : std::max(row.format->rounds / 8, 1);
}

std::string source_of(const Row& row, int passes) {
  const Format& format = *row.format;
  std::string source = format.header.empty() ? "" : kernel_file_with_includes(format.header);
  source += fmt::format(
      "typedef {} real;\n#define FROM_FLOAT(a, low) ({})\n#define TO_FLOAT(a) ({})\n"
      "#define FIRST(a, b, c) ({})\n#define SECOND(a, b, c) ({})\n"
      "#define GROUP_SIZE {}\n#define PASSES {}\n#define ROUNDS {}\n",
      format.type, format.from_float, format.to_float, row.first, row.second.empty() ? row.first : row.second,
      group_size, passes, rounds_of(row));
  return source + kernel_file("bench/soft_cost.cl");
}

// Sums go round a cycle of six from any start, and exp(-a) settles. The others start at their fixed point,
// or they would soon overflow.
std::vector<float> starting_values(const std::string& operation) {
  std::vector<float> values(operations_per_round * group_size, operation == "fma" ? 2 : 1);
  if (operation == "add" || operation == "exp") {
    std::mt19937 random;
    std::uniform_real_distribution<float> anywhere(0.1F, 4);
    for (float& value : values) value = anywhere(random);
  }
  return values;
}

// Seconds per operation with the whole device busy, from the best of several launches. A CPU gets many short
// ones, so that some escape the host's other work.
double measure(const cl::CommandQueue& queue, const Row& row) {
  const auto context = queue.getInfo<CL_QUEUE_CONTEXT>();
  const auto device = queue.getInfo<CL_QUEUE_DEVICE>();
  const bool is_cpu = (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU) != 0;
  const int passes = is_cpu ? 1 : 64;
  const std::vector<float> values = starting_values(row.operation);
  const cl::Buffer start(queue, values.begin(), values.end(), true);
  const cl::Buffer totals(context, CL_MEM_WRITE_ONLY, most_items * sizeof(float));
  cl::Kernel kernel(cl::Program(context, source_of(row, passes), true), "chains");
  kernel.setArg(0, start);
  kernel.setArg(1, 0.0F);
  kernel.setArg(2, totals);

  const auto launch = [&](std::size_t items) {
    cl::Event done;
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, items, group_size, nullptr, &done);
    done.wait();
    return 1e-9 * static_cast<double>(done.getProfilingInfo<CL_PROFILING_COMMAND_END>() -
                                      done.getProfilingInfo<CL_PROFILING_COMMAND_START>());
  };
  const double least_seconds = is_cpu ? 0.001 : 0.01;
  const int launches = is_cpu ? 300 : 10;
  std::size_t items = is_cpu ? group_size * device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>() : 1 << 20;
  while (2 * items <= most_items && std::min({launch(items), launch(items), launch(items)}) < least_seconds)
    items *= 2;
  double best = INFINITY;
  for (int repeat = 0; repeat < launches; ++repeat) best = std::min(best, launch(items));

  std::vector<float> results(group_size);
  cl::copy(queue, totals, results.begin(), results.end());
  if (!std::ranges::all_of(results, [](float x) { return std::isfinite(x); })) {
    throw std::runtime_error(row.name + " left the finite numbers, so its time would mislead");
  }
  return best / (static_cast<double>(items * operations_per_round) * passes * rounds_of(row));
}

void print_table(const cl::Device& device, const std::string& only) {
  fmt::print("\n{}, driver {}\n\n", device.getInfo<CL_DEVICE_NAME>(), device.getInfo<CL_DRIVER_VERSION>());
  fmt::print("| Operation    | 10^9 per second | x float | x double |\n|---|--:|--:|--:|\n");
  const cl::CommandQueue queue(cl::Context(device), device, CL_QUEUE_PROFILING_ENABLE);
  const bool has_double = device.getInfo<CL_DEVICE_DOUBLE_FP_CONFIG>() != 0;
  std::map<std::string, double> seconds;
  for (const Row& row : rows()) {
    if (!row.name.contains(only)) continue;
    if (row.format == &native_double && !has_double) continue;
    const double cost = seconds[row.name] = measure(queue, row);
    const auto against = [&](const std::string& type) {
      const auto native = seconds.find(type + " " + row.operation);
      return native == seconds.end() ? "" : fmt::format("{:.1f}", cost / native->second);
    };
    fmt::print("| {:12} | {:15.3f} | {:>7} | {:>8} |\n", row.name, 1e-9 / cost, against("float"),
               against("double"));
    std::fflush(stdout);
  }
}

}  // namespace
}  // namespace clexact

int main(int argc, char** argv) try {
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  for (const cl::Platform& platform : platforms) {
    std::vector<cl::Device> devices;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
    for (const cl::Device& device : devices) clexact::print_table(device, argc > 1 ? argv[1] : "");
  }
  return 0;
} catch (const cl::BuildError& error) {
  for (const auto& [device, log] : error.getBuildLog()) fmt::print(stderr, "{}\n", log);
  return 2;
} catch (const cl::Error& error) {
  fmt::print(stderr, "{} failed with error {}\n", error.what(), error.err());
  return 2;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
