#pragma once

// Ways to wrap one entry point of the layer.

#include <map>
#include <tuple>

#include "tests/faults/layer.h"

namespace clexact {

using Layer = cl_icd_dispatch;

// Passes each call on, after `change` has had the chance to alter its arguments or to end the process.
template <auto Entry, class Change>
void before(Layer& layer, Change /*change*/) {
  layer.*Entry = [](auto... arguments) {
    if (strikes()) Change()(arguments...);
    return (driver.*Entry)(arguments...);
  };
}

// For an entry point that takes a queue first and an event last. `condition` gets the other arguments.
template <auto Entry, class Condition>
void do_nothing_if(Layer& layer, Condition /*condition*/) {
  layer.*Entry = [](cl_command_queue queue, auto... arguments) {
    if (!Condition()(arguments...) || !strikes()) return (driver.*Entry)(queue, arguments...);
    cl_event* event = std::get<sizeof...(arguments) - 1>(std::tuple(arguments...));
    return driver.clEnqueueMarkerWithWaitList(queue, 0, nullptr, event);
  };
}

inline size_t size_of(cl_mem buffer) {
  size_t size = 0;
  driver.clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, nullptr);
  return size;
}

using Sizes = const size_t*;
using Plants = std::map<std::string, void (*)(Layer&)>;

// Faults that strike one call among many.
Plants make_intermittent_plants();

}  // namespace clexact
