// The calls that 2.0 added work, and those of an absent feature give the errors in the API's appendix
// "OpenCL 3.0 Backwards Compatibility". Only one thing is wrong in each call, as errors have no precedence.

#include "fixtures/features/fixture.h"
#include "reference/formats.h"

namespace clexact {
namespace {

Program counting_program(const Device& device) {
  return {device, {.files = {"claims/count.cl"}, .modern = true}};
}

CLEXACT_CASE(Claims, absent_svm) {
  if (!lacks(device, Feature::svm)) return;
  cl_command_queue queue = device.queue()();
  // Static, in case the driver takes a command after all.
  alignas(128) static std::array<std::array<char, 128>, 2> memory;
  void* pointer = memory[0].data();
  const void* readable = pointer;
  const auto refused = [](const char* call, cl_int status) {
    expect_status(call, status, CL_INVALID_OPERATION);
  };
  const auto keep = [](cl_command_queue, cl_uint, void**, void*) {};
  expect_that("clSVMAlloc", clSVMAlloc(device.context()(), CL_MEM_READ_WRITE, 128, 0) == nullptr,
              "it gives NULL");
  clSVMFree(device.context()(), pointer);
  refused("clEnqueueSVMFree", clEnqueueSVMFree(queue, 1, &pointer, keep, nullptr, 0, nullptr, nullptr));
  refused("clEnqueueSVMMemcpy",
          clEnqueueSVMMemcpy(queue, CL_TRUE, pointer, memory[1].data(), 4, 0, nullptr, nullptr));
  refused("clEnqueueSVMMemFill",
          clEnqueueSVMMemFill(queue, pointer, memory[1].data(), 4, 4, 0, nullptr, nullptr));
  refused("clEnqueueSVMMap", clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, pointer, 4, 0, nullptr, nullptr));
  refused("clEnqueueSVMUnmap", clEnqueueSVMUnmap(queue, pointer, 0, nullptr, nullptr));
  refused("clEnqueueSVMMigrateMem",
          clEnqueueSVMMigrateMem(queue, 1, &readable, nullptr, 0, 0, nullptr, nullptr));
  Program program = counting_program(device);
  cl_kernel kernel = program.kernel("count")();
  refused("clSetKernelArgSVMPointer", clSetKernelArgSVMPointer(kernel, 0, pointer));
  refused("clSetKernelExecInfo", clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof pointer,
                                                     static_cast<const void*>(&readable)));
  const cl::Buffer buffer(device.context(), CL_MEM_USE_HOST_PTR, memory[0].size(), pointer);
  expect_equal("CL_MEM_USES_SVM_POINTER", buffer.getInfo<CL_MEM_USES_SVM_POINTER>(), CL_FALSE);
}

CLEXACT_CASE(Claims, absent_device_enqueue) {
  if (!lacks(device, Feature::device_enqueue)) return;
  const cl::CommandQueue queue(device.context(), device.handle(), CL_QUEUE_PROFILING_ENABLE);
  cl_uint size = 0;
  expect_status("CL_QUEUE_SIZE", clGetCommandQueueInfo(queue(), CL_QUEUE_SIZE, sizeof size, &size, nullptr),
                CL_INVALID_COMMAND_QUEUE);
  void* default_queue = &size;
  const cl_int status = clGetCommandQueueInfo(queue(), CL_QUEUE_DEVICE_DEFAULT, sizeof default_queue,
                                              static_cast<void*>(&default_queue), nullptr);
  expect_status("CL_QUEUE_DEVICE_DEFAULT", status, CL_SUCCESS);
  expect_that("CL_QUEUE_DEVICE_DEFAULT", default_queue == nullptr, "it is NULL");
  expect_status("clSetDefaultDeviceCommandQueue",
                clSetDefaultDeviceCommandQueue(device.context()(), device.handle()(), queue()),
                CL_INVALID_OPERATION);

  Program program = counting_program(device);
  const Array out(device, Type::u32, {0});
  cl::Event launch;
  queue.enqueueNDRangeKernel(program.bind("count", out, cl_uint{1}), cl::NullRange, 1, cl::NullRange, nullptr,
                             &launch);
  launch.wait();
  expect_equal("CL_PROFILING_COMMAND_COMPLETE", launch.getProfilingInfo<CL_PROFILING_COMMAND_COMPLETE>(),
               launch.getProfilingInfo<CL_PROFILING_COMMAND_END>());
}

