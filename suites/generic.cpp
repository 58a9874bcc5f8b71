// OpenCL C, "The Generic Address Space", "Address Space Qualifier Functions", and variables at program scope.
// Loads, stores and atomics through generic pointers are beside their named forms.

#include "fixtures/features/fixture.h"
#include "reference/formats.h"

namespace clexact {
namespace {

constexpr std::size_t largest_group = 6;

// One work-item's results, as kernels/generic/spaces.clh sets it up.
using Expected = std::function<Values(Bits x, std::size_t choice)>;

Bits word_in(std::size_t space, Bits x) {
  return x + 10 * space;
}

// A device whose spaces share one flat memory may give `if_flat` in place of `expected`.
void test_pointers(const Device& device, const std::string& file,
                   const std::map<std::string, std::string>& macros, const Expected& expected,
                   const Expected& if_flat = {}) {
  if (!should_run(device, Feature::generic)) return;
  const std::size_t results = expected(0, 0).size();
  Source source{.files = {"generic/spaces.clh", "generic/" + file + ".cl"}, .macros = macros, .modern = true};
  source.macros.insert({{"GROUP", std::to_string(largest_group)}, {"RESULTS", std::to_string(results)}});
  Program program(device, source);
  const std::size_t group = program.group_size("generic_pointers", largest_group);
  const std::size_t items = 12 * group;
  Random random;
  const Values in = tabulate(items, [&](std::size_t) { return 1 + random.below(1U << 30); });
  // Three groups agree on a space, and in the rest neighbours differ.
  const Values choices =
      tabulate(items, [&](std::size_t i) { return i / group < 3 ? i / group : random.below(3); });
  const Array out = Array::poisoned(device, Type::u32, items * results);
  program.run("generic_pointers", {{items}, {group}}, Array(device, Type::u32, in),
              Array(device, Type::u32, choices), Array::poisoned(device, Type::u32, 2 * items), out);
  const Values seen = out.read();
  for (std::size_t item = 0; item < items; ++item) {
    constexpr std::array spaces = {"global", "local", "private"};
    Values right = expected(in[item], choices[item]);
    const Values flat = if_flat ? if_flat(in[item], choices[item]) : right;
    const Site site = fmt::format("{} chosen", spaces.at(choices[item]));
    for (std::size_t i = 0; i < results; ++i) {
      const Bits got = seen[item * results + i];
      if (flat[i] == right[i] || got == right[i]) continue;
      expect_that(site, got == flat[i], "a cast to another space gives NULL, or reaches its object");
      if (got == flat[i]) note_fact("spaces", "flat: casts to another space do not give NULL");
      right[i] = got;  // it has been judged
    }
    expect_values(site, slice(seen, item * results, results), right);
  }
}

CLEXACT_CASE(Generic, known_at_compile_time) {
  test_pointers(device, "known_at_compile_time", {},
                [](Bits x, std::size_t) { return Values{x + 1, x + 11, x + 21}; });
}

CLEXACT_CASE(Generic, casts) {
  test_pointers(device, "casts", {}, [](Bits x, std::size_t choice) {
    return Values{x, x + 10, x + 20, choice == 0, choice == 1, choice == 2, 1, word_in(choice, x)};
  });
}

CLEXACT_CASE(Generic, null) {
  test_pointers(device, "null", {}, [](Bits, std::size_t choice) {
    return tabulate(6, [&](std::size_t i) { return i % 3 == choice; });
  });
}

// The specification wants NULL where the function cannot cast, and does not say where that is. So a pointer
// to another space may also come back, if it still reaches its object.
const Suite suite([](Cases& cases) {
  const Expected if_flat = [](Bits x, std::size_t choice) {
    return tabulate(4, [&](std::size_t i) { return word_in(i == 3 ? choice : i, x); });
  };
  std::size_t space = 0;
  for (const std::string name : {"global", "local", "private"}) {
    const Expected expected = [space](Bits x, std::size_t choice) {
      return tabulate(4,
                      [&](std::size_t i) { return (i == 3 ? choice : i) == space ? word_in(space, x) : 0; });
    };
    cases.push_back({"Generic", "to_" + name, [=](Device& device) {
                       test_pointers(device, "to_space", {{"SPACE", name}, {"TO_SPACE", "to_" + name}},
                                     expected, if_flat);
                     }});
    ++space;
  }
});

CLEXACT_CASE(Generic, get_fence) {
  test_pointers(device, "get_fence", {}, [](Bits, std::size_t) { return Values(4, 1); });
}

CLEXACT_CASE(Generic, chosen_at_run_time) {
  test_pointers(device, "chosen_at_run_time", {}, [](Bits x, std::size_t choice) {
    Values words = tabulate(3, [&](std::size_t space) { return word_in(space, x); });
    words[(choice + 2) % 3] += 100;
    for (std::size_t step = 0; step <= choice; ++step) words[(choice + step) % 3] += 1000;
    return Values{word_in(choice, x) + 1, word_in((choice + 1) % 3, x), words[0], words[1], words[2]};
  });
}

CLEXACT_CASE(Generic, math_builtins) {
  test_pointers(device, "math_builtins", {}, [](Bits x, std::size_t) {
    const Bits whole = x % 64 + 64;
    const auto value = static_cast<float>(whole);
    return Values{bits_of(value), bits_of(-value), 7, whole, bits_of(1.0F), 1};
  });
}

constexpr std::size_t large_words = 16384;  // the least that a device must allow in one variable
const Values initial_variables = {0x12345678, 8, 0, 0, 0x81, 4, 41};

Program program_with_variables(const Device& device, std::size_t words = 1) {
  return {
      device,
      {.files = {"generic/program_scope.cl"}, .macros = {{"LARGE", std::to_string(words)}}, .modern = true}};
}

void expect_variables(const Device& device, Program& program, const Site& site, const Values& expected) {
  const Array out = Array::poisoned(device, Type::u32, expected.size());
  program.run("report", {{1}}, out);
  expect_values(site, out, expected);
}

CLEXACT_CASE(Generic, program_scope_initialisers) {
  if (!should_run(device, Feature::program_scope_globals)) return;
  Program program = program_with_variables(device);
  expect_variables(device, program, "initial", initial_variables);
}

CLEXACT_CASE(Generic, program_scope_pointers) {
  if (!should_run(device, Feature::program_scope_globals)) return;
  Program program(device, {.files = {"generic/program_scope_pointers.cl"}, .modern = true});
  expect_variables(device, program, "initial", {1, 5, 1});
}

// The kernels of one program share its variables. Another program from the same source has its own.
CLEXACT_CASE(Generic, program_scope_persistence) {
  if (!should_run(device, Feature::program_scope_globals)) return;
  Program program = program_with_variables(device);
  program.run("change", {{1}}, cl_uint{0x100});
  Values changed = {0x12345778, 0x108, 0, 0x100, 0x81, 0x104, 41};
  expect_variables(device, program, "other_kernel", changed);
  Program other = program_with_variables(device);
  expect_variables(device, other, "other_program", initial_variables);
  ++changed.back();
  expect_variables(device, program, "later_launch", changed);
}

CLEXACT_CASE(Generic, program_scope_large) {
  if (!should_run(device, Feature::program_scope_globals)) return;
  Program program = program_with_variables(device, large_words);
  Random random;
  Values held(large_words, 0);
  for (const char* site : {"zeros", "stored"}) {
    const Array values(device, Type::u32, random.values(Type::u32, large_words));
    program.run("exchange_large", {{large_words}}, values);
    expect_values(site, values, std::exchange(held, values.initial()));
  }
  if (!reports(device, Feature::program_scope_globals)) return;  // it then has to be 0
  expect_at_least("CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE",
                  program.handle().getBuildInfo<CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE>(device.handle()),
                  large_words * sizeof(cl_uint));
}

}  // namespace
}  // namespace clexact
