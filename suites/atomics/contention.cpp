#include "suites/atomics/contention.h"

#include <algorithm>
#include <unordered_set>

#include "reference/formats.h"
#include "reference/history.h"

namespace clexact {
namespace {

constexpr std::size_t largest_group = 33;

struct Inputs {
  Values cells;
  Values operands;
  Values comparands;
};

// The values that a launch draws from. With none, each operation has its own way to draw them.
struct Pool {
  std::string site_suffix;
  Values values;
};

// Random values are never 0, 1 or an extreme, and never so close that only their low bits differ.
std::vector<Pool> pools_of_operands(const AtomicType& atomic, const AtomicForm& form) {
  const Type type = atomic.storage;
  const Bits top = sign_bit(type);
  std::vector<Pool> pools = {{""}};
  if (is_float(type)) {
    const FloatFormat format(type);
    pools.push_back({" on edges", {0, top, 1, format.infinity, format.quiet_nan() | top | 0x55}});
  } else if (!atomic.wraps && form.effect == Effect::fold &&
             (form.fold == Fold::add || form.fold == Fold::sub)) {
    pools.push_back({" on edges", {0, 1, 2, all_ones(type)}});
  } else {
    const Bits base = Random().bits(type);
    const Bits middle = Bits{1} << (info(type).bits / 2 - 1);
    pools.push_back({" on edges", {0, 1, 2, all_ones(type), top, top - 1}});
    pools.push_back({" on neighbours", {base, base ^ 1, base ^ middle, base ^ middle << 1}});
  }
  return pools;
}

// A comparison of too few bits confuses the first pool, and one of floating-point values the second.
std::vector<Pool> pools_of_comparands(Type type, Effect effect) {
  Random random;
  const Bits base = is_float(type) ? random.normal(type) : random.bits(type);
  const Bits unlike = is_float(type) ? random.normal(type) : base ^ all_ones(type);
  std::vector<Pool> pools = {{"", {base, base ^ 1, base ^ sign_bit(type), unlike}}};
  if (is_float(type) && (effect == Effect::compare_strong || effect == Effect::compare_weak)) {
    pools.push_back({" on zeros and NaNs", {0, sign_bit(type), FloatFormat(type).quiet_nan(), base}});
  }
  return pools;
}

std::vector<Pool> pools_for(const AtomicType& type, const AtomicForm& form) {
  switch (form.effect) {
    case Effect::compare_strong:
    case Effect::compare_weak:
    case Effect::compare_legacy:
      return pools_of_comparands(type.storage, form.effect);
    case Effect::fold:
    case Effect::exchange:
      return pools_of_operands(type, form);
    default:
      return {{""}};
  }
}

Inputs choose_inputs(const AtomicType& type, const AtomicForm& form, const Values& pool, std::size_t items) {
  Random random;
  const Type storage = type.storage;
  const auto any = [&](std::size_t) {
    return is_float(storage) ? random.normal(storage) : random.bits(storage);
  };
  const auto pooled = [&](std::size_t) { return pool[random.below(pool.size())]; };
  const auto one_bit = [&](std::size_t) {
    return identity(form.fold, storage) ^ Bits { 1 } << random.below(8 * size_of(storage));
  };
  const auto small = [&](std::size_t) {
    return static_cast<Bits>(sign_extend(random.bits(storage), info(storage).bits - 14)) & all_ones(storage);
  };
  const auto all_from = [&](const auto& make) {
    return Inputs{tabulate(items, make), tabulate(items, make), tabulate(items, make)};
  };
  if (!pool.empty()) return all_from(pooled);
  switch (form.effect) {
    case Effect::test_and_set:
    case Effect::set_then_clear:
      return {Values(items, 0), Values(items, 1), Values(items, 0)};
    case Effect::increment: {
      // It carries or borrows across bit 32.
      const Bits start = form.fold == Fold::add ? 0xfffffff0 : 0x100000010;
      return {Values(items, start & all_ones(storage)), Values(items, 1), Values(items, 0)};
    }
    case Effect::fold:
      if (form.fold == Fold::bit_and || form.fold == Fold::bit_or) return all_from(one_bit);
      if (!type.wraps && (form.fold == Fold::add || form.fold == Fold::sub)) return all_from(small);
      return all_from(any);
    default:
      return all_from(any);
  }
}

// One work-item's use of a cell.
struct Use {
  Bits operand;
  Bits comparand;
  Bits old;
  Bits done;
};

// What the use must have left in the cell, or nothing if its own results disagree.
std::optional<Bits> left_by(const Use& use, const AtomicForm& form, Type type) {
  const bool equal = use.old == use.comparand;
  switch (form.effect) {
    case Effect::fold:
    case Effect::increment:
      return fold(form.fold, type, use.old, use.operand);
    case Effect::compare_legacy:
      return equal ? use.operand : use.old;
    case Effect::compare_strong:
    case Effect::compare_weak:
      if (use.done == 1 && equal) return use.operand;
      if (use.done == 0 && (!equal || form.effect == Effect::compare_weak)) return use.old;
      return std::nullopt;
    default:
      return use.operand;
  }
}

bool is_possible(const AtomicForm& form, Type type, Bits first, const std::vector<Use>& uses, Bits last) {
  if (form.drops_result) {
    for (const Use& use : uses) first = fold(form.fold, type, first, use.operand);
    return first == last;
  }
  if (form.effect == Effect::store_then_load) {
    std::unordered_set<Bits> stored;
    for (const Use& use : uses) stored.insert(use.operand);
    return stored.contains(last) &&
           std::ranges::all_of(uses, [&](const Use& use) { return stored.contains(use.old); });
  }
  if (form.effect == Effect::set_then_clear) return last == 0 && std::ranges::contains(uses, 0U, &Use::old);
  if (form.effect == Effect::test_and_set) last = last != 0 ? 1 : 0;
  std::vector<Step> steps;
  for (const Use& use : uses) {
    const std::optional<Bits> after = left_by(use, form, type);
    if (!after) return false;
    steps.push_back({use.old, *after});
  }
  return can_be_ordered(first, steps, last);
}

Source source_of(const AtomicType& type, const std::vector<AtomicForm>& forms, bool through_generic) {
  constexpr std::array sharers = {"SUB_GROUP", "WORK_GROUP", "DEVICE"};
  Source source{.files = {"atomics/extensions.clh", "atomics/contend.cl"},
                .macros = {{"T", type_name(type.storage)},
                           {"VALUE", type.value},
                           {"ATOMIC", type.atomic},
                           {"GROUP", std::to_string(largest_group)},
                           {"FORM_COUNT", std::to_string(forms.size())}},
                .types = {type.storage},
                .modern = type.atomic != type.value || through_generic};
  for (std::size_t f = 0; f < forms.size(); ++f) {
    const char* space = forms[f].is_local ? "local" : "global";
    source.macros["FORMS(X)"] +=
        fmt::format(" \\\n  X({}, {}, {}, {}, {})", f, space, through_generic ? "" : space,
                    sharers.at(static_cast<std::size_t>(forms[f].sharers)), forms[f].statement);
    if (forms[f].sharers == Sharers::sub_group) source.macros["USES_SUB_GROUPS"] = "";
  }
  return source;
}

Values repeated(const Values& values, std::size_t times) {
  return tabulate(values.size() * times, [&](std::size_t i) { return values[i % values.size()]; });
}

void contend(const Device& device, Program& program, const AtomicType& type,
             const std::vector<AtomicForm>& forms, const Pool& pool) {
  const std::size_t group = program.group_size("contend", largest_group);
  const std::size_t items = group * (is_smoke() ? 4 : 32);
  const Type storage = type.storage;
  const Inputs inputs = choose_inputs(type, forms.front(), pool.values, items);
  const Array cells(device, storage, repeated(inputs.cells, forms.size()));
  const Array local_copies(device, storage, cells.initial());
  const Array olds = Array::poisoned(device, storage, forms.size() * items);
  const Array dones = Array::poisoned(device, Type::u8, forms.size() * items);
  const Array sub_group_ids(device, Type::u32, Values(items, 0));
  program.run("contend", {{items}, {group}}, Array(device, storage, inputs.operands),
              Array(device, storage, inputs.comparands), static_cast<cl_uint>(forms.size()), cells,
              local_copies, olds, dones, sub_group_ids);

  const std::array lasts = {cells.read(), local_copies.read()};
  const Values old = olds.read();
  const Values done = dones.read();
  const Values sub_group = sub_group_ids.read();
  for (std::size_t f = 0; f < forms.size(); ++f) {
    const AtomicForm& form = forms[f];
    const Site site = form.name + pool.site_suffix;
    std::vector<std::vector<Use>> uses(items);  // by cell
    for (std::size_t item = 0; item < items; ++item) {
      const std::size_t group_start = item / group * group;
      const std::array cell = {group_start + sub_group[item] % group, group_start, std::size_t{0}};
      uses[cell.at(static_cast<std::size_t>(form.sharers))].push_back(
          {inputs.operands[item], inputs.comparands[item], old[f * items + item], done[f * items + item]});
    }
    for (std::size_t cell = 0; cell < items; ++cell) {
      const Bits first = inputs.cells[cell];
      const Bits last = lasts[form.is_local ? 1 : 0][f * items + cell];
      if (uses[cell].empty() ? last != first : !is_possible(form, storage, first, uses[cell], last)) {
        record_wrong(site,
                     fmt::format("no order of the {} operations on cell {} gives their results and takes it "
                                 "from {:#x} to {:#x}",
                                 uses[cell].size(), cell, first, last));
      }
    }
    current_test().findings.checked += items;
    expect_that(site, std::ranges::contains(slice(done, f * items, items), 1U), "some operation succeeds");
  }
}

}  // namespace

void test_contention(const Device& device, const AtomicType& type, const std::vector<AtomicForm>& forms,
                     bool through_generic) {
  if (!has_room(device, CL_DEVICE_LOCAL_MEM_SIZE, forms.size() * largest_group * size_of(type.storage)))
    return;
  Program program(device, source_of(type, forms, through_generic));
  for (const Pool& pool : pools_for(type, forms.front())) {
    contend(device, program, type, forms, pool);
  }
}

}  // namespace clexact
