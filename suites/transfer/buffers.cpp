// Every bit pattern survives each way into and out of a buffer, and the bytes around it are left alone.
// A kernel stands at the other end of each way, so that the data really visits the device.

#include <algorithm>
#include <cstring>

#include "fixtures/features/fixture.h"
#include "fixtures/features/kernel_side.h"
#include "reference/formats.h"

namespace clexact {
namespace {

// Every 16-bit pattern, then awkward floats and doubles. Fewer in the smoke tier.
Bytes patterns() {
  Random random;
  const std::size_t count = is_smoke() ? 256 : 65536;
  Bytes bytes = to_bytes(Type::u16, tabulate(count, [](std::size_t i) { return i * 40503 & 0xffff; }));
  for (const Type type : {Type::f32, Type::f64}) {
    const Bytes more = to_bytes(type, random.awkward_values(type, count / 4));
    bytes.insert(bytes.end(), more.begin(), more.end());
  }
  return bytes;
}

struct Span {
  std::size_t offset;
  std::size_t size;
};

// The whole, and parts whose starts and sizes leave every remainder in a word.
std::vector<Span> spans_of(std::size_t size) {
  return {{0, size},     {1, size - 2}, {131, 1},  {size / 2 + 3, 509},
          {size - 7, 7}, {66, 259},     {128, 63}, {5, 12}};
}

Bytes overwritten(Bytes target, std::size_t offset, const unsigned char* source, std::size_t size) {
  std::memcpy(&target[offset], source, size);
  return target;
}

CLEXACT_CASE(Transfer, write_buffer) {
  KernelSide kernel(device);
  const Bytes data = patterns();
  for (const cl_bool blocking : {cl_bool{CL_TRUE}, cl_bool{CL_FALSE}}) {
    for (const Span span : spans_of(data.size())) {
      const Bytes before = poison_bytes(data.size());
      const cl::Buffer buffer = kernel.buffer_of(before);
      Bytes source = data;
      device.queue().enqueueWriteBuffer(buffer, blocking, span.offset, span.size, &source[span.offset]);
      // After a blocking write the host's memory is the host's again.
      if (blocking == CL_TRUE) std::ranges::fill(source, 0);
      kernel.expect(blocking == CL_TRUE ? "blocking" : "non_blocking", buffer,
                    overwritten(before, span.offset, &data[span.offset], span.size));
    }
  }
}

CLEXACT_CASE(Transfer, read_buffer) {
  const Bytes data = patterns();
  const cl::Buffer buffer = KernelSide(device).buffer_of(data);
  for (const cl_bool blocking : {cl_bool{CL_TRUE}, cl_bool{CL_FALSE}}) {
    for (const Span span : spans_of(data.size())) {
      Bytes host = poison_bytes(data.size() + 64);
      const Bytes expected = overwritten(host, 33, &data[span.offset], span.size);
      cl::Event done;
      device.queue().enqueueReadBuffer(buffer, blocking, span.offset, span.size, &host[33], nullptr, &done);
      if (blocking == CL_FALSE) done.wait();
      expect_bytes(blocking == CL_TRUE ? "blocking" : "non_blocking", host, expected);
    }
  }
}

void test_map(const Device& device, cl_map_flags access) {
  KernelSide kernel(device);
  const Bytes data = patterns();
  for (const cl_mem_flags flags : std::array<cl_mem_flags, 2>{CL_MEM_READ_WRITE, CL_MEM_ALLOC_HOST_PTR}) {
    const Site site = flags == CL_MEM_READ_WRITE ? "device_memory" : "host_memory";
    for (const Span span : spans_of(data.size())) {
      Bytes expected = access == CL_MAP_READ ? data : poison_bytes(data.size());
      const cl::Buffer buffer = kernel.buffer_of(expected, flags);
      auto* mapped = static_cast<unsigned char*>(
          device.queue().enqueueMapBuffer(buffer, CL_TRUE, access, span.offset, span.size));
      if (access != CL_MAP_WRITE_INVALIDATE_REGION) {
        expect_bytes(site, Bytes(mapped, mapped + span.size), slice(expected, span.offset, span.size));
      }
      if (access != CL_MAP_READ) {
        std::memcpy(mapped, &data[span.offset], span.size);
        expected = overwritten(expected, span.offset, mapped, span.size);
      }
      device.queue().enqueueUnmapMemObject(buffer, mapped);
      kernel.expect(site, buffer, expected);
    }
  }
}

CLEXACT_CASE(Transfer, map_read) {
  test_map(device, CL_MAP_READ);
}

CLEXACT_CASE(Transfer, map_write) {
  test_map(device, CL_MAP_WRITE);
}

CLEXACT_CASE(Transfer, map_write_invalidate) {
  if (has_version(device, 120)) test_map(device, CL_MAP_WRITE_INVALIDATE_REGION);
}

CLEXACT_CASE(Transfer, copy_buffer) {
  KernelSide kernel(device);
  const Bytes data = patterns();
  const cl::Buffer source = kernel.buffer_of(data);
  for (const Span span : spans_of(data.size())) {
    const Bytes before = poison_bytes(data.size() + 64);
    const cl::Buffer target = kernel.buffer_of(before);
    device.queue().enqueueCopyBuffer(source, target, span.offset, 29, span.size);
    kernel.expect("between_buffers", target, overwritten(before, 29, &data[span.offset], span.size));
  }
  const std::size_t half = data.size() / 2;
  device.queue().enqueueCopyBuffer(source, source, 1, half, half - 1);
  kernel.expect("within_buffer", source, overwritten(data, half, &data[1], half - 1));
}

CLEXACT_CASE(Transfer, fill_buffer) {
  if (!has_version(device, 120)) return;
  KernelSide kernel(device);
  Random random;
  for (std::size_t size = 1; size <= 128; size *= 2) {
    // A signalling NaN leads, in case the driver fills through a floating type.
    const Type type = size == 2 ? Type::f16 : (size == 4 ? Type::f32 : Type::f64);
    Values values = random.values(type, 16);
    values[0] = FloatFormat(type).infinity | 0x55;
    const Bytes pattern = slice(to_bytes(type, values), 0, size);
    for (const auto [first, count] : {Span{3, 37}, Span{1, 1}, Span{2, 1027}, Span{64, 256}}) {
      Bytes expected = poison_bytes(size * (first + count + 4));
      const cl::Buffer buffer = kernel.buffer_of(expected);
      Bytes lent = pattern;
      check_call(clEnqueueFillBuffer(device.queue()(), buffer(), lent.data(), size, first * size,
                                     count * size, 0, nullptr, nullptr),
                 "clEnqueueFillBuffer");
      std::ranges::fill(lent, 0);  // the call has copied it
      for (std::size_t i = first * size; i < (first + count) * size; ++i) expected[i] = pattern[i % size];
      kernel.expect(fmt::format("pattern_of_{}", size), buffer, expected);
    }
  }
}

CLEXACT_CASE(Transfer, sub_buffer) {
  KernelSide kernel(device);
  const Bytes data = patterns();
  const std::size_t alignment = device.handle().getInfo<CL_DEVICE_MEM_BASE_ADDR_ALIGN>() / 8;
  const cl_buffer_region region = {3 * alignment, data.size()};
  const Bytes before = poison_bytes(region.origin + region.size + 77);
  cl::Buffer parent = kernel.buffer_of(before);
  const cl::Buffer part = parent.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region);
  kernel.expect("kernel_reads", part, slice(before, region.origin, region.size));

