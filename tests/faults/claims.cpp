// Plants in what a device says about itself.
#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <map>
#include <numeric>
#include <vector>

#include "fixtures/text/text.h"
#include "tests/faults/layer.h"

namespace clexact {
namespace {

// Changes the bytes of an answer, or returns false to refuse the query.
using Edit = std::function<bool(cl_uint query, std::string& answer)>;
std::vector<Edit>& edits = *new std::vector<Edit>;

template <class Object, class Query>
cl_int answer_query(Query ask, Object object, cl_uint query, size_t size, void* value, size_t* size_ret) {
  size_t length = 0;
  if (const cl_int status = ask(object, query, 0, nullptr, &length); status != CL_SUCCESS) return status;
  std::string answer(length, '\0');
  ask(object, query, length, answer.data(), nullptr);
  for (const Edit& edit : edits) {
    if (!edit(query, answer)) return CL_INVALID_VALUE;
  }
  if (value != nullptr && size < answer.size()) return CL_INVALID_VALUE;
  if (value != nullptr) answer.copy(static_cast<char*>(value), answer.size());
  if (size_ret != nullptr) *size_ret = answer.size();
  return CL_SUCCESS;
}

void change(cl_uint which, const std::function<void(std::string&)>& how) {
  edits.emplace_back([=](cl_uint query, std::string& answer) {
    if (query == which) how(answer);
    return true;
  });
}

void set_text(cl_uint query, const std::string& text) {
  change(query, [=](std::string& answer) { answer = text + '\0'; });
}

void set_bits(cl_uint query, cl_ulong set, cl_ulong cleared) {
  change(query, [=](std::string& answer) {
    cl_ulong bits = 0;
    std::memcpy(&bits, answer.data(), answer.size());
    bits = (bits & ~cleared) | set;
    std::memcpy(answer.data(), &bits, answer.size());
  });
}

void set_number(cl_uint query, cl_ulong number) {
  set_bits(query, number, ~cl_ulong{0});
}

void add_name(cl_uint query, const std::string& name) {
  cl_name_version entry{CL_MAKE_VERSION(1, 0, 0), {}};
  name.copy(entry.name, sizeof entry.name - 1);
  change(query,
         [=](std::string& answer) { answer.append(reinterpret_cast<const char*>(&entry), sizeof entry); });
}

void add_extension(const std::string& name) {
  change(CL_DEVICE_EXTENSIONS, [=](std::string& answer) { answer.insert(0, name + " "); });
  add_name(CL_DEVICE_EXTENSIONS_WITH_VERSION, name);
}

// A platform of that age has no later entry points, so calling one crashes.
void be_opencl_1_2(cl_icd_dispatch& layer) {
  set_text(CL_PLATFORM_VERSION, "OpenCL 1.2 planted");
  set_text(CL_DEVICE_VERSION, "OpenCL 1.2 planted");
  set_text(CL_DEVICE_OPENCL_C_VERSION, "OpenCL C 1.2 planted");
  set_bits(CL_DEVICE_DOUBLE_FP_CONFIG, CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF, 0);
  change(CL_DEVICE_EXTENSIONS, [](std::string& answer) {
    std::string kept;
    for (const std::string& name : split(answer.substr(0, answer.find('\0')), " ")) {
      if (filter_matches("cl_khr_fp??:cl_khr_icd:cl_khr_byte_*:cl_khr_*int??_*_atomics", name))
        kept += name + " ";
    }
    answer = kept + '\0';
  });
  edits.emplace_back([](cl_uint query, std::string&) {
    return query < CL_PLATFORM_HOST_TIMER_RESOLUTION ||
           (query >= CL_PLATFORM_ICD_SUFFIX_KHR && query <= CL_DEVICE_PRINTF_BUFFER_SIZE);
  });
  const auto crash = +[] { std::abort(); };
  for (std::size_t at = offsetof(cl_icd_dispatch, clCreateCommandQueueWithProperties); at < sizeof layer;
       at += sizeof crash) {
    std::memcpy(reinterpret_cast<char*>(&layer) + at, static_cast<const void*>(&crash), sizeof crash);
  }
}

// Larger groups are refused, and none is chosen.
template <size_t Most>
void limit_groups(cl_icd_dispatch& layer) {
  set_number(CL_DEVICE_MAX_WORK_GROUP_SIZE, Most);
  set_number(CL_KERNEL_WORK_GROUP_SIZE, Most);
  change(CL_DEVICE_MAX_WORK_ITEM_SIZES, [](std::string& answer) {
    const std::array<size_t, 3> sizes = {Most, Most, std::min(Most, size_t{2})};
    std::memcpy(answer.data(), sizes.data(), sizeof sizes);
  });
  layer.clGetKernelWorkGroupInfo = [](cl_kernel kernel, cl_device_id device, auto... given) {
    const auto ask = [=](cl_kernel, cl_uint query, size_t size, void* value, size_t* size_ret) {
      return driver.clGetKernelWorkGroupInfo(kernel, device, query, size, value, size_ret);
    };
    return answer_query(ask, kernel, given...);
  };
  layer.clGetKernelSubGroupInfo = [](cl_kernel kernel, cl_device_id device, cl_uint query, size_t input_size,
                                     const void* input, size_t size, void* value, size_t* size_ret) {
    const cl_int status =
        driver.clGetKernelSubGroupInfo(kernel, device, query, input_size, input, size, value, size_ret);
    const bool gives_size = query == CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT && value != nullptr;
    if (status == CL_SUCCESS && gives_size && *static_cast<size_t*>(value) > Most)
      std::memset(value, 0, size);
    return status;
  };
  layer.clEnqueueNDRangeKernel = [](cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                    const size_t* offset, const size_t* global, const size_t* local,
                                    auto... events) {
    strikes();
    std::array<size_t, 3> sizes = {std::gcd(global[0], Most), 1, 1};
    if (local != nullptr) std::copy_n(local, dimensions, sizes.begin());
    if (sizes[0] * sizes[1] * sizes[2] > Most || sizes[2] > 2) return CL_INVALID_WORK_GROUP_SIZE;
    return driver.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, sizes.data(), events...);
  };
}

void limit_first_dimension(cl_icd_dispatch& layer) {
  static constexpr size_t max_size = 32;
  change(CL_DEVICE_MAX_WORK_ITEM_SIZES,
         [](std::string& answer) { std::memcpy(answer.data(), &max_size, sizeof max_size); });
  layer.clEnqueueNDRangeKernel = [](cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                    const size_t* offset, const size_t* global, const size_t* local,
                                    auto... events) {
    if (strikes() && local != nullptr && local[0] > max_size) return CL_INVALID_WORK_ITEM_SIZE;
    return driver.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, events...);
  };
}

