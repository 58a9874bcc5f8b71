add_executable(clexact_soft_cost EXCLUDE_FROM_ALL soft_cost.cpp ${PROJECT_SOURCE_DIR}/fixtures/soft/headers.cpp)
target_link_libraries(clexact_soft_cost PRIVATE clexact_kernels OpenCL::OpenCL)

add_executable(clexact_bench EXCLUDE_FROM_ALL against_cts.cpp cts.cpp timed_run.cpp)
target_link_libraries(clexact_bench PRIVATE ${CLEXACT_PROGRAM_PARTS})
add_dependencies(clexact_bench clexact)