  kernel.write(part, data);
  kernel.expect("kernel_writes", parent, overwritten(before, region.origin, data.data(), data.size()));

  Bytes host(data.size() - 5);
  device.queue().enqueueReadBuffer(part, CL_TRUE, 5, host.size(), host.data());
  expect_bytes("host_reads", host, slice(data, 5, host.size()));

  device.queue().enqueueWriteBuffer(part, CL_TRUE, 0, host.size(), host.data());
  const Bytes shifted = overwritten(data, 0, host.data(), host.size());
  Bytes whole = overwritten(before, region.origin, shifted.data(), shifted.size());
  kernel.expect("host_writes", parent, whole);

  auto* mapped =
      static_cast<unsigned char*>(device.queue().enqueueMapBuffer(part, CL_TRUE, CL_MAP_READ, 9, 300));
  expect_bytes("map", {mapped, mapped + 300}, slice(shifted, 9, 300));
  device.queue().enqueueUnmapMemObject(part, mapped);

  const cl::Buffer other = kernel.buffer_of(poison_bytes(300));
  device.queue().enqueueCopyBuffer(part, other, 11, 0, 300);
  device.queue().enqueueCopyBuffer(other, part, 0, 401, 300);
  whole = overwritten(whole, region.origin + 401, &shifted[11], 300);
  kernel.expect("copy", parent, whole);

