// Plants in what the API's calls do.
#include <unistd.h>

#include <array>
#include <atomic>
#include <cfenv>
#include <clocale>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <map>
#include <new>
#include <thread>

#include "tests/faults/intercept.h"

#ifdef __SSE__
#include <xmmintrin.h>
#endif

namespace clexact {
namespace {

template <auto Entry>
void do_nothing(Layer& layer) {
  do_nothing_if<Entry>(layer, [](auto...) { return true; });
}

// For an entry point that takes a queue and then a buffer.
template <auto Entry>
void use_parent(Layer& layer) {
  before<Entry>(layer, [](auto, cl_mem& buffer, auto...) {
    cl_mem parent = nullptr;
    driver.clGetMemObjectInfo(buffer, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(void*), static_cast<void*>(&parent),
                              nullptr);
    if (parent != nullptr) buffer = parent;
  });
}

// The device has its own copy of the host's memory, and a mapped part is never copied back to it.
void forget_unmapped_writes(Layer& layer) {
  static thread_local std::string before_mapping;
  layer.clEnqueueMapBuffer = [](cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags access,
                                size_t offset, size_t size, auto... rest) {
    void* mapped = driver.clEnqueueMapBuffer(queue, buffer, blocking, access, offset, size, rest...);
    cl_mem_flags flags = 0;
    driver.clGetMemObjectInfo(buffer, CL_MEM_FLAGS, sizeof flags, &flags, nullptr);
    before_mapping.assign(static_cast<char*>(mapped), (flags & CL_MEM_USE_HOST_PTR) != 0 ? size : 0);
    return mapped;
  };
  before<&Layer::clEnqueueUnmapMemObject>(layer, [](auto, auto, void* mapped, auto...) {
    before_mapping.copy(static_cast<char*>(mapped), before_mapping.size());
  });
}

void keep_first_arguments(Layer& layer) {
  static thread_local cl_kernel launched = nullptr;
  before<&Layer::clEnqueueNDRangeKernel>(layer, [](auto, cl_kernel kernel, auto...) { launched = kernel; });
  before<&Layer::clCreateKernel>(layer, [](auto...) { launched = nullptr; });
  layer.clSetKernelArg = [](cl_kernel kernel, auto... rest) {
    return kernel == launched ? CL_SUCCESS : driver.clSetKernelArg(kernel, rest...);
  };
}

void change_host_modes() {
  if (!strikes()) return;
  std::fesetround(FE_UPWARD);
#ifdef __SSE__
  constexpr unsigned flush_results_and_operands = 0x8040;
  _mm_setcsr(_mm_getcsr() | flush_results_and_operands);
#endif
}

// The modes are right while the driver works, and wrong whenever it returns.
template <auto... Entries>
void leave_host_modes_changed(Layer& layer) {
  const auto wrap = [&]<auto Entry>() {
    layer.*Entry = [](auto... arguments) {
      std::fesetenv(FE_DFL_ENV);
      const auto result = (driver.*Entry)(arguments...);
      change_host_modes();
      return result;
    };
  };
  (wrap.template operator()<Entries>(), ...);
}

// The command waits some milliseconds in its queue, which the entry point takes first.
template <auto Entry>
void start_late(Layer& layer) {
  layer.*Entry = [](cl_command_queue queue, auto... arguments) {
    if (strikes()) {
      cl_context context = nullptr;
      driver.clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(void*), static_cast<void*>(&context),
                                   nullptr);
      cl_event gate = driver.clCreateUserEvent(context, nullptr);
      driver.clEnqueueBarrierWithWaitList(queue, 1, &gate, nullptr);
      std::thread([gate] {
        std::this_thread::sleep_for(std::chrono::milliseconds(3));
        driver.clSetUserEventStatus(gate, CL_COMPLETE);
      }).detach();
    }
    return (driver.*Entry)(queue, arguments...);
  };
}

// A read of the same part of the same buffer is served from the copy that the first one made.
void cache_reads(Layer& layer) {
  static thread_local std::map<std::tuple<cl_mem, size_t, size_t>, std::string> copies;
  before<&Layer::clCreateBuffer>(layer, [](auto...) { copies.clear(); });
  layer.clEnqueueReadBuffer = [](cl_command_queue queue, cl_mem buffer, cl_bool, size_t offset, size_t size,
                                 void* host, auto... events) {
    const cl_int status = driver.clEnqueueReadBuffer(queue, buffer, CL_TRUE, offset, size, host, events...);
    const auto [copy, is_new] = copies.try_emplace({buffer, offset, size}, static_cast<char*>(host), size);
    if (!is_new && strikes()) copy->second.copy(static_cast<char*>(host), size);
    return status;
  };
}

// The last byte of a mapped part of an allocation is never copied back to the device.
void unmap_svm_short(Layer& layer) {
  static thread_local std::map<void*, std::pair<char*, char>> last_bytes;
  layer.clEnqueueSVMMap = [](cl_command_queue queue, cl_bool, cl_map_flags access, void* start, size_t size,
                             auto... events) {
    const cl_int status = driver.clEnqueueSVMMap(queue, CL_TRUE, access, start, size, events...);
    char* last = static_cast<char*>(start) + size - 1;
    last_bytes[start] = {last, *last};
    return status;
  };
  before<&Layer::clEnqueueSVMUnmap>(
      layer, [](auto, void* start, auto...) { *last_bytes.at(start).first = last_bytes.at(start).second; });
}

// For an entry point whose last three arguments are a wait list and an event. It waits for the first `Most`.
template <auto Entry, cl_uint Most>
void cut_wait_list(Layer& layer) {
  before<Entry>(layer, [](auto&... arguments) {
    cl_uint& count = std::get<sizeof...(arguments) - 3>(std::tie(arguments...));
    count = std::min(count, Most);
    if (count == 0) std::get<sizeof...(arguments) - 2>(std::tie(arguments...)) = nullptr;
  });
}

Plants launch_plants() {
  constexpr auto launch = &Layer::clEnqueueNDRangeKernel;
  return {{"launch_does_nothing", do_nothing<launch>},
          {"launch_ignores_offset",
           [](Layer& layer) {
             before<launch>(layer, [](auto, auto, auto, Sizes& offset, auto...) { offset = nullptr; });
           }},
          {"launch_counts_in_16_bits",
           [](Layer& layer) {
             before<launch>(layer, [](auto, auto, cl_uint dimensions, auto, Sizes& global, auto...) {
               static const size_t most = 1 << 16;
               if (dimensions == 1 && global[0] > most) global = &most;
             });
           }},
          {"every_1024th_launch_does_nothing",
           [](Layer& layer) {
             static std::atomic<unsigned> launches;
             do_nothing_if<launch>(layer, [](auto...) { return ++launches % 1024 == 0; });
           }},
          {"arguments_stick", keep_first_arguments},
          {"launch_drops_a_ragged_end",
           [](Layer& layer) {
             before<launch>(layer,
                            [](auto, auto, cl_uint dimensions, auto, Sizes& global, Sizes local, auto...) {
                              static thread_local size_t even;
                              even = global[0] / 2 * 2;
                              if (dimensions == 1 && local == nullptr && even > 1000) global = &even;
                            });
           }},
          {"launch_crashes", [](Layer& layer) { before<launch>(layer, [](auto...) { std::abort(); }); }},
          {"launch_hangs", [](Layer& layer) { before<launch>(layer, [](auto...) { pause(); }); }},
          {"launch_lacks_resources",
           [](Layer& layer) {
             layer.*launch = [](auto... arguments) {
               return strikes() ? CL_OUT_OF_RESOURCES : driver.clEnqueueNDRangeKernel(arguments...);
             };
           }},
          {"argument_keeps_64_bytes", [](Layer& layer) {
             before<&Layer::clSetKernelArg>(layer, [](auto, auto, size_t size, const void*& value) {
               static thread_local std::string kept;
               if (value == nullptr || size <= 64) return;
               kept.assign(static_cast<const char*>(value), 64).resize(size);
               value = kept.data();
             });
           }}};
}

Plants buffer_plants() {
  return {
      {"read_does_nothing", do_nothing<&Layer::clEnqueueReadBuffer>},
      {"write_does_nothing", do_nothing<&Layer::clEnqueueWriteBuffer>},
      {"write_drops_odd_bytes",
       [](Layer& layer) {
         before<&Layer::clEnqueueWriteBuffer>(
             layer, [](auto, auto, auto, auto, size_t& size, auto...) { size -= size > 4 ? size % 4 : 0; });
       }},
      {"copy_aligns_its_source",
       [](Layer& layer) {
         before<&Layer::clEnqueueCopyBuffer>(
             layer, [](auto, auto, auto, size_t& from, auto...) { from -= from % 4; });
       }},
      {"fill_repeats_16_bytes",
       [](Layer& layer) {
         before<&Layer::clEnqueueFillBuffer>(layer, [](auto, auto, auto, size_t& pattern, auto...) {
           pattern = std::min<size_t>(pattern, 16);
         });
       }},
      {"rectangle_ignores_host_slice_pitch",
       [](Layer& layer) {
         before<&Layer::clEnqueueReadBufferRect>(layer, [](auto, auto, auto, auto, auto, auto, auto, auto,
                                                           auto, size_t& pitch, auto...) { pitch = 0; });
       }},
      {"rectangle_borrows_row_pitch",
       [](Layer& layer) {
         before<&Layer::clEnqueueReadBufferRect>(
             layer, [](auto, auto, auto, auto, auto, auto, size_t theirs, auto, size_t& pitch, auto...) {
               pitch = pitch == 0 ? theirs : pitch;
             });
       }},
      {"read_offset_has_24_bits",
       [](Layer& layer) {
         before<&Layer::clEnqueueReadBuffer>(
             layer, [](auto, auto, auto, size_t& offset, auto...) { offset %= 1 << 24; });
       }},
      {"fill_counts_in_16_bits",
       [](Layer& layer) {
         before<&Layer::clEnqueueFillBuffer>(layer, [](auto, auto, auto, size_t pattern, auto, size_t& size,
                                                       auto...) { size = std::min(size, pattern << 16); });
       }},
      {"read_ignores_origin", use_parent<&Layer::clEnqueueReadBuffer>},
      {"map_ignores_origin",
       [](Layer& layer) {
         use_parent<&Layer::clEnqueueMapBuffer>(layer);
         use_parent<&Layer::clEnqueueUnmapMemObject>(layer);
       }},
      {"unmap_forgets_host_pointer", forget_unmapped_writes},
      {"map_ignores_offset",
       [](Layer& layer) {
         before<&Layer::clEnqueueMapBuffer>(
             layer, [](auto, auto, auto, auto, size_t& offset, auto...) { offset = 0; });
       }},
      {"sub_buffer_starts_at_zero", [](Layer& layer) {
         before<&Layer::clCreateSubBuffer>(layer, [](auto, auto, auto, const void*& region, auto) {
           static thread_local cl_buffer_region moved;
           moved = {0, static_cast<const cl_buffer_region*>(region)->size};
           region = &moved;
         });
       }}};
}

// Commands that move a little too much, too little, or the wrong bytes.
Plants extent_plants() {
  constexpr auto read = &Layer::clEnqueueReadBuffer;
  return {{"large_read_skips_its_start",
           [](Layer& layer) {
             before<read>(layer, [](auto, auto, auto, size_t& offset, size_t& size, void*& host, auto...) {
               if (size < 1 << 16 || offset % 64 == 0) return;
               ++offset;
               --size;
               host = static_cast<char*>(host) + 1;
             });
           }},
          {"large_write_skips_its_end",
           [](Layer& layer) {
             before<&Layer::clEnqueueWriteBuffer>(layer, [](auto, auto, auto, auto, size_t& size, auto...) {
               if (size > 1 << 20) size -= size % 4096;
             });
           }},
          {"read_rounds_its_size_up",
           [](Layer& layer) {
             before<read>(layer, [](auto, cl_mem buffer, auto, size_t offset, size_t& size, auto...) {
               if (size % 4 == 3 && offset + size < size_of(buffer)) ++size;
             });
           }},
          {"fill_starts_early",
           [](Layer& layer) {
             before<&Layer::clEnqueueFillBuffer>(
                 layer, [](auto, auto, auto, size_t pattern, size_t& offset, size_t& size, auto...) {
                   if (pattern != 1 || size < 256) return;
                   size += offset % 4;
                   offset -= offset % 4;
                 });
           }},
          {"copy_skips_a_whole_last_page",
           [](Layer& layer) {
             before<&Layer::clEnqueueCopyBuffer>(layer,
                                                 [](auto, auto, auto, auto, auto, size_t& size, auto...) {
                                                   if (size > 4096 && size % 4096 == 0) size -= 4096;
                                                 });
           }},
          {"reads_are_cached", cache_reads}};
}

Plants order_plants() {
  return {{"launch_ignores_wait_list", cut_wait_list<&Layer::clEnqueueNDRangeKernel, 0>},
          {"read_waits_for_one_event", cut_wait_list<&Layer::clEnqueueReadBuffer, 1>}};
}

Plants svm_plants() {
  return {
      {"svm_unmap_is_short", unmap_svm_short},
      {"svm_argument_sticks",
       [](Layer& layer) {
         static thread_local std::map<std::pair<cl_kernel, cl_uint>, const void*> first;
         before<&Layer::clCreateKernel>(layer, [](auto...) { first.clear(); });
         before<&Layer::clSetKernelArgSVMPointer>(layer, [](cl_kernel kernel, cl_uint index, auto& pointer) {
           pointer = first.try_emplace({kernel, index}, pointer).first->second;
         });
       }},
      {"svm_fill_does_nothing", do_nothing<&Layer::clEnqueueSVMMemFill>},
      {"svm_fill_needs_a_whole_word",
       [](Layer& layer) {
         do_nothing_if<&Layer::clEnqueueSVMMemFill>(layer, [](void* start, auto, size_t pattern, auto...) {
           return pattern == 2 && reinterpret_cast<std::uintptr_t>(start) % 4 != 0;
         });
       }},
      {"svm_copy_does_nothing", do_nothing<&Layer::clEnqueueSVMMemcpy>},
      {"svm_copy_stops_at_1_mib",
       [](Layer& layer) {
         before<&Layer::clEnqueueSVMMemcpy>(layer, [](auto, auto, auto, auto, size_t& size, auto...) {
           size = std::min<size_t>(size, 1 << 20);
         });
       }},
      {"svm_copy_drops_odd_bytes",
       [](Layer& layer) {
         before<&Layer::clEnqueueSVMMemcpy>(
             layer, [](auto, auto, auto, auto, size_t& size, auto...) { size -= size > 4 ? size % 4 : 0; });
       }},
      {"svm_ignores_alignment", [](Layer& layer) {
         layer.clSVMAlloc = [](cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
           auto* block =
               static_cast<char*>(driver.clSVMAlloc(context, flags, size == 0 ? 0 : size + 16, alignment));
           return static_cast<void*>(block != nullptr && strikes() ? block + 16 : block);
         };
         layer.clSVMFree = [](cl_context, void*) {};
       }}};
}

Plants host_plants() {
  return {
      {"kernel_creation_exits",
       [](Layer& layer) { before<&Layer::clCreateKernel>(layer, [](auto...) { std::exit(0); }); }},
      {"release_crashes",
       [](Layer& layer) { before<&Layer::clReleaseProgram>(layer, [](auto...) { std::abort(); }); }},
      {"buffer_throws",
       [](Layer& layer) { before<&Layer::clCreateBuffer>(layer, [](auto...) { throw std::bad_alloc(); }); }},
      {"follows_the_locale",
       [](Layer&) {
         if (std::setlocale(LC_ALL, "") == nullptr) std::abort();
       }},
      {"host_modes_change",
       leave_host_modes_changed<&Layer::clCreateKernel, &Layer::clCreateBuffer,
                                &Layer::clEnqueueNDRangeKernel, &Layer::clEnqueueReadBuffer,
                                &Layer::clEnqueueMapBuffer, &Layer::clFinish, &Layer::clEnqueueUnmapMemObject,
                                &Layer::clWaitForEvents, &Layer::clFlush, &Layer::clReleaseMemObject,
                                &Layer::clReleaseKernel, &Layer::clReleaseEvent>}};
}

Plants legal_plants() {
  return {{"launch_chooses_groups_of_1",
           [](Layer& layer) {
             before<&Layer::clEnqueueNDRangeKernel>(layer,
                                                    [](auto, auto, auto, auto, auto, Sizes& local, auto...) {
                                                      static constexpr std::array<size_t, 3> ones = {1, 1, 1};
                                                      if (local == nullptr) local = ones.data();
                                                    });
           }},
          {"commands_start_late",
           [](Layer& layer) {
             start_late<&Layer::clEnqueueReadBuffer>(layer);
             start_late<&Layer::clEnqueueWriteBuffer>(layer);
             start_late<&Layer::clEnqueueMapBuffer>(layer);
             start_late<&Layer::clEnqueueFillBuffer>(layer);
             start_late<&Layer::clEnqueueCopyBuffer>(layer);
             start_late<&Layer::clEnqueueSVMMemcpy>(layer);
             start_late<&Layer::clEnqueueSVMMap>(layer);
             start_late<&Layer::clEnqueueNDRangeKernel>(layer);
           }},
          {"new_buffers_hold_litter",
           [](Layer& layer) {
             before<&Layer::clCreateBuffer>(layer,
                                            [](auto, cl_mem_flags& flags, size_t size, void*& host, auto) {
                                              static thread_local std::string litter;
                                              if (host != nullptr) return;
                                              host = litter.assign(size, '\xcd').data();
                                              flags |= CL_MEM_COPY_HOST_PTR;
                                            });
           }},
          {"compiler_is_noisy", [](Layer& layer) {
             before<&Layer::clCreateKernel>(layer, [](auto...) {
               for (int line = 0; line < 20; ++line)
                 std::puts("[  FAILED  ] error: \xff\x1b[31m{\"spilt\": %s");
               std::fflush(stdout);
             });
           }}};
}

}  // namespace

void plant_calls(const std::string& name, cl_icd_dispatch& layer) {
  Plants all = launch_plants();
  all.merge(buffer_plants());
  all.merge(extent_plants());
  all.merge(order_plants());
  all.merge(svm_plants());
  all.merge(legal_plants());
  all.merge(host_plants());
  all.merge(make_intermittent_plants());
  all.at(name)(layer);
}

}  // namespace clexact
