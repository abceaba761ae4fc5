# Helpers for the Check suites.

find_package(PkgConfig REQUIRED)

# Archives are preferred, so that the test programs run on a GPU machine that has no Check.
list(PREPEND CMAKE_FIND_LIBRARY_SUFFIXES .a)
pkg_check_modules(CHECK REQUIRED check)
list(POP_FRONT CMAKE_FIND_LIBRARY_SUFFIXES)
list(FILTER CHECK_LINK_LIBRARIES INCLUDE REGEX "check|subunit")
add_library(rett_check INTERFACE)
target_include_directories(rett_check SYSTEM INTERFACE ${CHECK_INCLUDE_DIRS})
target_link_libraries(rett_check INTERFACE ${CHECK_LINK_LIBRARIES} rt m Threads::Threads)

# librett_add_test_program(<name> SOURCES <file>... [LIBRARIES <target>...])
# Builds bin/test_<name>, which sees the library's internals and tests/support.
function(librett_add_test_program name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;LIBRARIES")
  add_executable(test_${name} ${ARG_SOURCES})
  target_link_libraries(test_${name} PRIVATE ${ARG_LIBRARIES} rett_test_support)
endfunction()

# librett_add_test_run(<name> COMMAND <word>... [LABELS <label>...] [ENVIRONMENT <name=value>...])
# Registers a command with CTest. Exit status 77 reports it as skipped.
function(librett_add_test_run name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "COMMAND;LABELS;ENVIRONMENT")
  add_test(NAME ${name} COMMAND ${ARG_COMMAND})
  # Tests run side by side, so idle threads must not spin.
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900 LABELS "${ARG_LABELS}"
    ENVIRONMENT "OMP_WAIT_POLICY=passive;${ARG_ENVIRONMENT}")
endfunction()

# librett_add_test(<name> SOURCES <file>... [LIBRARIES <target>...] [LABELS <label>...])
# Both of the above, for a suite that runs once.
function(librett_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;LIBRARIES;LABELS")
  librett_add_test_program(${name} SOURCES ${ARG_SOURCES} LIBRARIES ${ARG_LIBRARIES})
  librett_add_test_run(${name} COMMAND test_${name} LABELS ${ARG_LABELS})
endfunction()
