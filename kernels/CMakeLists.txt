# Embeds every OpenCL C file as a raw string. Editing one configures again.
file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cl *.clh)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
set(EMBEDDED_FILES "")
foreach(path IN LISTS files)
  file(READ ${path} text)
  string(APPEND EMBEDDED_FILES "{\"${path}\", R\"clexact(${text})clexact\"},\n")
endforeach()
configure_file(embedded.cpp.in embedded.cpp @ONLY)

add_library(clexact_kernels STATIC ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
target_link_libraries(clexact_kernels PUBLIC clexact_options)

# For users' own kernels: #include <clexact/soft/binary64.clh>
include(GNUInstallDirs)
install(DIRECTORY soft DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/clexact COMPONENT headers)