// The appendix names no error for this, so any will do, and so will a queue. The process must survive it.
CLEXACT_CASE(Claims, absent_device_queue) {
  if (!lacks(device, Feature::device_enqueue)) return;
  const std::array<cl_queue_properties, 3> properties = {
      CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
  cl_int status = CL_SUCCESS;
  const cl::CommandQueue queue(
      clCreateCommandQueueWithProperties(device.context()(), device.handle()(), properties.data(), &status));
  expect_that("status", (queue() != nullptr) == (status == CL_SUCCESS),
              "it gives either a queue or an error");
  note_fact("status", error_name(status));
}

CLEXACT_CASE(Claims, absent_pipes) {
  if (!lacks(device, Feature::pipes)) return;
  cl_int status = CL_SUCCESS;
  const cl::Memory pipe(clCreatePipe(device.context()(), 0, 4, 16, nullptr, &status), false);
  expect_status("clCreatePipe", status, CL_INVALID_OPERATION);
  const cl::Buffer buffer(device.context(), CL_MEM_READ_WRITE, 64);
  cl_uint size = 0;
  expect_status("clGetPipeInfo", clGetPipeInfo(buffer(), CL_PIPE_PACKET_SIZE, sizeof size, &size, nullptr),
                CL_INVALID_MEM_OBJECT);
}

CLEXACT_CASE(Claims, absent_program_scope_variables) {
  if (!lacks(device, Feature::program_scope_globals)) return;
  std::size_t size = SIZE_MAX;  // so that an answer of too few bytes shows every time
  counting_program(device).handle().getBuildInfo(device.handle(), CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE,
                                                 &size);
  expect_equal("CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE", size, 0);
}

CLEXACT_CASE(Claims, absent_sub_groups) {
  if (!lacks(device, Feature::sub_groups)) return;
  Program program = counting_program(device);
  std::size_t count = 0;
  expect_status(
      "clGetKernelSubGroupInfo",
      clGetKernelSubGroupInfo(program.kernel("count")(), device.handle()(), CL_KERNEL_MAX_NUM_SUB_GROUPS, 0,
                              nullptr, sizeof count, &count, nullptr),
      CL_INVALID_OPERATION);
}

// Svm.*_indirect has the pointers that only this call names.
CLEXACT_CASE(Claims, kernel_exec_info) {
  if (!has_version(device, 200)) return;
  Program program = counting_program(device);
  const auto set = [&](cl_kernel_exec_info name, const cl_bool& value) {
    return clSetKernelExecInfo(program.kernel("count")(), name, sizeof value, &value);
  };
  expect_status("system_on", set(CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, CL_TRUE),
                reports(device, Feature::svm_fine_system) ? CL_SUCCESS : CL_INVALID_OPERATION);
  if (reports(device, Feature::svm)) {
    expect_status("system_off", set(CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, CL_FALSE), CL_SUCCESS);
    expect_status("unknown_name", set(CL_DEVICE_NAME, CL_FALSE), CL_INVALID_VALUE);
  }
  const Array out(device, Type::u32, {10, 20});
  program.run("count", {{2}}, out, cl_uint{5});
  expect_values("launch", out, {15, 26});
}

// A 3.0 object says what it was created with. The bindings cannot take an empty answer, which will do for a
// list that is only its terminator.
template <class Object, class Query>
void expect_properties(const Site& site, Query query, Object object, cl_uint name, const Values& given) {
  Values answer(16);
  std::size_t size = 0;
  check_call(query(object, name, answer.size() * sizeof(Bits), answer.data(), &size), "querying properties");
  answer.resize(size / sizeof(Bits));
  if (!answer.empty() || given != Values{0}) expect_values(site.form + " array", answer, given);
}

void test_queue(const Device& device, Program& program, const Site& site, const Values& properties) {
  cl_int status = CL_SUCCESS;
  const cl::CommandQueue queue(clCreateCommandQueueWithProperties(
      device.context()(), device.handle()(), properties.empty() ? nullptr : properties.data(), &status));
  expect_status(site, status, CL_SUCCESS);
  if (status != CL_SUCCESS) return;
  const Bits bits = properties.size() > 1 ? properties[1] : 0;
  expect_equal(site, queue.getInfo<CL_QUEUE_PROPERTIES>(), bits);
  if (device.claims().version >= 300) {
    expect_properties(site, clGetCommandQueueInfo, queue(), CL_QUEUE_PROPERTIES_ARRAY, properties);
  }

  const Array out(device, Type::u32, {10, 20});
  std::vector<cl::Event> first(1);
  cl::Event second;
  queue.enqueueNDRangeKernel(program.bind("count", out, cl_uint{100}), cl::NullRange, 2, cl::NullRange,
                             nullptr, first.data());
  queue.enqueueNDRangeKernel(program.bind("count", out, cl_uint{1000}), cl::NullRange, 2, cl::NullRange,
                             &first, &second);
  second.wait();
  expect_values(site.form + " launch", out, {1110, 1122});

  cl_ulong last = 0;
  for (cl_profiling_info name = CL_PROFILING_COMMAND_QUEUED; name <= CL_PROFILING_COMMAND_COMPLETE; ++name) {
    cl_ulong time = 0;
    expect_status(site.form + " profiling",
                  clGetEventProfilingInfo(second(), name, sizeof time, &time, nullptr),
                  (bits & CL_QUEUE_PROFILING_ENABLE) != 0 ? CL_SUCCESS : CL_PROFILING_INFO_NOT_AVAILABLE);
    if ((bits & CL_QUEUE_PROFILING_ENABLE) != 0)
      expect_at_least(site.form + " times", time, std::exchange(last, time));
  }
}

CLEXACT_CASE(Claims, queue_with_properties) {
  if (!has_version(device, 200)) return;
  Program program = counting_program(device);
  test_queue(device, program, "null", {});
  test_queue(device, program, "empty", {0});
  test_queue(device, program, "profiling", {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0});
  if ((query_number(device, CL_DEVICE_QUEUE_ON_HOST_PROPERTIES) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) !=
      0) {
    test_queue(device, program, "out_of_order",
               {CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0});
  }
}

bool has_samplers(const Device& device) {
  if (!has_version(device, 200)) return false;
  const bool has_images = query_number(device, CL_DEVICE_IMAGE_SUPPORT) != 0;
  if (!has_images) skip_test("the device has no images");
  return has_images;
}

cl::Sampler expect_sampler(const Device& device, const Site& site, const Values& properties,
                           const Values& answers) {
  report_progress("creating the sampler " + site.form);
  cl_int status = CL_SUCCESS;
  cl::Sampler sampler(clCreateSamplerWithProperties(
      device.context()(), properties.empty() ? nullptr : properties.data(), &status));
  expect_status(site, status, CL_SUCCESS);
  if (status != CL_SUCCESS) return sampler;
  report_progress("querying the sampler " + site.form);
  expect_values(site,
                {sampler.getInfo<CL_SAMPLER_NORMALIZED_COORDS>(),
                 sampler.getInfo<CL_SAMPLER_ADDRESSING_MODE>(), sampler.getInfo<CL_SAMPLER_FILTER_MODE>()},
                answers);
  if (device.claims().version >= 300) {
    expect_properties(site, clGetSamplerInfo, sampler(), CL_SAMPLER_PROPERTIES, properties);
  }
  return sampler;
}

const Values sampler_defaults = {CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST};

CLEXACT_CASE(Claims, sampler_with_null_properties) {
  if (has_samplers(device)) expect_sampler(device, "null", {}, sampler_defaults);
}

// Samples a row of four texels, 1 to 4, at the centres of texels -2, 1 and 5. Integer images allow only
// plain coordinates with clamping, and the nearest texel.
CLEXACT_CASE(Claims, sampler_with_properties) {
  if (!has_samplers(device)) return;
  expect_sampler(device, "empty", {0}, sampler_defaults);
  expect_sampler(device, "linear",
                 {CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_REPEAT, 0},
                 {CL_TRUE, CL_ADDRESS_REPEAT, CL_FILTER_LINEAR});

  Program program(device, {.files = {"claims/sample.cl"}});
  Bytes texels = to_bytes(Type::u32, {1, 2, 3, 4});
  const cl::Image2D image(device.context(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                          {CL_RGBA, CL_UNSIGNED_INT8}, 4, 1, 0, texels.data());
  const Array xs(device, Type::f32, {bits_of(-1.5F), bits_of(1.5F), bits_of(5.5F)});
  for (const Bits mode : {Bits{CL_ADDRESS_CLAMP}, Bits{CL_ADDRESS_CLAMP_TO_EDGE}}) {
    const Site site = mode == CL_ADDRESS_CLAMP ? "clamp" : "clamp_to_edge";
    const cl::Sampler sampler = expect_sampler(
        device, site, {CL_SAMPLER_NORMALIZED_COORDS, CL_FALSE, CL_SAMPLER_ADDRESSING_MODE, mode, 0},
        {CL_FALSE, mode, CL_FILTER_NEAREST});
    const Array out = Array::poisoned(device, Type::u32, 3);
    program.run("sample", {{3}}, image, sampler, xs, 0.5F, out);
    expect_values(site.form + " texels", out, mode == CL_ADDRESS_CLAMP ? Values{0, 2, 0} : Values{1, 2, 4});
  }
}

}  // namespace
}  // namespace clexact
