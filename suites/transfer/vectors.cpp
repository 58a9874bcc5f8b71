// vloadn, vstoren and their half forms: which bytes they touch. The Half suite checks rounding.
// OpenCL C, "Vector Data Load and Store Functions".

#include "fixtures/features/fixture.h"
#include "reference/formats.h"

namespace clexact {
namespace {

// Every start from 16 to 31 meets every offset from 0 to 2, and leaves guard elements at both ends.
constexpr std::size_t window = 96;
constexpr std::size_t items = 48;
constexpr std::size_t largest_group = 4;
constexpr std::size_t slot = 16;

std::size_t start_of(std::size_t item) {
  return 16 + item % 16;
}
std::size_t offset_of(std::size_t item) {
  return item / 16;
}

struct Builtin {
  std::string stem;  // the name before the width
  std::string rounding;
  Type element;
  Type lane;
  bool generic = false;

  bool loads() const { return stem.starts_with("vload"); }
  bool converts() const { return stem.ends_with("half"); }
  bool aligned() const { return stem.ends_with("a_half"); }
  std::string subject() const { return subject_of(stem + rounding, loads() ? element : lane); }
};

struct Form {
  std::string space;
  int width;
  std::size_t stride;
  std::size_t alignment;

  std::size_t lanes() const { return static_cast<std::size_t>(width); }
  std::size_t position(std::size_t item) const {
    return item * window + start_of(item) / alignment * alignment + offset_of(item) * stride;
  }
};

std::vector<Form> forms_of(const Builtin& builtin) {
  std::vector<int> widths = {2, 3, 4, 8, 16};
  if (builtin.converts() && !builtin.aligned()) widths.insert(widths.begin(), 1);
  std::vector<std::string> spaces = {"global", "local", "private"};
  if (builtin.loads() && !builtin.generic) spaces.emplace_back("constant");
  std::vector<Form> forms;
  for (const int width : selected_widths(widths)) {
    const auto stride = static_cast<std::size_t>(builtin.aligned() && width == 3 ? 4 : width);
    for (const std::string& space : spaces)
      forms.push_back({space, width, stride, builtin.aligned() ? stride : 1});
  }
  return forms;
}

Source source_of(const Builtin& builtin, const std::vector<Form>& forms) {
  std::string calls;
  for (std::size_t i = 0; i < forms.size(); ++i) {
    const Form& form = forms[i];
    calls += fmt::format(" \\\n  X({}, {}{}{}, {}, {}, {}, in_{})", i, builtin.stem, width_suffix(form.width),
                         builtin.rounding, type_name(builtin.lane, form.width), form.alignment,
                         builtin.generic ? "" : form.space, form.space);
  }
  return {.files = {"transfer/vector.cl"},
          .macros = {{builtin.loads() ? "LOADS" : "STORES", ""},
                     {"T", builtin.converts() ? "ushort" : type_name(builtin.element)},
                     {"POINTEE", type_name(builtin.element)},
                     {"LANE", type_name(builtin.lane)},
                     {"WINDOW", std::to_string(window)},
                     {"GROUP", std::to_string(largest_group)},
                     {"FORMS(X)", calls}},
          .types = {builtin.lane},
          .modern = builtin.generic};
}

// Conversions get normal halves, which every rounding mode and profile leaves alone.
Values elements_for(const Builtin& builtin, std::size_t count) {
  Random random;
  if (!builtin.converts()) return random.awkward_values(builtin.element, count);
  return tabulate(count, [&](std::size_t) { return random.normal(Type::f16); });
}

Bits to_lane(const Builtin& builtin, Bits element) {
  return builtin.converts() ? round_to(builtin.lane, value_of(Type::f16, element)) : element;
}

template <class... Buffers>
void launch(const Device& device, const Builtin& builtin, const std::vector<Form>& forms,
            const Buffers&... buffers) {
  Program program(device, source_of(builtin, forms));
  const std::string name = builtin.loads() ? "load" : "store";
  program.run(name, {{items}, {program.group_size(name, largest_group)}},
              Array(device, Type::u32, tabulate(items, start_of)),
              Array(device, Type::u32, tabulate(items, offset_of)),
              Array(device, Type::u32, Values(items, window * size_of(builtin.element))), buffers...);
}

void test_loads(const Device& device, const Builtin& builtin, const std::vector<Form>& forms) {
  const Values elements = elements_for(builtin, items * window);
  const Array out = Array::poisoned(device, builtin.lane, forms.size() * items * slot);
  launch(device, builtin, forms, Array(device, builtin.element, elements),
         Array(device, builtin.element, elements), out);

  const Values loaded = out.read();
  for (std::size_t f = 0; f < forms.size(); ++f) {
    const Form& form = forms[f];
    Values actual;
    Values expected;
    for (std::size_t item = 0; item < items; ++item) {
      for (std::size_t lane = 0; lane < form.lanes(); ++lane) {
        actual.push_back(loaded[(f * items + item) * slot + lane]);
        expected.push_back(to_lane(builtin, elements[form.position(item) + lane]));
      }
    }
    expect_values({form.space, form.width}, actual, expected);
  }
}

void test_stores(const Device& device, const Builtin& builtin, const std::vector<Form>& forms) {
  const Values elements = elements_for(builtin, forms.size() * items * slot);
  const Values lanes =
      tabulate(elements.size(), [&](std::size_t i) { return to_lane(builtin, elements[i]); });
  const Array memory = Array::poisoned(device, builtin.element, forms.size() * items * window);
  launch(device, builtin, forms, memory, Array(device, builtin.lane, lanes));

  const Values stored = memory.read();
  for (std::size_t f = 0; f < forms.size(); ++f) {
    const Form& form = forms[f];
    const Values actual = slice(stored, f * items * window, items * window);
    Values expected = slice(memory.initial(), f * items * window, items * window);
    for (std::size_t item = 0; item < items; ++item) {
      const std::size_t position = form.position(item);
      for (std::size_t lane = 0; lane < form.lanes(); ++lane) {
        expected[position + lane] = elements[(f * items + item) * slot + lane];
      }
      // vstorea_half3 may write its padding.
      if (form.stride > form.lanes()) expected[position + 3] = actual[position + 3];
    }
    expect_values({form.space, form.width}, actual, expected);
  }
}

void test_builtin(const Device& device, const Builtin& builtin) {
  Needs needs{.types = {builtin.lane}};
  if (builtin.generic) needs.features = {Feature::generic};
  const std::size_t bytes = window * size_of(builtin.element);
  if (!should_run(device, needs) || !has_room(device, CL_DEVICE_LOCAL_MEM_SIZE, largest_group * bytes) ||
      !has_room(device, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, builtin.loads() ? items * bytes : 0))
    return;
  const std::vector<Form> forms = forms_of(builtin);
  if (forms.empty()) return skip_unselected_widths();
  (builtin.loads() ? test_loads : test_stores)(device, builtin, forms);
}

std::vector<Builtin> all_builtins() {
  std::vector<Builtin> builtins;
  for (const Type type : all_types) {
    builtins.push_back({"vload", "", type, type});
    builtins.push_back({"vstore", "", type, type});
  }
  for (const char* stem : {"vload_half", "vloada_half"}) builtins.push_back({stem, "", Type::f16, Type::f32});
  for (const char* stem : {"vstore_half", "vstorea_half"}) {
    for (const char* rounding : {"", "_rte", "_rtz", "_rtp", "_rtn"}) {
      for (const Type lane : {Type::f32, Type::f64}) builtins.push_back({stem, rounding, Type::f16, lane});
    }
  }
  return builtins;
}

const Suite suite([](Cases& cases) {
  for (Builtin builtin : all_builtins()) {
    const Tier tier = builtin.rounding.empty() ? smoke_if_common(builtin.lane) : Tier::quick;
    cases.push_back(
        {"Transfer", builtin.subject(), [=](Device& device) { test_builtin(device, builtin); }, tier});
    builtin.generic = true;
    cases.push_back({"Generic", builtin.subject(), [=](Device& device) { test_builtin(device, builtin); },
                     builtin.rounding.empty() ? tier : Tier::full});
  }
});

}  // namespace
}  // namespace clexact
