// An OpenCL driver with devices, contexts and one-word buffers, and programs that do nothing. It reads:
//   FAKE_DEVICES    the devices' names, joined by semicolons
//   FAKE_VERSION    the driver's version
//   FAKE_OPENCL     the devices' OpenCL version; from 2.1 they have sub-groups, without the extension
//   FAKE_KIND       custom or big_endian
//   FAKE_MISDEED    crash, exit, hang, flood, flood_forever or exhaust_memory
//   FAKE_DURING     when it does that: discovery, build, launch or teardown
//   FAKE_LOST       a file; while it exists, no context can be made
//   FAKE_BROKEN     a file; while it exists, no buffer can be made
//   FAKE_OPEN       a file, on which each process with a context holds a shared lock
//   FAKE_EXCLUSIVE  a file; one process at a time, which locks it, can have a context
//   FAKE_TEARDOWN   if set, it crashes when the process exits
//   FAKE_ADMITS_NO_COMPILER  if set, it refuses to build, as its claims allow
// Without that or a misdeed, building a program crashes it.

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <sstream>
#include <string>
#include <vector>

namespace {

cl_icd_dispatch dispatch;

struct Object {
  const cl_icd_dispatch* table = &dispatch;
  std::string name;
  cl_uint word = 0;
};

Object platform;
std::vector<Object> devices;

std::string setting(const char* name, const char* otherwise = "") {
  return std::getenv(name) == nullptr ? otherwise : std::getenv(name);
}

void misbehave(const std::string& phase) {
  if (setting("FAKE_DURING") != phase) return;
  const std::string misdeed = setting("FAKE_MISDEED");
  if (misdeed == "crash") std::abort();
  if (misdeed == "exit") _exit(0);
  if (misdeed == "exhaust_memory") std::raise(SIGKILL);  // as the kernel does to it
  while (misdeed == "hang") pause();
  const std::string line(1 << 16, 'x');
  for (int lines = 0; lines < 200 || misdeed == "flood_forever"; ++lines) std::puts(line.c_str());
}

bool exists(const char* variable) {
  return access(setting(variable).c_str(), F_OK) == 0;
}

template <typename Handle>
Handle make(cl_int* status, cl_uint word = 0) {
  if (status != nullptr) *status = CL_SUCCESS;
  return reinterpret_cast<Handle>(new Object{.word = word});
}

struct Answer {
  size_t room;
  void* out;
  size_t* size_out;

