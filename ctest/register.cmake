# Read by ctest each time it starts. See docs/guides/ctest.md.
# It must also work with the older ctest of a test machine.
cmake_policy(VERSION 3.25...4.4)

# Adds an entry that runs the `count` tests that `filter` selects.
function(clexact_add_entry program folder area device name filter count)
  # Generous, because clexact's own --timeout catches a hung driver much sooner.
  string(TOLOWER "$ENV{CLEXACT_TIER}" tier)
  set(seconds_per_test 120)
  if(tier STREQUAL "smoke")
    set(seconds_per_test 30)
  elseif(tier STREQUAL "full")
    set(seconds_per_test 3600)
  endif()
  math(EXPR timeout "600 + ${count} * ${seconds_per_test}")

  string(TOLOWER "device_${device}" resource)
  string(REPLACE "/" "." stem "${name}")
  add_test("${name}" "${program}" "--gtest_filter=${filter}" --skip-status=77
    "--gtest_output=xml:${folder}/${stem}.xml" "--results=${folder}/${stem}.jsonl")
  set_tests_properties("${name}" PROPERTIES
    LABELS "conformance;${area};${device}" TIMEOUT ${timeout} SKIP_RETURN_CODE 77 RESOURCE_GROUPS "${resource}:1")
endfunction()

# Each device is a resource with one slot. ctest follows RESOURCE_GROUPS only if it has such a file.
function(clexact_write_resources file devices)
  string(TOLOWER "${devices}" devices)
  list(REMOVE_DUPLICATES devices)
  list(TRANSFORM devices REPLACE ".+" [["device_\0": [{"id": "0", "slots": 1}] ]])
  list(JOIN devices ", " resources)
  file(WRITE "${file}" "{\"version\": {\"major\": 1, \"minor\": 0}, \"local\": [{${resources}}]}\n")
endfunction()

function(clexact_register program)
  get_filename_component(program "${program}" ABSOLUTE)
  set(list_tests "${program}" --gtest_list_tests --gtest_filter=*)
  execute_process(COMMAND ${list_tests} OUTPUT_VARIABLE listing RESULT_VARIABLE status ERROR_VARIABLE errors)
  string(REGEX MATCHALL "\n[A-Za-z0-9_]+\\.|\n  [^ \n]+" lines "\n${listing}")

  set(folder "$ENV{CLEXACT_CTEST_OUTPUT}")
  if(folder STREQUAL "")
    set(folder results)
  endif()
  # Under ctest, CMake has no current folder to resolve a relative path against.
  execute_process(COMMAND pwd OUTPUT_VARIABLE here OUTPUT_STRIP_TRAILING_WHITESPACE)
  get_filename_component(folder "${folder}" ABSOLUTE BASE_DIR "${here}")

  # The other entries name their devices, so only this one fails for a driver that gave none. Its results make a
  # report on the folder red. The pattern matches any output, so it fails even if discovery works when tried again.
  if(NOT status EQUAL 0 OR NOT lines OR errors MATCHES "clexact: the driver [^\n]* gave no device")
    add_test(discovery "${program}" --gtest_filter=Claims.canary/* "--results=${folder}/discovery.jsonl")
    set_tests_properties(discovery PROPERTIES LABELS conformance TIMEOUT 600 FAIL_REGULAR_EXPRESSION ".|^$")
  else()
    file(REMOVE "${folder}/discovery.jsonl" "${folder}/discovery.jsonl.aborted.jsonl")
  endif()
  if(NOT status EQUAL 0 OR NOT lines)
    return()
  endif()

  string(REGEX MATCHALL "/[A-Za-z0-9_]+" devices "${lines}")
  string(REPLACE "/" "" devices "${devices}")
  clexact_write_resources("${folder}/resources.json" "${devices}")
  set(CTEST_RESOURCE_SPEC_FILE "${folder}/resources.json" PARENT_SCOPE)

  set(per_test "$ENV{CLEXACT_CTEST_PER_TEST}")
  set(groups "")
  foreach(line IN LISTS lines)
    if(line MATCHES "^\n([^ ]+)\\.$")
      set(area ${CMAKE_MATCH_1})
    elseif(line MATCHES "^\n  (.+)/(.+)$")
      set(device ${CMAKE_MATCH_2})
      if(per_test)
        set(name ${area}.${CMAKE_MATCH_1}/${device})
        clexact_add_entry("${program}" "${folder}" ${area} ${device} ${name} ${name} 1)
      elseif(DEFINED count_${area}/${device})
        math(EXPR count_${area}/${device} "${count_${area}/${device}} + 1")
      else()
        set(count_${area}/${device} 1)
        list(APPEND groups ${area}/${device})
      endif()
    endif()
  endforeach()

  foreach(group IN LISTS groups)
    string(REPLACE "/" ";" area_and_device ${group})
    string(REPLACE "/" ".*/" filter ${group})
    clexact_add_entry("${program}" "${folder}" ${area_and_device} ${group} ${filter} ${count_${group}})
  endforeach()
endfunction()
