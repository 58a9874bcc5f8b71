# Read by cpack once for each kind of package. The .deb depends on the libraries that the tarball holds.
if(CPACK_CLEXACT_MISSING_NOTICES)
  message(FATAL_ERROR "A package must carry these licence notices, which were not found: ${CPACK_CLEXACT_MISSING_NOTICES}")
endif()
if(CPACK_GENERATOR STREQUAL "TGZ")
  list(GET CPACK_INSTALL_CMAKE_PROJECTS 0 build_folder)
  list(APPEND CPACK_INSTALL_CMAKE_PROJECTS "${build_folder}" clexact libraries /)
endif()
