// The API's "Shared Virtual Memory". A kernel stands at the other end of each operation, so that the data
// really visits the device. Allocations are small, since oversubscribing can hang a card.

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstring>
#include <thread>

#include "fixtures/features/fixture.h"
#include "fixtures/features/kernel_side.h"
#include "fixtures/repro/recording.h"

namespace clexact {
namespace {

struct Kind {
  std::string name;
  std::vector<Feature> features;
  cl_svm_mem_flags flags;  // 0 for the host's own allocator

  bool is_allocated_by_driver() const { return flags != 0; }
  bool needs_map() const { return flags == CL_MEM_READ_WRITE; }
};

const Kind coarse = {"coarse", {Feature::svm}, CL_MEM_READ_WRITE};
const Kind fine_buffer = {
    "fine_buffer", {Feature::svm_fine_buffer}, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER};
const Kind fine_system = {"fine_system", {Feature::svm_fine_system}, 0};
const Kind atomics = {
    "atomics", {Feature::svm_atomics, Feature::svm_fine_buffer}, fine_buffer.flags | CL_MEM_SVM_ATOMICS};
const std::array kinds = {&coarse, &fine_buffer, &fine_system, &atomics};

constexpr std::size_t block_size = 3 * 4096 + 128;
constexpr std::size_t largest_pattern = 128;

class Block {
 public:
  Block(const Device& device, const Kind& kind, std::size_t size = block_size, cl_uint alignment = 0)
      : device_(device), kind_(kind), size_(size) {
    data_ = kind.is_allocated_by_driver() ? clSVMAlloc(device.context()(), kind.flags, size, alignment)
                                          : operator new(size, std::align_val_t{largest_pattern});
    if (data_ == nullptr) throw cl::Error(CL_MEM_OBJECT_ALLOCATION_FAILURE, "clSVMAlloc, by returning NULL,");
    if (!kind.is_allocated_by_driver()) note_shared_memory(data_, size);
  }
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  ~Block() {
    clFinish(device_.queue()());
    if (!kind_.is_allocated_by_driver()) {
      note_shared_memory(data_, 0);
      operator delete(data_, std::align_val_t{largest_pattern});
    } else if (data_ != nullptr) {
      clSVMFree(device_.context()(), data_);
    }
  }

  template <class Element = unsigned char>
  Element* data() const {
    return static_cast<Element*>(data_);
  }
  void* release() { return std::exchange(data_, nullptr); }