  if (device.claims().version < 120) return;
  device.queue().enqueueFillBuffer(part, cl_uchar{0x5a}, 13, 100);
  std::fill_n(&whole[region.origin + 13], 100, 0x5a);
  kernel.expect("fill", parent, whole);
}

CLEXACT_CASE(Transfer, copy_host_pointer) {
  KernelSide kernel(device);
  const Bytes data = patterns();
  for (const cl_mem_flags flags : std::array<cl_mem_flags, 2>{CL_MEM_READ_ONLY, CL_MEM_ALLOC_HOST_PTR}) {
    Bytes lent = data;
    const cl::Buffer buffer(device.context(), flags | CL_MEM_COPY_HOST_PTR, data.size() - 1, &lent[1]);
    std::ranges::fill(lent, 0);
    kernel.expect(flags == CL_MEM_READ_ONLY ? "device_memory" : "host_memory", buffer,
                  slice(data, 1, data.size() - 1));
  }
}

// The kernel uses bytes, so it needs no alignment from the pointer.
CLEXACT_CASE(Transfer, use_host_pointer) {
  KernelSide kernel(device);
  const Bytes data = patterns();
  constexpr std::size_t page = 4096;
  for (const std::size_t misalignment : {0U, 1U, 68U}) {
    const Site site = misalignment == 0 ? "aligned" : "unaligned";
    Bytes host = poison_bytes(data.size() + 3 * page);
    const std::size_t start = 2 * page - reinterpret_cast<std::uintptr_t>(host.data()) % page + misalignment;
    const Bytes before = host;
    const cl::Buffer buffer(device.context(), CL_MEM_USE_HOST_PTR, data.size(), &host[start]);
    kernel.expect(site, buffer, slice(before, start, data.size()));

    kernel.write(buffer, data);
    void* mapped = device.queue().enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ, 0, data.size());
    expect_that(site, mapped == &host[start], "mapping gives the host's own pointer");
    expect_bytes(site, host, overwritten(before, start, data.data(), data.size()));
    device.queue().enqueueUnmapMemObject(buffer, mapped);

    const Bytes part = poison_bytes(301);
    mapped = device.queue().enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_WRITE, 77, part.size());
    expect_that(site, mapped == &host[start + 77], "mapping a part gives the host's own pointer");
    std::memcpy(mapped, part.data(), part.size());
    device.queue().enqueueUnmapMemObject(buffer, mapped);
    kernel.expect(site, buffer, overwritten(data, 77, part.data(), part.size()));
  }
}

