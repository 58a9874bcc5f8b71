// The builtins whose lanes are not independent, or that only move bits: shuffle, shuffle2, as_type,
// bitselect, any and all, and the selection of a vector's components.

#include <algorithm>
#include <span>

#include "fixtures/features/fixture.h"
#include "reference/formats.h"

namespace clexact {
namespace {

constexpr std::size_t slot = 16;

struct Operands {
  std::span<const Bits> x;
  std::span<const Bits> y;
  std::span<const Bits> mask;
};

struct Form {
  Site site;
  int result_width;
  std::string expression;
  std::function<Bits(const Operands&, std::size_t lane)> expected;
};

Type unsigned_of(Type type) {
  return integer_type(info(type).bits, false);
}

std::size_t item_count() {
  return is_smoke() ? 256 : 2048;
}

void test_forms(const Device& device, Type type, Type result, const Values& x, const std::vector<Form>& forms,
                const std::string& declarations = "") {
  if (forms.empty()) return skip_unselected_widths();
  std::string calls;
  for (std::size_t f = 0; f < forms.size(); ++f) {
    calls +=
        fmt::format(" \\\n  F({}, {}, {})", f, type_name(result, forms[f].result_width), forms[f].expression);
  }
  Program program(device, {.files = {"lanes/lanes.cl"},
                           .macros = {{"T", type_name(type)},
                                      {"UNSIGNED", type_name(unsigned_of(type))},
                                      {"RESULT", type_name(result)},
                                      {"DECLARATIONS", declarations},
                                      {"FORMS(F)", calls}},
                           .types = {type, result}});
  const std::size_t items = x.size() / slot;
  const Values y(x.rbegin(), x.rend());
  Values mask = Random().values(unsigned_of(type), x.size() + 1);
  mask.erase(mask.begin());  // out of step with x, which has the same seed
  const Array out = Array::poisoned(device, result, forms.size() * x.size());
  program.run("evaluate", {{items}}, Array(device, type, x), Array(device, type, y),
              Array(device, unsigned_of(type), mask), out);

  const Values results = out.read();
  for (std::size_t f = 0; f < forms.size(); ++f) {
    const Form& form = forms[f];
    for (std::size_t first = 0; first < x.size(); first += slot) {
      const Operands operands = {{&x[first], slot}, {&y[first], slot}, {&mask[first], slot}};
      for (std::size_t lane = 0; lane < static_cast<std::size_t>(form.result_width); ++lane) {
        const Bits actual = results[f * x.size() + first + lane];
        const Bits expected = form.expected(operands, lane);
        judge_result(form.site, actual == expected, [&] {
          return fmt::format("lane {} of {} is {:#x}, not {:#x}, where X begins {:#x} and MASK {:#x}", lane,
                             form.expression, actual, expected, fmt::join(operands.x, " "),
                             fmt::join(operands.mask, " "));
        });
      }
    }
  }
}

// Signalling NaNs need no support, so they are made quiet.
Values shuffle_inputs(Type type) {
  Values values = Random().awkward_values(type, item_count() * slot);
  if (!is_float(type)) return values;
  const FloatFormat format(type);
  for (Bits& value : values) {
    if (format.is_nan(value)) value |= format.quiet_bit();
  }
  return values;
}

// Only the low bits of a mask count. A literal mask takes another path through the compiler.
Form shuffle_form(Type type, std::size_t sources, int from, int to, const Values& literal) {
  const std::string mask_type = type_name(unsigned_of(type), to);
  const std::string mask = literal.empty()
                               ? fmt::format("MASK({})", mask_type)
                               : fmt::format("({})({:#x}u)", mask_type, fmt::join(literal, "u, "));
  const std::string call = sources == 1
                               ? fmt::format("shuffle(X({}), {})", type_name(type, from), mask)
                               : fmt::format("shuffle2(X({0}), Y({0}), {1})", type_name(type, from), mask);
  const auto lanes = static_cast<std::size_t>(from);
  return {{fmt::format("from_{}", from), to}, to, call, [=](const Operands& in, std::size_t lane) {
            const std::size_t index = (literal.empty() ? in.mask[lane] : literal[lane]) % (sources * lanes);
            return index < lanes ? in.x[index] : in.y[index - lanes];
          }};
}

void test_shuffle(const Device& device, Type type, std::size_t sources, bool literal) {
  if (!should_run(device, type)) return;
  Random random;
  const std::vector<int> widths = selected_widths({2, 4, 8, 16});
  std::vector<Form> forms;
  for (const int from : widths) {
    for (const int to : widths) {
      const Values mask = random.values(unsigned_of(type), literal ? static_cast<std::size_t>(to) : 0);
      forms.push_back(shuffle_form(type, sources, from, to, mask));
    }
  }
  test_forms(device, type, type, shuffle_inputs(type), forms);
}

// A sweep takes any NaN for any other, but here a NaN is often a mask. Every value has the quiet bit, since
// signalling NaNs need no support.
void test_bitselect(const Device& device, Type type) {
  if (!should_run(device, type)) return;
  const Bits quiet = FloatFormat(type).quiet_bit();
  Values values = Random().awkward_values(type, item_count() * slot);
  for (Bits& value : values) value |= quiet;
  std::vector<Form> forms;
  for (const int width : selected_widths({all_widths.begin(), all_widths.end()})) {
    forms.push_back({{"bits", width},
                     width,
                     fmt::format("bitselect(X({0}), Y({0}), as_{0}(MASK({1}) | {2:#x}u))",
                                 type_name(type, width), type_name(unsigned_of(type), width), quiet),
                     [=](const Operands& in, std::size_t lane) {
                       return (in.x[lane] & ~in.mask[lane]) | (in.y[lane] & in.mask[lane]);
                     }});
  }
  test_forms(device, type, type, values, forms);
}

// A selector, and the lanes that it names.
using Selection = std::pair<std::string, Sizes>;

std::vector<Selection> selections_of(int width) {
  const auto count = static_cast<std::size_t>(width);
  const auto run = [](std::size_t length, std::size_t first, std::size_t step) {
    Sizes lanes(length);
    for (std::size_t i = 0; i < length; ++i) lanes[i] = first + i * step;
    return lanes;
  };
  Sizes reversed = run(count, 0, 1);
  std::ranges::reverse(reversed);
  std::vector<Selection> all = {{fmt::format("s{:x}", fmt::join(reversed, "")), reversed},
                                {fmt::format("s{:X}", count - 1), {count - 1}}};
  // A 3-vector's halves are those of a 4-vector, whose last lane is undefined.
  const std::size_t half = (count + 1) / 2;
  all.insert(all.end(), {{"lo", run(half, 0, 1)}, {"even", run(half, 0, 2)}});
  if (width != 3) all.insert(all.end(), {{"hi", run(half, half, 1)}, {"odd", run(half, 1, 2)}});
  if (width <= 4) all.push_back({"yx", {1, 0}});
  if (width == 4) all.push_back({"wzx", {3, 2, 0}});
  return all;
}

// Each selection is read, and assigned to. OpenCL C, "Vector Components".
void test_components(const Device& device, Type type) {
  if (!should_run(device, type)) return;
  std::vector<Form> forms;
  std::string declarations;
  for (const int width : selected_widths({2, 3, 4, 8, 16})) {
    const std::string vector = type_name(type, width);
    declarations += fmt::format(" {} own{};", vector, width);
    for (const Selection& selection : selections_of(width)) {
      const Sizes& lanes = selection.second;
      const auto length = static_cast<int>(lanes.size());
      forms.push_back({{"read", width},
                       length,
                       fmt::format("X({}).{}", vector, selection.first),
                       [=](const Operands& in, std::size_t lane) { return in.x[lanes[lane]]; }});
      forms.push_back({{"write", width},
                       width,
                       fmt::format("(own{0} = X({1}), own{0}.{2} = Y({3}), own{0})", width, vector,
                                   selection.first, type_name(type, length)),
                       [=](const Operands& in, std::size_t lane) {
                         const auto place =
                             static_cast<std::size_t>(std::ranges::find(lanes, lane) - lanes.begin());
                         return place < lanes.size() ? in.y[place] : in.x[lane];
                       }});
    }
  }
  test_forms(device, type, type, slice(shuffle_inputs(type), 0, 64 * slot), forms, declarations);
}

// The result is fixed only between equal numbers of lanes, and from four lanes to three.
void test_reinterpretation(const Device& device, Type from, Type to) {
  if (!should_run(device, Needs{.types = {from, to}})) return;
  std::vector<Form> forms;
  const auto add = [&](const char* form, int from_width, int width) {
    forms.push_back({{form, width},
                     width,
                     fmt::format("as_{}(X({}))", type_name(to, width), type_name(from, from_width)),
                     [](const Operands& in, std::size_t lane) { return in.x[lane]; }});
  };
  for (const int width : selected_widths({all_widths.begin(), all_widths.end()})) {
    add("same_width", width, width);
    if (width == 3) add("from_4", 4, 3);
  }
  const Type floating = is_float(to) ? to : from;
  test_forms(device, from, to, Random().awkward_values(floating, item_count() * slot), forms);
}

// The sign bits are all clear, all set, or so but for one lane, or random. The other bits must not matter.
Values sign_patterns(Type type) {
  Values values = Random().awkward_values(type, item_count() * slot);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::size_t item = i / slot;
    const bool odd_one_out = item / 5 % slot == i % slot;
    const std::array negative = {false, true, odd_one_out, !odd_one_out, (values[i] & sign_bit(type)) != 0};
    values[i] = (values[i] & ~sign_bit(type)) | (negative[item % 5] ? sign_bit(type) : 0);
  }
  return values;
}

void test_any_or_all(const Device& device, Type type, const std::string& name) {
  if (!should_run(device, type)) return;
  std::vector<Form> forms;
  for (const int width : selected_widths({all_widths.begin(), all_widths.end()})) {
    forms.push_back({{name, width},
                     1,
                     fmt::format("{}(X({}))", name, type_name(type, width)),
                     [=](const Operands& in, std::size_t) -> Bits {
                       const auto negatives =
                           std::ranges::count_if(in.x.first(static_cast<std::size_t>(width)),
                                                 [=](Bits x) { return x >= sign_bit(type); });
                       return negatives >= (name == "any" ? 1 : width);
                     }});
  }
  test_forms(device, type, Type::i32, sign_patterns(type), forms);
}

const Suite suite([](Cases& cases) {
  for (const Type type : {Type::f32, Type::f64}) {
    cases.push_back({"Math", subject_of("bitselect", type) + "_payload",
                     [=](Device& device) { test_bitselect(device, type); }, Tier::quick});
  }
  for (const Type type : all_types) {
    for (const std::size_t sources : {1U, 2U}) {
      const std::string subject = subject_of(sources == 1 ? "shuffle" : "shuffle2", type);
      cases.push_back({"Integer", subject,
                       [=](Device& device) { test_shuffle(device, type, sources, false); },
                       smoke_if_common(type)});
      cases.push_back({"Integer", subject + "_literal",
                       [=](Device& device) { test_shuffle(device, type, sources, true); }, Tier::quick});
    }
    cases.push_back({"Integer", subject_of("components", type),
                     [=](Device& device) { test_components(device, type); }, smoke_if_common(type)});
    for (const Type to : all_types) {
      if (info(to).bits != info(type).bits) continue;
      cases.push_back({"Integer", subject_of("as_" + type_name(to), type),
                       [=](Device& device) { test_reinterpretation(device, type, to); },
                       is_float(to) == is_float(type) ? Tier::quick : smoke_if_common(type)});
    }
    if (is_float(type) || !info(type).is_signed) continue;
    for (const char* name : {"any", "all"}) {
      cases.push_back({"Math", subject_of(name, type),
                       [=](Device& device) { test_any_or_all(device, type, name); }, smoke_if_common(type)});
    }
  }
});

}  // namespace
}  // namespace clexact
