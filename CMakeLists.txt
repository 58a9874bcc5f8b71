cmake_minimum_required(VERSION 4.4)
project(clexact VERSION 0.1.0 LANGUAGES CXX)

# GCC 16 is the supported compiler. GCC 13 is the oldest that must work, because GPU machines have it.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  message(FATAL_ERROR "${CMAKE_CXX_COMPILER} is GCC ${CMAKE_CXX_COMPILER_VERSION}; clexact needs GCC 16, or at least 13.")
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF) # there are no modules, and scanning preprocesses each file twice
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(CTest)
include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)

add_subdirectory(reference)
add_subdirectory(kernels)
add_subdirectory(fixtures)
add_subdirectory(suites)
add_subdirectory(tools)
add_subdirectory(ctest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
add_subdirectory(bench)
include(cmake/Packages.cmake)
