if(ENABLE_FORTRAN)
  add_executable(test_fortran fortran/test_module.f90)
  target_link_libraries(test_fortran PRIVATE librett::fortran)
  librett_add_test_run(fortran COMMAND test_fortran)
endif()

foreach(language c fortran)
  set(example example_offload_${language})
  if(TARGET ${example})
    librett_add_test_run(offload_${language}_host COMMAND ${example} --allow-host
      ENVIRONMENT OMP_TARGET_OFFLOAD=DISABLED)
    librett_add_test_run(offload_${language}_device COMMAND ${example} LABELS gpu)
    set_tests_properties(offload_${language}_device PROPERTIES
      SKIP_REGULAR_EXPRESSION "no offload device")
  endif()
endforeach()