CLEXACT_CASE(Transfer, migrate) {
  if (!has_version(device, 120)) return;
  KernelSide kernel(device);
  const Bytes data = patterns();
  const cl::Buffer buffer = kernel.buffer_of(data);
  device.queue().enqueueMigrateMemObjects({buffer}, CL_MIGRATE_MEM_OBJECT_HOST);
  kernel.expect("to_host", buffer, data);
  device.queue().enqueueMigrateMemObjects({buffer}, 0);
  kernel.expect("to_device", buffer, data);
}

// One side of a rectangular transfer. A pitch of 0 means packed.
struct Layout {
  Triple origin;
  std::size_t row_pitch;
  std::size_t slice_pitch;

  std::size_t at(const Triple& region, std::size_t x, std::size_t y, std::size_t z) const {
    const std::size_t row = row_pitch != 0 ? row_pitch : region[0];
    const std::size_t plane = slice_pitch != 0 ? slice_pitch : row * region[1];
    return (origin[2] + z) * plane + (origin[1] + y) * row + origin[0] + x;
  }
};

struct Rectangle {
  Triple region;
  Layout from;
  Layout to;

  Bytes moved(const Bytes& source, Bytes target) const {
    for (std::size_t z = 0; z < region[2]; ++z) {
      for (std::size_t y = 0; y < region[1]; ++y) {
        std::memcpy(&target[to.at(region, 0, y, z)], &source[from.at(region, 0, y, z)], region[0]);
      }
    }
    return target;
  }
};

// The last one spans all but the ends of the data.
std::vector<Rectangle> rectangles(std::size_t size) {
  return {{{13, 5, 3}, {{3, 2, 1}, 19, 152}, {{1, 1, 2}, 23, 161}},
          {{7, 3, 2}, {{0, 0, 0}, 0, 0}, {{5, 4, 1}, 16, 128}},
          {{1, 9, 1}, {{30, 1, 0}, 31, 0}, {{0, 0, 3}, 0, 0}},
          {{64, size / 64 - 1, 1}, {{0, 1, 0}, 0, 0}, {{0, 0, 0}, 64, 0}}};
}

CLEXACT_CASE(Transfer, write_buffer_rect) {
  KernelSide kernel(device);
  const Bytes data = patterns();
  for (const Rectangle& r : rectangles(data.size())) {
    const Bytes before = poison_bytes(data.size());
    const cl::Buffer buffer = kernel.buffer_of(before);
    device.queue().enqueueWriteBufferRect(buffer, CL_TRUE, r.to.origin, r.from.origin, r.region,
                                          r.to.row_pitch, r.to.slice_pitch, r.from.row_pitch,
                                          r.from.slice_pitch, data.data());
    kernel.expect("rectangle", buffer, r.moved(data, before));
  }
}

CLEXACT_CASE(Transfer, read_buffer_rect) {
  const Bytes data = patterns();
  const cl::Buffer buffer = KernelSide(device).buffer_of(data);
  for (const Rectangle& r : rectangles(data.size())) {
    Bytes host = poison_bytes(data.size());
    const Bytes expected = r.moved(data, host);
    device.queue().enqueueReadBufferRect(buffer, CL_TRUE, r.from.origin, r.to.origin, r.region,
                                         r.from.row_pitch, r.from.slice_pitch, r.to.row_pitch,
                                         r.to.slice_pitch, host.data());
    expect_bytes("rectangle", host, expected);
  }
}

CLEXACT_CASE(Transfer, copy_buffer_rect) {
  KernelSide kernel(device);
  const Bytes data = patterns();
  const cl::Buffer source = kernel.buffer_of(data);
  for (const Rectangle& r : rectangles(data.size())) {
    const Bytes before = poison_bytes(data.size());
    const cl::Buffer target = kernel.buffer_of(before);
    device.queue().enqueueCopyBufferRect(source, target, r.from.origin, r.to.origin, r.region,
                                         r.from.row_pitch, r.from.slice_pitch, r.to.row_pitch,
                                         r.to.slice_pitch);
    kernel.expect("rectangle", target, r.moved(data, before));
  }
}

}  // namespace
}  // namespace clexact