void limit_allocations(cl_icd_dispatch& layer) {
  static constexpr size_t most = 8 << 20;
  set_number(CL_DEVICE_MAX_MEM_ALLOC_SIZE, most);
  set_number(CL_DEVICE_GLOBAL_MEM_SIZE, 4 * most);
  layer.clCreateBuffer = [](cl_context context, cl_mem_flags flags, size_t size, auto... rest) {
    // The driver refuses a size of 0 with the same error.
    return driver.clCreateBuffer(context, flags, strikes() && size > most ? 0 : size, rest...);
  };
}

}  // namespace

void plant_claim(const std::string& name, cl_icd_dispatch& layer) {
  layer.clGetDeviceInfo = [](auto... given) { return answer_query(driver.clGetDeviceInfo, given...); };
  layer.clGetPlatformInfo = [](auto... given) { return answer_query(driver.clGetPlatformInfo, given...); };
  if (name.starts_with("cl_") || name.starts_with("cles_")) return add_extension(name);
  if (name.starts_with("__opencl_c_")) return add_name(CL_DEVICE_OPENCL_C_FEATURES, name);
  const std::map<std::string, std::function<void()>> claims = {
      {"opencl_1_2", [&] { be_opencl_1_2(layer); }},
      {"groups_of_1", [&] { limit_groups<1>(layer); }},
      {"groups_of_24", [&] { limit_groups<24>(layer); }},
      {"first_dimension_of_32", [&] { limit_first_dimension(layer); }},
      {"device_queue_without_profiling",
       [] { set_bits(CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES, CL_QUEUE_ON_DEVICE, CL_QUEUE_PROFILING_ENABLE); }},
      {"buffers_of_8_mib", [&] { limit_allocations(layer); }},
      {"embedded_profile", [] { set_text(CL_DEVICE_PROFILE, "EMBEDDED_PROFILE"); }},
      {"least_memories",
       [] {
         set_number(CL_DEVICE_LOCAL_MEM_SIZE, 1024);
         set_number(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, 1024);
         set_number(CL_DEVICE_MAX_PARAMETER_SIZE, 256);
       }},
      {"gpu", [] { set_number(CL_DEVICE_TYPE, CL_DEVICE_TYPE_GPU); }},
      {"float_flushes", [] { set_bits(CL_DEVICE_SINGLE_FP_CONFIG, 0, CL_FP_DENORM); }},
      {"double_flushes", [] { set_bits(CL_DEVICE_DOUBLE_FP_CONFIG, 0, CL_FP_DENORM); }},
      {"float_rounds_to_zero",
       [] { set_bits(CL_DEVICE_SINGLE_FP_CONFIG, CL_FP_ROUND_TO_ZERO, CL_FP_ROUND_TO_NEAREST); }},
      {"half_rounds_to_zero",
       [] { set_bits(CL_DEVICE_HALF_FP_CONFIG, CL_FP_ROUND_TO_ZERO, CL_FP_ROUND_TO_NEAREST); }},
      {"correct_divide_sqrt",
       [] { set_bits(CL_DEVICE_SINGLE_FP_CONFIG, CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, 0); }},
      {"stale_numeric_version", [] { set_number(CL_DEVICE_NUMERIC_VERSION, CL_MAKE_VERSION(1, 2, 0)); }},
      {"no_relaxed_atomics",
       [] { set_bits(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, 0, CL_DEVICE_ATOMIC_ORDER_RELAXED); }}};
  claims.at(name)();
}

}  // namespace clexact
