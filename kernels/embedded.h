#pragma once

#include <string>
#include <string_view>

namespace clexact {

// The text of a file under kernels/, such as "sweep/digest.cl". Throws if there is none.
std::string kernel_file(std::string_view path);

}  // namespace clexact
