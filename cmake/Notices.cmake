# Installs the notices that third-party code requires: Debian's copyright file for each library, the licence texts
# that those files cite, and an index. cpack refuses to make a package if one is absent; see PackageOptions.cmake.

set(notice_directory ${CMAKE_INSTALL_DOCDIR}/third-party)
set(CPACK_CLEXACT_MISSING_NOTICES "")

function(install_notice source name)
  if(EXISTS ${source})
    file(REAL_PATH ${source} source)
    install(FILES ${source} DESTINATION ${notice_directory} RENAME ${name})
  else()
    list(APPEND CPACK_CLEXACT_MISSING_NOTICES ${source})
  endif()
  return(PROPAGATE CPACK_CLEXACT_MISSING_NOTICES)
endfunction()

# Each argument after `table` is "name|licence|Debian package". The variable `table` receives a Markdown row for each.
function(add_notices table)
  foreach(library IN LISTS ARGN)
    string(REPLACE "|" ";" fields "${library}")
    list(POP_FRONT fields name licence package)
    set(copyright /usr/share/doc/${package}/copyright)
    set(version "")
    if(CMAKE_SYSROOT AND EXISTS ${CMAKE_SYSROOT}${copyright})
      string(PREPEND copyright ${CMAKE_SYSROOT})
    endif()
    execute_process(COMMAND dpkg-query --show "--showformat=\${source:Package}=\${source:Version}\n" ${package}
      OUTPUT_VARIABLE version ERROR_QUIET)
    string(REGEX MATCH "[^\n]+" version "${version}")
    install_notice(${copyright} ${package}.copyright)
    string(APPEND ${table} "| ${name} | ${licence} | ${package}.copyright | `${version}` |\n")
  endforeach()
  return(PROPAGATE ${table} CPACK_CLEXACT_MISSING_NOTICES)
endfunction()

add_notices(compiled_in
  "Boost|BSL-1.0|libboost${Boost_VERSION_MAJOR}.${Boost_VERSION_MINOR}-dev"
  "Chart.js|MIT|libjs-chart.js"
  "CLI11|BSD-3-Clause|libcli11-dev"
  "fmt|MIT|libfmt-dev"
  "GoogleTest|BSD-3-Clause|libgtest-dev"
  "JSON for Modern C++|MIT|nlohmann-json3-dev"
  "OpenCL C++ bindings|Apache-2.0|opencl-clhpp-headers"
  "OpenCL headers|Apache-2.0|opencl-c-headers"
  "toml++|MIT|libtomlplusplus-dev"
  "xxHash|BSD-2-Clause|libxxhash-dev"
  "zlib|Zlib|zlib1g-dev")
add_notices(shared_libraries
  "GNU MP|LGPL-3.0-or-later|libgmp10"
  "GNU MPFR|LGPL-3.0-or-later|libmpfr6"
  "ocl-icd|BSD-2-Clause|ocl-icd-libopencl1"
  "SLEEF|BSL-1.0|libsleef3"
  "SQLite|Public domain|libsqlite3-0")
# The LGPL is a set of permissions added to the GPL, and requires a copy of both.
foreach(licence Apache-2.0 GPL-3 LGPL-3)
  install_notice(/usr/share/common-licenses/${licence} ${licence})
endforeach()

configure_file(cmake/third-party.md.in third-party.md @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/third-party.md DESTINATION ${notice_directory} RENAME README.md)