  cl_int bytes(const void* data, size_t size) const {
    if (out != nullptr && room < size) return CL_INVALID_VALUE;
    if (out != nullptr) std::memcpy(out, data, size);
    if (size_out != nullptr) *size_out = size;
    return CL_SUCCESS;
  }
  cl_int text(const std::string& text) const { return bytes(text.c_str(), text.size() + 1); }
  template <typename Value>
  cl_int value(Value value) const {
    return bytes(&value, sizeof(Value));
  }
};

cl_int platform_info(cl_platform_id, cl_platform_info query, size_t room, void* out, size_t* size_out) {
  const Answer answer{room, out, size_out};
  if (query == CL_PLATFORM_EXTENSIONS) return answer.text("cl_khr_icd");
  return answer.text(query == CL_PLATFORM_VERSION ? "OpenCL 1.2 Fake" : "Fake");
}

cl_int device_ids(cl_platform_id, cl_device_type, cl_uint room, cl_device_id* out, cl_uint* count) {
  misbehave("discovery");
  if (count != nullptr) *count = static_cast<cl_uint>(devices.size());
  for (size_t i = 0; i < room && i < devices.size(); ++i)
    out[i] = reinterpret_cast<cl_device_id>(&devices[i]);
  return devices.empty() ? CL_DEVICE_NOT_FOUND : CL_SUCCESS;
}

cl_int device_info(cl_device_id handle, cl_device_info query, size_t room, void* out, size_t* size_out) {
  const Answer answer{room, out, size_out};
  const Object& device = *reinterpret_cast<Object*>(handle);
  switch (query) {
    case CL_DEVICE_PLATFORM:
      return answer.value(reinterpret_cast<std::uintptr_t>(&platform));
    case CL_DEVICE_NAME:
    case CL_DEVICE_VENDOR:
      return answer.text(device.name);
    case CL_DEVICE_VERSION:
      return answer.text("OpenCL " + setting("FAKE_OPENCL", "1.2") + " Fake");
    case CL_DEVICE_MAX_NUM_SUB_GROUPS:
      return answer.value<cl_uint>(1);
    case CL_DEVICE_ENDIAN_LITTLE:
      return answer.value<cl_bool>(setting("FAKE_KIND") != "big_endian");
    case CL_DRIVER_VERSION:
      return answer.text(setting("FAKE_VERSION", "1.0"));
    case CL_DEVICE_TYPE:
      return answer.value<cl_device_type>(setting("FAKE_KIND") == "custom" ? CL_DEVICE_TYPE_CUSTOM
                                                                           : CL_DEVICE_TYPE_GPU);
    case CL_DEVICE_EXTENSIONS:
      return answer.text("cl_khr_pci_bus_info");
    case CL_DEVICE_PCI_BUS_INFO_KHR:
      return answer.value(cl_device_pci_bus_info_khr{0, device.word, 0, 0});
    case CL_DEVICE_PROFILE:
      return answer.text("EMBEDDED_PROFILE");
    case CL_DEVICE_COMPILER_AVAILABLE:
      return answer.value<cl_bool>(CL_FALSE);
    default:
      return CL_INVALID_VALUE;
  }
}

void fill_dispatch() {
  const auto succeed = [](auto) -> cl_int { return CL_SUCCESS; };
  dispatch.clGetPlatformInfo = platform_info;
  dispatch.clGetDeviceIDs = device_ids;
  dispatch.clGetDeviceInfo = device_info;
  dispatch.clRetainDevice = dispatch.clReleaseDevice = succeed;
  dispatch.clRetainContext = dispatch.clReleaseContext = succeed;
  dispatch.clReleaseCommandQueue = dispatch.clFinish = succeed;
  dispatch.clReleaseMemObject = succeed;
  dispatch.clCreateContext = [](auto, auto, auto, auto, auto, cl_int* status) -> cl_context {
    const int lock = open(setting("FAKE_EXCLUSIVE").c_str(), O_RDONLY);
    const bool is_taken = lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) != 0;
    flock(open(setting("FAKE_OPEN").c_str(), O_RDONLY), LOCK_SH);
    if (!is_taken && !exists("FAKE_LOST")) return make<cl_context>(status);
    *status = CL_DEVICE_NOT_AVAILABLE;
    return nullptr;
  };
  dispatch.clGetContextInfo = [](auto, auto, size_t room, void* out, size_t* size_out) {
    return Answer{room, out, size_out}.value(reinterpret_cast<std::uintptr_t>(devices.data()));
  };
  dispatch.clCreateCommandQueue = [](auto, auto, auto, cl_int* status) {
    return make<cl_command_queue>(status);
  };
  dispatch.clCreateBuffer = [](auto, auto, auto, void* data, cl_int* status) -> cl_mem {
    if (!exists("FAKE_BROKEN")) return make<cl_mem>(status, *static_cast<cl_uint*>(data));
    *status = CL_OUT_OF_RESOURCES;
    return nullptr;
  };
  dispatch.clEnqueueReadBuffer = [](auto, cl_mem buffer, auto, auto, size_t room, void* out, auto, auto,
                                    auto) {
    return Answer{room, out, nullptr}.value(reinterpret_cast<Object*>(buffer)->word);
  };
  dispatch.clCreateProgramWithSource = [](auto, auto, auto, auto, cl_int* status) {
    return make<cl_program>(status);
  };
  dispatch.clBuildProgram = [](auto, auto, auto, auto, auto, auto) -> cl_int {
    if (!setting("FAKE_ADMITS_NO_COMPILER").empty()) return CL_COMPILER_NOT_AVAILABLE;
    misbehave("build");
    if (!setting("FAKE_MISDEED").empty()) return CL_SUCCESS;
    std::puts("fake compiler: assertion failed");
    std::abort();
  };
  dispatch.clCreateKernel = [](auto, auto, cl_int* status) { return make<cl_kernel>(status); };
  dispatch.clReleaseKernel = succeed;
  dispatch.clEnqueueNDRangeKernel = [](auto, auto, auto, auto, auto, auto, auto, auto, auto) -> cl_int {
    misbehave("launch");
    return CL_SUCCESS;
  };
  dispatch.clReleaseProgram = [](auto) -> cl_int {
    misbehave("teardown");
    return CL_SUCCESS;
  };
}

cl_int platform_ids(cl_uint room, cl_platform_id* out, cl_uint* count) {
  if (dispatch.clGetPlatformInfo == nullptr) {
    fill_dispatch();
    std::istringstream names(setting("FAKE_DEVICES", "Card"));
    for (std::string name; std::getline(names, name, ';');) {
      devices.push_back({.name = name, .word = static_cast<cl_uint>(devices.size())});
    }
    if (!setting("FAKE_TEARDOWN").empty()) std::atexit(std::abort);
  }
  if (room > 0) *out = reinterpret_cast<cl_platform_id>(&platform);
  if (count != nullptr) *count = 1;
  return CL_SUCCESS;
}

}  // namespace

extern "C" void* clGetExtensionFunctionAddress(const char* func_name) {
  const std::string name = func_name;
  if (name == "clIcdGetPlatformIDsKHR") return reinterpret_cast<void*>(platform_ids);
  return name == "clGetPlatformInfo" ? reinterpret_cast<void*>(platform_info) : nullptr;
}
