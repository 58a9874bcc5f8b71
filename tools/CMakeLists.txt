clexact_library(clexact_tools LINKS clexact_fixtures CLI11::CLI11)

# An object library passes its objects only to what links it directly.
set(CLEXACT_PROGRAM_PARTS clexact_tools clexact_suites clexact_fixtures clexact_reference)
set(CLEXACT_PROGRAM_PARTS ${CLEXACT_PROGRAM_PARTS} PARENT_SCOPE)
add_executable(clexact)
target_link_libraries(clexact PRIVATE ${CLEXACT_PROGRAM_PARTS})
install(TARGETS clexact)
