add_library(clexact_plants STATIC plant.cpp)
target_link_libraries(clexact_plants PUBLIC clexact_options)
target_compile_definitions(clexact_plants PRIVATE CLEXACT_PLANTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}/plants")

add_library(clexact_fault_layer MODULE layer.cpp calls.cpp claims.cpp intermittent.cpp
  ${PROJECT_SOURCE_DIR}/fixtures/text/text.cpp ${PROJECT_SOURCE_DIR}/fixtures/text/words.cpp)
target_link_libraries(clexact_fault_layer PRIVATE clexact_plants)
target_include_directories(clexact_fault_layer PRIVATE ${OpenCL_INCLUDE_DIRS})
# Its copy of libstdc++ must not stand in for the driver's.
target_link_options(clexact_fault_layer PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(clexact_plants clexact_fault_layer PROPERTIES
  POSITION_INDEPENDENT_CODE ON LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_executable(clexact_faults campaign.cpp)
target_link_libraries(clexact_faults PRIVATE clexact_plants clexact_test_support clexact_fixtures clexact_reference)
add_dependencies(clexact_faults clexact clexact_fault_layer)

add_test(NAME planted_faults_on_pocl COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/rotate.sh $<TARGET_FILE:clexact_faults> --device=pocl_*)
add_test(NAME intermittent_faults_on_pocl
  COMMAND clexact_faults --device=pocl_* --gtest_filter=Fault.*_launch*_is_dropped:Fault.one_*:Fault.gpu_*)
set_tests_properties(planted_faults_on_pocl intermittent_faults_on_pocl PROPERTIES LABELS project TIMEOUT 900)
