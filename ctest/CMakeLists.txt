# Devices are found when ctest runs, since the machine that builds is often not the one that tests.
function(write_entry_point file register program)
  file(GENERATE OUTPUT ${file} CONTENT "include([==[${register}]==])\nclexact_register([==[${program}]==])\n")
endfunction()

write_entry_point(${CMAKE_CURRENT_BINARY_DIR}/entries.cmake ${CMAKE_CURRENT_SOURCE_DIR}/register.cmake
  $<TARGET_FILE:clexact>)
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/entries.cmake)

# ctest reads a folder's CTestTestfile.cmake from within it, so relative paths let an installation move.
set(installed ${CMAKE_INSTALL_DATADIR}/clexact)
file(RELATIVE_PATH program /${installed} /${CMAKE_INSTALL_BINDIR}/clexact)
write_entry_point(${CMAKE_CURRENT_BINARY_DIR}/installed.cmake ./register.cmake ${program})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/installed.cmake DESTINATION ${installed} RENAME CTestTestfile.cmake)
file(GENERATE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/program.cmake
  CONTENT "default(PROGRAM \"\${CMAKE_CURRENT_LIST_DIR}/${program}\")\n")
install(FILES register.cmake nightly.cmake ${CMAKE_CURRENT_BINARY_DIR}/program.cmake DESTINATION ${installed})
install(DIRECTORY expectations DESTINATION ${installed})
