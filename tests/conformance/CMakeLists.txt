librett_add_test_program(conformance
  SOURCES batches.c calls.c conformance.c large.c random.c scaling.c shapes.c target.c
    views.c
  LIBRARIES rett_emulator)
librett_add_gpu_sources(test_conformance sweep.cu)

foreach(target host emulated gpu)
  librett_add_test_run(conformance_${target} COMMAND test_conformance
    ENVIRONMENT RETT_TEST_TARGET=${target} LABELS ${target})
endforeach()
if(NOT LIBRETT_SANITIZE) # then the emulator has time for every candidate of a small case
  set_property(TEST conformance_emulated APPEND PROPERTY ENVIRONMENT
    RETT_TEST_CANDIDATE_BYTES=8000000)
endif()

# These need 9 GiB each and the host takes minutes, so plain ctest leaves them out:
# ctest -C large -L large
foreach(target host gpu)
  add_test(NAME large_${target} COMMAND test_conformance CONFIGURATIONS large)
  set_tests_properties(large_${target} PROPERTIES SKIP_RETURN_CODE 77 RUN_SERIAL ON
    ENVIRONMENT "RETT_TEST_TARGET=${target};RETT_TEST_LARGE=1" LABELS "large;${target}")
endforeach()
