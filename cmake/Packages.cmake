# What is installed beside each folder's own files, and the packages that `cpack` makes. See docs/guides/installing.md.

configure_file(docs/clexact.1.in clexact.1 @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/clexact.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC PATTERN *.in EXCLUDE)

# The tarball brings its libraries. An RPATH, unlike a RUNPATH, puts them before those in LD_LIBRARY_PATH,
# where GPU toolkits keep an ICD loader of their own.
set(bundled lib/clexact)
file(RELATIVE_PATH from_program /${CMAKE_INSTALL_BINDIR} /${bundled})
set_target_properties(clexact PROPERTIES
  INSTALL_RPATH $ORIGIN/${from_program} INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
target_link_options(clexact PRIVATE LINKER:--disable-new-dtags)
foreach(library IN LISTS MPFR_LINK_LIBRARIES SLEEF_LINK_LIBRARIES SQLite3_LIBRARIES OpenCL_LIBRARIES)
  file(REAL_PATH ${library} file)
  if(file MATCHES "([^/]+\\.so\\.[0-9]+)[.0-9]*$")
    install(FILES ${file} DESTINATION ${bundled} RENAME ${CMAKE_MATCH_1} COMPONENT libraries EXCLUDE_FROM_ALL)
  endif()
endforeach()
include(cmake/Notices.cmake)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME clexact-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The clexact maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "OpenCL conformance suite that judges results against MPFR")
set(CPACK_PACKAGE_DESCRIPTION "It tests every device of every installed driver, alone, under CTest or on a Slurm farm.")
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/PackageOptions.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "opencl-icd, cmake, slurm-client")
include(CPack)