  // Lets the host work on all of it, with no more ceremony than this kind needs.
  void on_host(const std::function<void()>& work) const {
    if (kind_.needs_map()) device_.queue().enqueueMapSVM(data(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, size_);
    work();
    if (kind_.needs_map()) device_.queue().enqueueUnmapSVM(data());
  }

 private:
  const Device& device_;
  const Kind& kind_;
  std::size_t size_;
  void* data_;
};

void test_allocation(const Device& device, const Kind& kind) {
  const cl_uint largest = device.claims().has_type(Type::i64) ? 128 : 64;
  for (const cl_uint alignment : {0U, 1U, 4U, 32U, largest}) {
    const Block first(device, kind, 5, alignment);
    const Block second(device, kind, 5, alignment);
    for (const Block* block : {&first, &second}) {
      const auto address = reinterpret_cast<std::uintptr_t>(block->data());
      expect_equal("alignment", address % (alignment == 0 ? largest : alignment), 0);
    }
  }
  const auto refused = [&](const char* what, cl_svm_mem_flags flags, std::size_t size, cl_uint alignment) {
    void* pointer = clSVMAlloc(device.context()(), flags, size, alignment);
    expect_that(what, pointer == nullptr, "clSVMAlloc gives NULL");
    if (pointer != nullptr) clSVMFree(device.context()(), pointer);
  };
  refused("empty", kind.flags, 0, 0);
  refused("odd_alignment", kind.flags, 96, 3);
  refused("exclusive_flags", kind.flags | CL_MEM_READ_ONLY, 64, 0);
  if (&kind != &coarse) return;
  refused("coarse_atomics", CL_MEM_READ_WRITE | CL_MEM_SVM_ATOMICS, 64, 0);
  if (!reports(device, Feature::svm_fine_buffer)) refused("absent_fine_buffer", fine_buffer.flags, 64, 0);
  if (!reports(device, Feature::svm_atomics)) refused("absent_atomics", atomics.flags, 64, 0);
}

// Kernel arguments may point into the middle of an allocation.
void test_kernel(const Device& device, const Kind& kind) {
  KernelSide kernel(device);
  const Block block(device, kind);
  Bytes expected = poison_bytes(block_size);
  block.on_host([&] { std::ranges::copy(expected, block.data()); });
  kernel.expect("host_to_kernel", SvmPointer{block.data()}, expected);
  kernel.expect("interior", SvmPointer{block.data() + 4099}, slice(expected, 4099, 501));

  const Bytes part = poison_bytes(4200);
  kernel.write(SvmPointer{block.data() + 77}, part);
  std::ranges::copy(part, &expected[77]);
  block.on_host([&] { expect_bytes("kernel_to_host", {block.data(), block.data() + block_size}, expected); });
}

// A launch has the pointers that were set last before it was enqueued.
void test_arguments(const Device& device, const Kind& kind) {
  constexpr cl_uint size = 1001;
  Program program(device, {.files = {"transfer/copy.cl"}});
  const std::array<Block, 2> blocks = {{{device, kind}, {device, kind}}};
  std::array expected = {poison_bytes(block_size), poison_bytes(block_size)};
  for (std::size_t i = 0; i < 2; ++i)
    blocks[i].on_host([&] { std::ranges::copy(expected[i], blocks[i].data()); });
  for (std::size_t launch = 0; launch < 4; ++launch) {
    const std::size_t from = launch % 2;
    const std::size_t at = launch * size;
    program.start(program.bind("copy_bytes", SvmPointer{blocks[from].data() + at},
                               SvmPointer{blocks[1 - from].data() + at + size}, size),
                  {{64}});
    std::copy_n(&expected[from][at], size, &expected[1 - from][at + size]);
  }
  device.queue().finish();
  for (std::size_t i = 0; i < 2; ++i) {
    blocks[i].on_host(
        [&] { expect_bytes("set_again", {blocks[i].data(), blocks[i].data() + block_size}, expected[i]); });
  }
}

// Fine-grained memory needs no mapping, but allows it.
void test_map(const Device& device, const Kind& kind) {
  KernelSide kernel(device);
  const Block block(device, kind);
  constexpr std::size_t offset = 4001;
  constexpr std::size_t size = 4300;
  unsigned char* part = block.data() + offset;
  const std::map<std::string, cl_map_flags> accesses = {
      {"read", CL_MAP_READ}, {"write", CL_MAP_WRITE}, {"invalidate", CL_MAP_WRITE_INVALIDATE_REGION}};
  for (const auto& [name, access] : accesses) {
    for (const cl_bool blocking : {cl_bool{CL_TRUE}, cl_bool{CL_FALSE}}) {
      Bytes expected = poison_bytes(block_size);
      kernel.write(SvmPointer{block.data()}, expected);
      cl::Event mapped;
      device.queue().enqueueMapSVM(part, blocking, access, size, nullptr, &mapped);
      if (blocking == CL_FALSE) mapped.wait();
      if (access != CL_MAP_WRITE_INVALIDATE_REGION)
        expect_bytes(name, {part, part + size}, slice(expected, offset, size));
      if (access != CL_MAP_READ) {
        std::ranges::copy(poison_bytes(size), &expected[offset]);
        std::memcpy(part, &expected[offset], size);
      }
      device.queue().enqueueUnmapSVM(part);
      kernel.expect(name, SvmPointer{block.data()}, expected);
    }
  }
}

void test_fill(const Device& device, const Kind& kind) {
  KernelSide kernel(device);
  const Block block(device, kind);
  for (std::size_t size = 1; size <= largest_pattern; size *= 2) {
    Bytes expected = poison_bytes(block_size);
    kernel.write(SvmPointer{block.data()}, expected);
    Bytes pattern = poison_bytes(size);
    for (std::size_t i = 3 * size; i < 40 * size; ++i) expected[i] = pattern[i % size];
    check_call(clEnqueueSVMMemFill(device.queue()(), block.data() + 3 * size, pattern.data(), size, 37 * size,
                                   0, nullptr, nullptr),
               "clEnqueueSVMMemFill");
    std::ranges::fill(pattern, 0);  // the call has copied it
    kernel.expect(fmt::format("pattern_of_{}", size), SvmPointer{block.data()}, expected);
  }
}

// No kind stands for plain host memory, which kernels cannot reach.
void copy_between(const Device& device, KernelSide& kernel, const Kind* from, const Kind* to) {
  const Site site =
      fmt::format("{} to {}", from != nullptr ? from->name : "host", to != nullptr ? to->name : "host");
  const Block source(device, from != nullptr ? *from : fine_system);
  const Block target(device, to != nullptr ? *to : fine_system);
  const auto load = [&](const Block& block, const Kind* kind) {
    Bytes bytes = poison_bytes(block_size);
    if (kind != nullptr) kernel.write(SvmPointer{block.data()}, bytes);
    if (kind == nullptr) std::ranges::copy(bytes, block.data());
    return bytes;
  };
  for (const cl_bool blocking : {cl_bool{CL_TRUE}, cl_bool{CL_FALSE}}) {
    const Bytes data = load(source, from);
    Bytes expected = load(target, to);
    const std::size_t size = blocking == CL_TRUE ? 8201 : 3;
    std::memcpy(&expected[131], &data[5], size);
    cl::Event done;
    check_call(clEnqueueSVMMemcpy(device.queue()(), blocking, target.data() + 131, source.data() + 5, size, 0,
                                  nullptr, &done()),
               "clEnqueueSVMMemcpy");
    if (blocking == CL_FALSE) done.wait();
    if (to != nullptr) kernel.expect(site, SvmPointer{target.data()}, expected);
    if (to == nullptr) expect_bytes(site, {target.data(), target.data() + block_size}, expected);
  }
}

void test_copy(const Device& device, const Kind& kind) {
  KernelSide kernel(device);
  std::vector<const Kind*> others = {nullptr};
  std::ranges::copy_if(kinds, std::back_inserter(others), [&](const Kind* other) {
    return other != &kind &&
           std::ranges::all_of(other->features, [&](Feature f) { return reports(device, f); });
  });
  copy_between(device, kernel, &kind, &kind);
  for (const Kind* other : others) {
    copy_between(device, kernel, &kind, other);
    copy_between(device, kernel, other, &kind);
  }
  if (&kind == &coarse) copy_between(device, kernel, nullptr, nullptr);
  const Block block(device, kind);
  expect_status(
      "overlap",
      clEnqueueSVMMemcpy(device.queue()(), CL_TRUE, block.data() + 8, block.data(), 9, 0, nullptr, nullptr),
      CL_MEM_COPY_OVERLAP);
}

// Beyond a mebibyte, drivers split a command or hand it to another engine.
void test_large(const Device& device, const Kind& kind) {
  constexpr std::size_t part = (1 << 20) + 4099;
  KernelSide kernel(device);
  const Block block(device, kind, 2 * part + 9);
  Bytes expected = poison_bytes(2 * part + 9);
  kernel.write(SvmPointer{block.data()}, expected);
  const cl_uchar pattern = 0x5a;
  check_call(clEnqueueSVMMemcpy(device.queue()(), CL_FALSE, block.data() + part + 5, block.data() + 1, part,
                                0, nullptr, nullptr),
             "clEnqueueSVMMemcpy");
  check_call(clEnqueueSVMMemFill(device.queue()(), block.data() + 3, &pattern, 1, part, 0, nullptr, nullptr),
             "clEnqueueSVMMemFill");
  std::copy_n(&expected[1], part, &expected[part + 5]);
  std::fill_n(&expected[3], part, pattern);
  kernel.expect("copy_and_fill", SvmPointer{block.data()}, expected);
}

void test_migrate(const Device& device, const Kind& kind) {
  if (!has_version(device, 210)) return;
  KernelSide kernel(device);
  const Block block(device, kind);
  const std::array<const void*, 2> starts = {block.data() + 3, block.data() + 8000};
  const std::array<std::size_t, 2> sizes = {4500, 100};
  for (const cl_mem_migration_flags flags :
       std::array<cl_mem_migration_flags, 2>{CL_MIGRATE_MEM_OBJECT_HOST, 0}) {
    for (const bool whole : {true, false}) {
      const Bytes data = poison_bytes(block_size);
      kernel.write(SvmPointer{block.data()}, data);
      auto pointers = starts;
      check_call(clEnqueueSVMMigrateMem(device.queue()(), whole ? 1 : 2, pointers.data(),
                                        whole ? nullptr : sizes.data(), flags, 0, nullptr, nullptr),
                 "clEnqueueSVMMigrateMem");
      kernel.expect(flags == 0 ? "to_device" : "to_host", SvmPointer{block.data()}, data);
    }
  }
}

// A free waits its turn behind the kernel that reads the memory.
void test_free(const Device& device, const Kind& kind) {
  KernelSide kernel(device);
  const Bytes data = poison_bytes(block_size);
  Block block(device, kind);
  kernel.write(SvmPointer{block.data()}, data);

  // The callback may come after the event, so what it writes must outlive this test.
  static std::atomic<void*> freed;
  freed = nullptr;
  const auto note = [](cl_command_queue, cl_uint count, void** pointers, void* where) {
    if (count == 1) *static_cast<std::atomic<void*>*>(where) = pointers[0];
  };
  cl::UserEvent gate(device.context());
  void* pointer = block.data();
  const cl_int status = clEnqueueSVMFree(device.queue()(), 1, &pointer, note, &freed, 1, &gate(), nullptr);
  pointer = &freed;  // the call has copied the list
  expect_that("wait_list", freed == nullptr, "the callback waits for the command's events");
  gate.setStatus(CL_COMPLETE);
  check_call(status, "clEnqueueSVMFree");
  device.queue().finish();
  for (int wait = 0; wait < 5000 && freed == nullptr; ++wait)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  expect_that("list", freed != &freed, "the call copies the list of pointers");
  expect_that("callback", freed == block.data() || freed == &freed, "the callback is given the list");
  kernel.expect("kept_by_callback", SvmPointer{block.data()}, data);

  if (!kind.is_allocated_by_driver()) return;
  const Array copy = Array::poisoned(device, Type::u8, block_size);
  kernel.start_copy(SvmPointer{block.data()}, copy.buffer(), block_size);
  pointer = block.release();
  check_call(clEnqueueSVMFree(device.queue()(), 1, &pointer, nullptr, nullptr, 0, nullptr, nullptr),
             "clEnqueueSVMFree");
  expect_values("after_kernel", copy, from_bytes(Type::u8, data));
}

// A buffer made over an allocation is that same memory.
void test_buffer(const Device& device, const Kind& kind) {
  KernelSide kernel(device);
  const Block block(device, kind);
  const Bytes before = poison_bytes(block_size);
  kernel.write(SvmPointer{block.data()}, before);
  const cl::Buffer buffer(device.context(), CL_MEM_USE_HOST_PTR, block_size, block.data());
  expect_equal("CL_MEM_USES_SVM_POINTER", buffer.getInfo<CL_MEM_USES_SVM_POINTER>(), CL_TRUE);
  kernel.expect("pointer_to_buffer", buffer, before);
  const Bytes after = poison_bytes(block_size);
  kernel.write(buffer, after);
  kernel.expect("buffer_to_pointer", SvmPointer{block.data()}, after);
}

struct Node {
  Node* next;
  cl_uint value;
};

// The host links lists for the kernel to follow, and follows them as the kernel has linked them again.
// Indirect nodes lie in allocations that are no kernel argument.
void test_lists(const Device& device, const Kind& kind, bool indirect) {
  constexpr std::size_t lists = 8;
  constexpr std::size_t length = 12;
  constexpr std::size_t nodes = lists * length;
  Program program(device, {.files = {"svm/lists.cl"}, .modern = true});
  const std::size_t size = (lists + nodes) * sizeof(Node);
  const std::array<Block, 3> blocks = {{{device, kind, size}, {device, kind, size}, {device, kind, size}}};
  const auto on_host = [&](const std::function<void()>& work) {
    blocks[0].on_host([&] { blocks[1].on_host([&] { blocks[2].on_host(work); }); });
  };
  Node* heads = blocks[0].data<Node>();
  const auto node = [&](std::size_t i) {
    return blocks[indirect ? 1 + i % 2 : 0].data<Node>() + lists + i * 37 % nodes;
  };
  const Values values = Random().values(Type::u32, nodes);
  on_host([&] {
    for (std::size_t list = 0; list < lists; ++list) heads[list].next = node(list * length);
    for (std::size_t i = 0; i < nodes; ++i) {
      *node(i) = {(i + 1) % length == 0 ? nullptr : node(i + 1), static_cast<cl_uint>(values[i])};
    }
  });
  if (indirect && kind.is_allocated_by_driver()) {
    program.kernel("walk_and_reverse")
        .setSVMPointers(std::vector<void*>{blocks[1].data(), blocks[2].data() + 48});
  }
  const Array out = Array::poisoned(device, Type::u32, nodes);
  program.run("walk_and_reverse", {{lists}}, SvmPointer{heads}, cl_uint{length}, out);
  expect_values("host_links", out, values);
  on_host([&] {
    for (std::size_t i = 0; i < nodes; ++i) {
      expect_that("kernel_links", node(i)->next == (i % length == 0 ? nullptr : node(i - 1)),
                  "each node points to the one before");
    }
    for (std::size_t list = 0; list < lists; ++list) {
      expect_that("kernel_links", heads[list].next == node((list + 1) * length - 1),
                  "each list begins at its old end");
    }
  });
}

bool is_running(const cl::Event& launch) {
  return launch.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() > CL_COMPLETE;
}

void test_counter(const Device& device) {
  Program program(device, {.files = {"svm/with_host.cl"}, .modern = true});
  const Block block(device, atomics);
  const std::atomic_ref counter(*block.data<cl_uint>() = 0);
  constexpr std::size_t items = 256;
  const cl_uint repeats = is_smoke() ? 64 : 1024;
  const cl::Event launch = program.start(program.bind("add", SvmPointer{block.data()}, repeats), {{items}});
  std::size_t by_host = 0;
  // Bounded, since a driver need not start the kernel until the host waits.
  while (by_host < (1U << 24) && (by_host == 0 || is_running(launch))) {
    for (int i = 0; i < 1024; ++i, ++by_host) counter.fetch_add(1, std::memory_order_relaxed);
  }
  program.finish(launch);
  expect_equal("counter", counter, by_host + items * repeats);
}

// Whoever sees a flag sees its message. Nobody has to see one before the kernel ends.
void test_messages(const Device& device) {
  struct Message {
    cl_uint data;
    cl_uint flag;
  };
  constexpr std::size_t items = 4096;
  Program program(device, {.files = {"svm/with_host.cl"}, .macros = {{"MESSAGES", ""}}, .modern = true});
  const Block block(device, atomics, 2 * items * sizeof(Message));
  auto* messages = block.data<Message>();
  Random random;
  for (int round = 0; round < (is_smoke() ? 2 : 32); ++round) {
    std::fill_n(messages, 2 * items, Message{});
    const Values sent = tabulate(2 * items, [&](std::size_t) { return random.bits(Type::u32) | 1; });
    const Array in(device, Type::u32, sent);
    const Array out = Array::poisoned(device, Type::u32, items);
    const cl::Event launch =
        program.start(program.bind("exchange", SvmPointer{messages}, in, out), {{items}});
    for (std::size_t i = 0; i < items; ++i) {
      messages[items + i].data = static_cast<cl_uint>(sent[items + i]);
      std::atomic_ref(messages[items + i].flag).store(1, std::memory_order_release);
      if (std::atomic_ref(messages[i].flag).load(std::memory_order_acquire) == 1)
        expect_equal("to_host", messages[i].data, sent[i]);
    }
    program.finish(launch);
    const Values seen = out.read();
    for (std::size_t i = 0; i < items; ++i) {
      expect_equal("at_end", messages[i].flag == 1 ? messages[i].data : 0, sent[i]);
      if (seen[i] != 0) expect_equal("to_device", seen[i], sent[items + i]);
    }
  }
}

const Suite suite([](Cases& cases) {
  const auto add = [&](const Kind& kind, const char* name, void (*test)(const Device&, const Kind&),
                       Tier tier, const std::vector<Feature>& also = {}) {
    Needs needs{kind.features};
    needs.features.insert(needs.features.end(), also.begin(), also.end());
    cases.push_back({"Svm", kind.name + "_" + name,
                     [=, &kind](Device& device) {
                       if (!should_run(device, needs)) return;
                       require_entry_point(device, 200, "clSVMAlloc");
                       test(device, kind);
                     },
                     tier});
  };
  for (const Kind* kind : kinds) {
    const Tier tier = kind == &coarse ? Tier::smoke : Tier::quick;
    add(*kind, "kernel", test_kernel, Tier::smoke);
    add(*kind, "linked", [](auto& device, auto& own) { test_lists(device, own, false); }, Tier::smoke);
    add(*kind, "indirect", [](auto& device, auto& own) { test_lists(device, own, true); }, tier);
    add(*kind, "arguments", test_arguments, tier);
    add(*kind, "copy", test_copy, tier);
    add(*kind, "fill", test_fill, tier);
    add(*kind, "free", test_free, tier);
    if (!kind->is_allocated_by_driver()) continue;
    add(*kind, "allocation", test_allocation, Tier::smoke);
    add(*kind, "map", test_map, tier);
    add(*kind, "large", test_large, Tier::quick);
    add(*kind, "migrate", test_migrate, tier);
    add(*kind, "buffer", test_buffer, tier);
  }
  add(atomics, "counter", [](auto& device, auto&) { test_counter(device); }, Tier::smoke,
      {Feature::scope_all_devices});
  add(atomics, "messages", [](auto& device, auto&) { test_messages(device); }, Tier::smoke,
      {Feature::scope_all_devices, Feature::order_acq_rel});
});

}  // namespace
}  // namespace clexact
