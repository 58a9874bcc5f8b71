// The API's "Event Objects": a command starts only when every event in its wait list is complete, whichever
// queue that event is from.

#include <thread>

#include "fixtures/features/fixture.h"
#include "fixtures/features/kernel_side.h"

namespace clexact {
namespace {

constexpr std::size_t size = 4099;
using Events = std::vector<cl::Event>;
using Command = std::function<void(const Events* waits, cl::Event* done)>;

// The write stands in another queue, and waits for the host. In the command's list its event is between two
// that are complete. Returns when the command has ended.
void run_after_write(const Device& device, const Site& site, const cl::Buffer& buffer, const Bytes& data,
                     const Command& command) {
  const cl::CommandQueue other(device.context(), device.handle());
  cl::UserEvent gate(device.context());
  const Events gates = {gate};
  Events waits(3);
  for (const std::size_t i : {0U, 2U}) {
    cl::UserEvent complete(device.context());
    complete.setStatus(CL_COMPLETE);
    waits[i] = complete;
  }
  cl::Event done;
  try {
    other.enqueueWriteBuffer(buffer, CL_FALSE, 0, size, data.data(), &gates, &waits[1]);
    command(&waits, &done);
    // This only gives a faulty driver its chance. Nothing is flushed yet, since a flush may block.
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    expect_that(site, done.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() > CL_COMPLETE,
                "a command waits for its events");
  } catch (const cl::Error&) {
    gate.setStatus(CL_COMPLETE);  // or the queues would never drain
    throw;
  }
  gate.setStatus(CL_COMPLETE);
  other.flush();
  done.wait();
  other.finish();
  expect_that(site, done.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() == CL_COMPLETE,
              "a command is complete after a wait for it");
}

void test_wait_lists(const Device& device) {
  if (!has_version(device, 110)) return;
  KernelSide kernel(device);
  Program program(device, {.files = {"transfer/copy.cl"}});
  const cl::CommandQueue& queue = device.queue();
  const cl::Buffer shared = kernel.buffer_of(poison_bytes(size));
  const cl::Buffer target = kernel.buffer_of(poison_bytes(size));
  Bytes data;
  const auto after_write = [&](const Site& site, const Command& command) {
    data = poison_bytes(size);
    run_after_write(device, site, shared, data, command);
  };

  // A driver may spend the first launch's time in compiling.
  program.run("copy_bytes", {{64}}, shared, target, cl_uint{size});
  after_write("kernel", [&](const Events* waits, cl::Event* done) {
    queue.enqueueNDRangeKernel(program.kernel("copy_bytes"), cl::NullRange, 64, cl::NullRange, waits, done);
  });
  kernel.expect("kernel", target, data);

  after_write("copy", [&](const Events* waits, cl::Event* done) {
    queue.enqueueCopyBuffer(shared, target, 0, 0, size, waits, done);
  });
  kernel.expect("copy", target, data);

  Bytes host = poison_bytes(size);
  after_write("read", [&](const Events* waits, cl::Event* done) {
    queue.enqueueReadBuffer(shared, CL_FALSE, 0, size, host.data(), waits, done);
  });
  expect_bytes("read", host, data);

  after_write("write", [&](const Events* waits, cl::Event* done) {
    queue.enqueueWriteBuffer(shared, CL_FALSE, 0, size, host.data(), waits, done);
  });
  kernel.expect("write", shared, host);

  unsigned char* mapped = nullptr;
  after_write("map", [&](const Events* waits, cl::Event* done) {
    mapped = static_cast<unsigned char*>(
        queue.enqueueMapBuffer(shared, CL_FALSE, CL_MAP_READ, 0, size, waits, done));
  });
  expect_bytes("map", {mapped, mapped + size}, data);
  queue.enqueueUnmapMemObject(shared, mapped);
  queue.finish();

  if (device.claims().version < 120) return;
  after_write("fill", [&](const Events* waits, cl::Event* done) {
    queue.enqueueFillBuffer(shared, cl_uchar{0x5a}, 0, size, waits, done);
  });
  kernel.expect("fill", shared, Bytes(size, 0x5a));
}

const Suite suite([](Cases& cases) {
  cases.push_back({"Transfer", "wait_lists", test_wait_lists, Tier::quick});
});

}  // namespace
}  // namespace clexact
