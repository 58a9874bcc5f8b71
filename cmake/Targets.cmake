option(CLEXACT_WERROR "Treat compiler warnings as errors" OFF)
set(CLEXACT_SANITIZE "" CACHE STRING "What to pass to -fsanitize=")
# A generator expression cannot test CLEXACT_SANITIZE itself, whose commas would separate parameters.
string(COMPARE NOTEQUAL "${CLEXACT_SANITIZE}" "" CLEXACT_IS_SANITIZED)

add_library(clexact_options INTERFACE)
target_include_directories(clexact_options INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_options(clexact_options INTERFACE
  -Wall -Wextra -Wconversion -Wno-missing-field-initializers $<$<BOOL:${CLEXACT_WERROR}>:-Werror>
  # Loops that must vectorise join their conditions with & and |.
  "$<$<CXX_COMPILER_ID:Clang>:-Wno-bitwise-instead-of-logical;-Wno-bitwise-conditional-parentheses>"
  -ffp-contract=off)
# Intel's runtime needs a newer libstdc++ than the system's, and cannot get it once that one is loaded.
# So no shared C++ library may be linked either.
add_library(clexact_fmt STATIC ${CMAKE_CURRENT_LIST_DIR}/fmt_library.cpp)
target_include_directories(clexact_fmt SYSTEM PUBLIC $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_options(clexact_fmt PRIVATE -O1)
set_target_properties(clexact_fmt PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(clexact_options INTERFACE clexact_fmt)
if(CLEXACT_SANITIZE)  # their runtimes load the shared libstdc++ in any case
  set(is_sanitized $<NOT:$<BOOL:$<TARGET_PROPERTY:UNSANITIZED>>>)
  target_compile_options(clexact_options INTERFACE $<${is_sanitized}:-fsanitize=${CLEXACT_SANITIZE}>
    -fno-sanitize-recover=all -g1 -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS)
  target_link_options(clexact_options INTERFACE $<${is_sanitized}:-fsanitize=${CLEXACT_SANITIZE}>)
else()
  target_link_options(clexact_options INTERFACE -static-libstdc++ -static-libgcc)
endif()

# For code that runs once per value. Instrumented code takes several times as long to optimise.
set(CLEXACT_FAST_OPTIONS $<IF:${CLEXACT_IS_SANITIZED},-O1,-O3> -fno-math-errno -fno-trapping-math)

# Builds every source under the current folder as one object library, so that suites register themselves.
# FAST marks code that runs once per value. Without a build type, the rest is built for compile time.
function(clexact_library name)
  cmake_parse_arguments(ARG "FAST" "" "LINKS" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(${name} OBJECT ${sources})
  target_link_libraries(${name} PUBLIC clexact_options ${ARG_LINKS})
  if(ARG_FAST)
    target_compile_options(${name} PRIVATE ${CLEXACT_FAST_OPTIONS})
  elseif(NOT CMAKE_BUILD_TYPE)
    target_compile_options(${name} PRIVATE -Og)
  endif()
endfunction()
