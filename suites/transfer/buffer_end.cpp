// vload3 and vstore3 touch three elements, never a fourth. A driver that works in the host's own memory
// crashes here if it reaches past the end of a buffer.

#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <system_error>

#include "fixtures/features/fixture.h"

namespace clexact {
namespace {

// Three pages, so a whole number of triples, between two that cannot be touched.
class FencedPages {
 public:
  static std::size_t size() { return 3 * page(); }

  explicit FencedPages(const Bytes& contents)
      : mapping_(mmap(nullptr, size() + 2 * page(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) {
    if (mapping_ == MAP_FAILED || mprotect(data(), size(), PROT_READ | PROT_WRITE) != 0) {
      throw std::system_error(errno, std::generic_category(), "mapping fenced pages");
    }
    std::memcpy(data(), contents.data(), size());
  }
  FencedPages(const FencedPages&) = delete;
  FencedPages& operator=(const FencedPages&) = delete;
  ~FencedPages() { munmap(mapping_, size() + 2 * page()); }

  void* data() const { return static_cast<char*>(mapping_) + page(); }

 private:
  static std::size_t page() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }

  void* mapping_;
};

// `infix` is "_half" for the converting forms.
void test_buffer_end(const Device& device, Type type, const std::string& infix) {
  const Type lane = infix.empty() ? type : Type::f32;
  if (!should_run(device, lane)) return;
  if (selected_widths({3}).empty()) return skip_unselected_widths();
  Program program(device, {.files = {"transfer/triples.cl"},
                           .macros = {{"T", type_name(type)},
                                      {"LOAD3", "vload" + infix + "3"},
                                      {"STORE3", "vstore" + infix + "3"}},
                           .types = {lane}});
  Random random;
  const std::size_t count = FencedPages::size() / size_of(type);
  const Values values =
      tabulate(count, [&](std::size_t) { return is_float(type) ? random.normal(type) : random.bits(type); });
  const FencedPages from(to_bytes(type, values));
  const FencedPages to(to_bytes(type, poison(type, count)));
  const cl::Buffer in(device.context(), CL_MEM_USE_HOST_PTR, FencedPages::size(), from.data());
  const cl::Buffer out(device.context(), CL_MEM_USE_HOST_PTR, FencedPages::size(), to.data());

  program.run("reverse_triples", {{count / 3}}, in, out);

  Bytes result(FencedPages::size());
  device.queue().enqueueReadBuffer(out, CL_TRUE, 0, result.size(), result.data());
  expect_values({"global", 3}, from_bytes(type, result),
                tabulate(count, [&](std::size_t i) { return values[i / 3 * 3 + 2 - i % 3]; }));
}

const Suite suite([](Cases& cases) {
  for (const Type type : all_types) {
    cases.push_back({"Transfer", subject_of("vload", type) + "_buffer_end",
                     [=](Device& device) { test_buffer_end(device, type, ""); }, smoke_if_common(type)});
  }
  cases.push_back({"Transfer", "vload_half_f16_buffer_end",
                   [](Device& device) { test_buffer_end(device, Type::f16, "_half"); }});
});

}  // namespace
}  // namespace clexact
