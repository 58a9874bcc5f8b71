// An OpenCL layer that gives the driver under it the plants that PLANTS names. This file rewrites programs.
#include "tests/faults/layer.h"

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstring>

#include "fixtures/text/text.h"
#include "tests/faults/plant.h"

namespace clexact {

cl_icd_dispatch driver;

namespace {

cl_icd_dispatch layer;
// Never destroyed, since a driver's threads may outlive this library's statics.
std::vector<Plant>& plants = *new std::vector<Plant>;
std::atomic<bool> is_armed;

void announce() {
  std::fprintf(stderr, "%s\n", planted_mark);
}

std::string replaced(std::string text, const Plant::Replacements& replacements) {
  for (const auto& [from, to] : replacements) {
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
      text.replace(at, from.size(), to);
  }
  return text;
}

Plant::Replacements edits_of(const Plant& plant) {
  Plant::Replacements edits = plant.edits;
  for (const auto& [pattern, value] : plant.gives) {
    for (const char* width : {"", "2", "3", "4", "8", "16"}) {
      const std::string call = replaced(pattern, {{"{n}", width}});
      edits["result = " + call + ";"] =
          replaced("result = LANEWISE(@call, (@value));", {{"@call", call}, {"@value", value}});
    }
  }
  return edits;
}

std::string rewritten(const std::string& source, const Plant& plant) {
  const Plant::Replacements edits = edits_of(plant);
  const std::string edited = replaced(source, edits);
  if (edited == source && (plant.prelude.empty() || !edits.empty())) return source;
  announce();
  const std::string helpers =
      plant.gives.empty() ? "" : read_text_file(plants_folder() / "lanewise.clh", 1 << 16);
  return helpers + plant.prelude + "\n" + edited;
}

cl_program create_program(cl_context context, cl_uint count, const char** strings, const size_t* lengths,
                          cl_int* status) {
  std::string source;
  for (cl_uint i = 0; i < count; ++i)
    source.append(strings[i], lengths != nullptr && lengths[i] != 0 ? lengths[i] : std::strlen(strings[i]));
  for (const Plant& plant : plants) {
    is_armed = source.contains(plant.where);
    if (is_armed) source = rewritten(source, plant);
  }
  const char* text = source.c_str();
  return driver.clCreateProgramWithSource(context, 1, &text, nullptr, status);
}

cl_int build_program(cl_program program, cl_uint count, const cl_device_id* devices, const char* given,
                     void (*notify)(cl_program, void*), void* data) {
  // A replacement for ^ adds options to every build.
  const std::string before = std::string("^ ") + (given == nullptr ? "" : given);
  std::string options = before;
  for (const Plant& plant : plants) {
    if (is_armed) options = replaced(options, plant.options);
  }
  if (options != before) announce();
  return driver.clBuildProgram(program, count, devices, trimmed(replaced(options, {{"^", ""}})).c_str(),
                               notify, data);
}

void install() {
  layer.clCreateProgramWithSource = create_program;
  layer.clBuildProgram = build_program;
  const std::vector<Plant> all = read_plants();
  for (const std::string& name : split(environment_value("PLANTS"), ", ")) {
    const auto plant = std::ranges::find(all, name, &Plant::name);
    if (plant == all.end()) throw std::runtime_error("there is no plant " + name);
    plants.push_back(*plant);
    is_armed = plant->where.empty();
    for (const std::string& claim : plant->claims) plant_claim(claim, layer);
    if (!plant->calls.empty()) plant_calls(plant->calls, layer);
  }
}

}  // namespace

bool strikes() {
  if (is_armed) announce();
  return is_armed;
}

}  // namespace clexact

cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void* param_value,
                      size_t* param_value_size_ret) {
  const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
  if (param_name != CL_LAYER_API_VERSION || (param_value != nullptr && param_value_size < sizeof version))
    return CL_INVALID_VALUE;
  if (param_value != nullptr) std::memcpy(param_value, &version, sizeof version);
  if (param_value_size_ret != nullptr) *param_value_size_ret = sizeof version;
  return CL_SUCCESS;
}

// An exception ends the process. An error would only make the loader go on without the layer.
cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch* target_dispatch, cl_uint* num_entries_ret,
                   const cl_icd_dispatch** layer_dispatch_ret) {
  const std::size_t bytes = std::min(num_entries * sizeof(void*), sizeof(cl_icd_dispatch));
  std::memcpy(&clexact::driver, target_dispatch, bytes);
  clexact::layer = clexact::driver;
  clexact::install();
  *num_entries_ret = static_cast<cl_uint>(bytes / sizeof(void*));
  *layer_dispatch_ret = &clexact::layer;
  return CL_SUCCESS;
}
