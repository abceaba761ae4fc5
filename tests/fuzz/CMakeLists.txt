# Compiled in every build, so that they are linted and do not rot. run.sh makes the build in which
# they link against libFuzzer.
foreach(target planner tuning)
  if(LIBRETT_SANITIZE MATCHES "fuzzer-no-link")
    add_executable(fuzz_${target} ${target}.c)
    target_link_options(fuzz_${target} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz_${target} OBJECT ${target}.c)
  endif()
  target_link_libraries(fuzz_${target} PRIVATE rett_emulator rett_test_support)
endforeach()
