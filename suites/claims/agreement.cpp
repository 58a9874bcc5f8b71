// A device's queries, extension strings, macros and languages agree with each other and with its version.
// The API's "Device Queries" table and "Required OpenCL Extensions", and OpenCL C's "Features".

#include <algorithm>
#include <bit>
#include <cstring>
#include <set>

#include "fixtures/features/fixture.h"
#include "fixtures/text/text.h"

namespace clexact {
namespace {

void expect_alike(const Site& site, bool one, bool other, std::string_view both) {
  judge_result(site, one == other, [&] { return fmt::format("{} disagree: {} and {}", both, one, other); });
}

std::uint64_t version_number(cl_version version) {
  return CL_VERSION_MAJOR(version) * 100 + CL_VERSION_MINOR(version) * 10;
}

std::string name_in(const cl_name_version& entry) {
  return {entry.name, strnlen(entry.name, sizeof entry.name)};
}

// 120 for "PREFIX 1.2 anything", or 0 if the text has another form.
std::uint64_t version_after(const std::string& prefix, const std::string& text) {
  const std::size_t at = prefix.size() + 1;
  const bool has_form = glob_matches(prefix + " ?.?", text) || glob_matches(prefix + " ?.? *", text);
  if (!has_form || text.find_first_not_of("0123456789.", at) < at + 3) return 0;
  return std::stoul(text.substr(at, 1)) * 100 + std::stoul(text.substr(at + 2, 1)) * 10;
}

CLEXACT_CASE(Claims, version) {
  const Claims& claims = device.claims();
  const std::uint64_t of_device = version_after("OpenCL", claims.device_version);
  const std::uint64_t of_platform = version_after("OpenCL", claims.platform_version);
  expect_that("CL_DEVICE_VERSION", of_device != 0, "it begins 'OpenCL major.minor'");
  expect_that("CL_PLATFORM_VERSION", of_platform != 0, "it begins 'OpenCL major.minor'");
  if (claims.version < 300) return;
  const cl::Platform platform(device.handle().getInfo<CL_DEVICE_PLATFORM>());
  expect_equal("CL_DEVICE_NUMERIC_VERSION",
               version_number(device.handle().getInfo<CL_DEVICE_NUMERIC_VERSION>()), of_device);
  expect_equal("CL_PLATFORM_NUMERIC_VERSION", version_number(platform.getInfo<CL_PLATFORM_NUMERIC_VERSION>()),
               of_platform);
}

CLEXACT_CASE(Claims, compiler) {
  const Claims& claims = device.claims();
  expect_that("CL_DEVICE_COMPILER_AVAILABLE", claims.has_compiler || claims.embedded_profile,
              "the full profile has a compiler");
  if (claims.version < 120 || !claims.has_compiler) return;
  expect_that("CL_DEVICE_LINKER_AVAILABLE", device.handle().getInfo<CL_DEVICE_LINKER_AVAILABLE>() != CL_FALSE,
              "a device with a compiler has a linker");
}

CLEXACT_CASE(Claims, c_versions) {
  if (!has_compiler(device)) return;
  const Claims& claims = device.claims();
  const auto stated =
      static_cast<int>(version_after("OpenCL C", device.handle().getInfo<CL_DEVICE_OPENCL_C_VERSION>()));
  expect_that("CL_DEVICE_OPENCL_C_VERSION",
              stated >= (claims.version >= 300 ? 120 : std::min(claims.version, 200)),
              "it begins 'OpenCL C major.minor', with at least the version that the device's own requires");
  if (claims.version < 300) return;
  const Site all = "CL_DEVICE_OPENCL_C_ALL_VERSIONS";
  std::set<int> missing = {100, 110, 120, 300, claims.version, stated};
  std::erase_if(missing, [&](int version) { return claims.c_versions.contains(version); });
  judge_result(all, missing.empty(), [&] { return fmt::format("lacks {}", fmt::join(missing, ", ")); });
  for (const cl_name_version& entry : device.handle().getInfo<CL_DEVICE_OPENCL_C_ALL_VERSIONS>()) {
    expect_that("name", name_in(entry) == "OpenCL C", "each language is named 'OpenCL C'");
  }
  for (const FeatureClaim& claim : feature_claims()) {
    if (stated < 200 || claim.macro.empty() || claim.feature == Feature::sub_groups) continue;
    expect_that("optional_features", reports(device, claim.feature),
                fmt::format("a device whose CL_DEVICE_OPENCL_C_VERSION is above 1.2 has {}", claim.name));
  }
}

CLEXACT_CASE(Claims, extensions) {
  const Claims& claims = device.claims();
  const auto require = [&](bool applies, const char* names) {
    for (const std::string& name : split(applies ? names : "", " ")) {
      expect_that("cl_khr_" + name, claims.has_extension("cl_khr_" + name),
                  "it is listed, as the version requires");
    }
  };
  require(claims.version >= 110,
          "byte_addressable_store global_int32_base_atomics global_int32_extended_atomics "
          "local_int32_base_atomics local_int32_extended_atomics");
  require(claims.version >= 200 && claims.version < 300 && query_number(device, CL_DEVICE_IMAGE_SUPPORT) != 0,
          "3d_image_writes depth_images image2d_from_buffer");
  require(claims.version >= 310,
          "device_uuid extended_bit_ops integer_dot_product spirv_queries subgroup_extended_types "
          "subgroup_rotate subgroup_shuffle subgroup_shuffle_relative suggested_local_work_size");
  if (claims.version < 300) return;
  std::multiset<std::string> versioned;
  for (const auto& entry : device.handle().getInfo<CL_DEVICE_EXTENSIONS_WITH_VERSION>())
    versioned.insert(name_in(entry));
  std::vector<std::string> odd;
  std::ranges::set_symmetric_difference(versioned, claims.extensions, std::back_inserter(odd));
  judge_result("CL_DEVICE_EXTENSIONS_WITH_VERSION", odd.empty(),
               [&] { return fmt::format("differs from CL_DEVICE_EXTENSIONS in {}", fmt::join(odd, ", ")); });
}

CLEXACT_CASE(Claims, c_features) {
  if (!has_version(device, 300) || !has_compiler(device)) return;
  const Claims& claims = device.claims();
  const auto expect_listed = [&](const std::string& macro, bool by_api) {
    expect_alike(macro, claims.c_features.contains(macro), by_api,
                 "CL_DEVICE_OPENCL_C_FEATURES and the API's claim");
  };
  for (const FeatureClaim& claim : feature_claims()) {
    if (!claim.macro.empty()) expect_listed(std::string(claim.macro), reports(device, claim.feature));
  }
  expect_listed("__opencl_c_images", query_number(device, CL_DEVICE_IMAGE_SUPPORT) != 0);
  expect_listed("__opencl_c_read_write_images",
                query_number(device, CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS) != 0);
  expect_listed("__opencl_c_3d_image_writes", claims.has_extension("cl_khr_3d_image_writes"));
  expect_listed("__opencl_c_int64", !claims.embedded_profile || claims.has_extension("cles_khr_int64"));
}

CLEXACT_CASE(Claims, implications) {
  if (!has_version(device, 200)) return;
  const int version = device.claims().version;
  const auto has = [&](Feature feature) { return reports(device, feature); };
  const auto implies = [&](const char* site, bool cause, bool effect) {
    expect_that(site, !cause || effect, "the one claim comes with the other");
  };
  implies("2.x, so SVM", version < 300, has(Feature::svm));
  implies("this version, so sub-groups", version >= 210 && version != 300, has(Feature::sub_groups));
  implies("pipes, so generic", has(Feature::pipes), has(Feature::generic));
  implies("enqueue, so generic", has(Feature::device_enqueue), has(Feature::generic));
  implies("enqueue, so program scope", has(Feature::device_enqueue), has(Feature::program_scope_globals));
  if (version < 210) return;
  const bool progresses = query_number(device, CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS) != 0;
  implies("forward progress, so sub-groups", progresses, has(Feature::sub_groups));
  implies("cl_khr_subgroups, so forward progress", device.claims().has_extension("cl_khr_subgroups"),
          progresses);
  if (version < 300) return;
  implies("replaceable queue, so enqueue", query_number(device, CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES) != 0,
          has(Feature::device_enqueue));
}

CLEXACT_CASE(Claims, atomic_capabilities) {
  if (!has_version(device, 300)) return;
  const auto check = [&](const char* name, cl_device_info query, cl_ulong required) {
    const cl_ulong bits = query_number(device, query);
    required |= CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP;
    if ((bits & CL_DEVICE_ATOMIC_ORDER_SEQ_CST) != 0) required |= CL_DEVICE_ATOMIC_ORDER_ACQ_REL;
    if ((bits & CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES) != 0) required |= CL_DEVICE_ATOMIC_SCOPE_DEVICE;
    expect_equal(name, bits, bits | required);
  };
  check("CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES", CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, 0);
  check("CL_DEVICE_ATOMIC_FENCE_CAPABILITIES", CL_DEVICE_ATOMIC_FENCE_CAPABILITIES,
        CL_DEVICE_ATOMIC_ORDER_ACQ_REL);
}

// Each has a minimum where its feature is present, and is 0 elsewhere.
CLEXACT_CASE(Claims, limits) {
  if (!has_version(device, 200)) return;
  const auto check = [&](Feature feature, const char* name, cl_device_info query, cl_ulong minimum) {
    const cl_ulong limit = query_number(device, query);
    (reports(device, feature) ? expect_at_least(name, limit, minimum) : expect_equal(name, limit, 0));
  };
#define NAMED(query) #query, query
  constexpr cl_ulong kib = 1024;
  check(Feature::pipes, NAMED(CL_DEVICE_MAX_PIPE_ARGS), 16);
  check(Feature::pipes, NAMED(CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS), 1);
  check(Feature::pipes, NAMED(CL_DEVICE_PIPE_MAX_PACKET_SIZE), kib);
  check(Feature::program_scope_globals, NAMED(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE), 64 * kib);
  check(Feature::program_scope_globals, NAMED(CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE), 0);
  const cl_ulong properties = query_number(device, CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES);
  constexpr cl_ulong required_properties = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;
  expect_equal("CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES", properties,
               reports(device, Feature::device_enqueue) ? properties | required_properties : 0);
  check(Feature::device_enqueue, NAMED(CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE), 16 * kib);
  check(Feature::device_enqueue, NAMED(CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE),
        (device.claims().embedded_profile ? 64 : 256) * kib);
  check(Feature::device_enqueue, NAMED(CL_DEVICE_MAX_ON_DEVICE_QUEUES), 1);
  check(Feature::device_enqueue, NAMED(CL_DEVICE_MAX_ON_DEVICE_EVENTS), kib);
#undef NAMED
}

// Each macro's value, or 0 where it is not defined. An extension's macro may have no value, and counts as 1.
Values macro_values(const Device& device, const std::string& options,
                    const std::vector<std::string>& macros) {
  Source source{.files = {"claims/macros.cl"}, .options = options};
  for (std::size_t i = 0; i < macros.size(); ++i) {
    source.preamble += fmt::format("#ifdef {0}\n#define VALUE_{1} {2}\n#else\n#define VALUE_{1} 0\n#endif\n",
                                   macros[i], i, macros[i].starts_with("cl_") ? "1" : macros[i]);
    source.macros["VALUES"] += fmt::format("VALUE_{}, ", i);
  }
  const Array out = Array::poisoned(device, Type::u32, macros.size());
  Program(device, source).run("macros", {{macros.size()}}, out);
  return out.read();
}

CLEXACT_CASE(Claims, feature_macros) {
  if (!has_version(device, 300)) return;
  std::set<std::string> names = device.claims().c_features;
  // A driver's own names go into source, so only those that are plainly a macro's.
  std::erase_if(names, [](const std::string& name) {
    return !name.starts_with("__opencl_c_") ||
           name.find_first_not_of("_abcdefghijklmnopqrstuvwxyz0123456789") < name.size();
  });
  names.insert({"__opencl_c_images", "__opencl_c_read_write_images", "__opencl_c_3d_image_writes",
                "__opencl_c_int64"});
  for (const FeatureClaim& claim : feature_claims()) names.emplace(claim.macro);
  names.erase("");
  const std::vector macros(names.begin(), names.end());
  const Values values = macro_values(device, modern_std_option(device.claims()), macros);
  for (std::size_t i = 0; i < macros.size(); ++i) {
    expect_equal(macros[i], values[i], device.claims().c_features.count(macros[i]));
  }
}

// Those that change the language. The Fp64 suite has double's.
CLEXACT_CASE(Claims, extension_macros) {
  std::vector<std::string> macros = split(
      "fp16 byte_addressable_store global_int32_base_atomics global_int32_extended_atomics "
      "local_int32_base_atomics "
      "local_int32_extended_atomics int64_base_atomics int64_extended_atomics 3d_image_writes depth_images "
      "extended_bit_ops integer_dot_product subgroups subgroup_extended_types subgroup_non_uniform_vote "
      "subgroup_ballot subgroup_non_uniform_arithmetic subgroup_shuffle subgroup_shuffle_relative "
      "subgroup_clustered_reduce subgroup_rotate work_group_uniform_arithmetic select_fprounding_mode",
      " ");
  for (std::string& macro : macros) macro.insert(0, "cl_khr_");
  const Values values = macro_values(device, modern_std_option(device.claims()), macros);
  for (std::size_t i = 0; i < macros.size(); ++i) {
    expect_alike(macros[i], values[i] != 0, device.claims().has_extension(macros[i]),
                 "the macro and CL_DEVICE_EXTENSIONS");
  }
}

void expect_language(const Device& device, const std::string& option, int language) {
  const Values values = macro_values(device, option, {"__OPENCL_C_VERSION__", "__OPENCL_VERSION__"});
  const auto version = static_cast<std::uint64_t>(device.claims().version);
  if (language >= 120) expect_equal("__OPENCL_C_VERSION__", values[0], static_cast<std::uint64_t>(language));
  if (version <= 200) return expect_equal("__OPENCL_VERSION__", values[1], version);
  expect_at_least("__OPENCL_VERSION__", values[1], 201);
}

CLEXACT_CASE(Claims, std_default) {
  expect_language(device, "", std::min(device.claims().version, 120));
}

// OpenCL C, "Preprocessor Directives and Macros", and the API's "Preprocessor Options".
CLEXACT_CASE(Claims, option_macros) {
  const Values values = macro_values(device, "-D BARE -cl-fast-relaxed-math -D GIVEN=37",
                                     {"BARE", "GIVEN", "__FAST_RELAXED_MATH__"});
  expect_values("-D", slice(values, 0, 2), {1, 37});
  expect_equal("with -cl-fast-relaxed-math", values[2], 1);
  if (current_test().settings.build_options.contains("-cl-fast-relaxed-math")) return;
  expect_values("without -cl-fast-relaxed-math", macro_values(device, "", {"__FAST_RELAXED_MATH__"}), {0});
}

// The API's "Math Intrinsics Options".
CLEXACT_CASE(Claims, single_precision_constant) {
  if (!device.claims().has_type(Type::f64)) return skip_test("the device does not claim double");
  Program program(
      device,
      {.files = {"claims/literal.cl"}, .types = {Type::f64}, .options = "-cl-single-precision-constant"});
  const Array tenths = Array::poisoned(device, Type::f64, 2);
  program.run("tenths", {{1}}, tenths);
  const Values values = tenths.read();
  expect_that("stored", values[0] == std::bit_cast<std::uint64_t>(double{0.1F}), "0.1 is a float");
  expect_that("negated", values[1] == std::bit_cast<std::uint64_t>(double{-0.1F}), "-0.1 is a float");
}

// The API's "Options Controlling the OpenCL C Version".
void test_language(const Device& device, int language) {
  const std::string option = fmt::format("-cl-std=CL{}.{}", language / 100, language / 10 % 10);
  if (device.claims().c_versions.contains(language)) return expect_language(device, option, language);
  bool builds = true;
  try {
    device.build("kernel void nothing() {}", option);
  } catch (const BuildError&) {
    builds = false;
  }
  expect_that("unlisted", !builds, "a language that the device does not list fails to build");
}

const Suite suite([](Cases& cases) {
  for (const int language : {110, 120, 200, 300, 310}) {
    cases.push_back({"Claims", fmt::format("std_cl{}_{}", language / 100, language / 10 % 10),
                     [=](Device& device) { test_language(device, language); }});
  }
});

}  // namespace
}  // namespace clexact
