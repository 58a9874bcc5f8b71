#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include <string>

namespace clexact {

// The driver's own entry points.
extern cl_icd_dispatch driver;

// Whether the last program that was created is one that the plant is for. If so, it prints planted_mark.
bool strikes();

// Each puts a named change into the layer's entry points, and throws std::out_of_range if there is none.
void plant_claim(const std::string& name, cl_icd_dispatch& layer);
void plant_calls(const std::string& name, cl_icd_dispatch& layer);

}  // namespace clexact
