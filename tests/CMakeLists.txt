add_library(clexact_test_support STATIC support/program.cpp)
target_link_libraries(clexact_test_support PUBLIC clexact_options GTest::gtest)
target_compile_definitions(clexact_test_support PRIVATE
  CLEXACT_SOURCE_DIR="${PROJECT_SOURCE_DIR}" CLEXACT_BINARY_DIR="${PROJECT_BINARY_DIR}")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(clexact_tests ${sources})
target_link_libraries(clexact_tests PRIVATE clexact_test_support clexact_fixtures clexact_reference GTest::gtest_main)
if(NOT CMAKE_BUILD_TYPE)
  target_compile_options(clexact_tests PRIVATE -Og)
endif()
add_dependencies(clexact_tests clexact)

# A driver that misbehaves on request, and clexact with cases that do.
add_library(clexact_fake_icd MODULE harness/fake_icd.cpp)
target_link_libraries(clexact_fake_icd PRIVATE clexact_options)
target_include_directories(clexact_fake_icd PRIVATE ${OpenCL_INCLUDE_DIRS})
set_target_properties(clexact_fake_icd PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_executable(clexact_probe harness/probe_cases.cpp)
target_link_libraries(clexact_probe PRIVATE ${CLEXACT_PROGRAM_PARTS})
add_dependencies(clexact_tests clexact_fake_icd clexact_probe)

add_subdirectory(faults)
add_dependencies(clexact_tests clexact_fault_layer)

# These stand for a driver, which programs without a sanitizer load too.
set_target_properties(clexact_fake_icd clexact_fault_layer clexact_plants PROPERTIES UNSANITIZED ON)

include(GoogleTest)
set_target_properties(clexact_tests PROPERTIES TEST_LAUNCHER ${CMAKE_CURRENT_SOURCE_DIR}/support/launch_test.sh)
gtest_discover_tests(clexact_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES LABELS project TIMEOUT 600)

# A slice of the real thing.
add_test(NAME smoke_slice_on_pocl COMMAND clexact --tier=smoke --device=pocl_cpu --ledger=off
  --gtest_filter=Claims.*:Fp64.*:Rounding.*:*.add_f*:*.sin_f*:*.convert_int_sat_rte_f32/*:*.vstore_half_rtp_f*)
set_tests_properties(smoke_slice_on_pocl PROPERTIES LABELS project TIMEOUT 600)

# The reference's tests alone need no driver, so a cross build can run them in its emulator.
file(GLOB sources CONFIGURE_DEPENDS reference/*_test.cpp)
add_executable(clexact_reference_tests EXCLUDE_FROM_ALL ${sources}
  ${PROJECT_SOURCE_DIR}/fixtures/sweep/generator.cpp ${PROJECT_SOURCE_DIR}/fixtures/sweep/inputs.cpp
  ${PROJECT_SOURCE_DIR}/fixtures/text/text.cpp)
target_link_libraries(clexact_reference_tests PRIVATE clexact_reference clexact_kernels GTest::gtest_main)
target_compile_options(clexact_reference_tests PRIVATE -O1)
add_custom_target(test_reference COMMAND clexact_reference_tests USES_TERMINAL)
