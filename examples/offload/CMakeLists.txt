set(LIBRETT_OFFLOAD_FLAGS "" CACHE STRING "Compiler flags that make the OpenMP examples offload")
separate_arguments(offload_flags NATIVE_COMMAND "${LIBRETT_OFFLOAD_FLAGS}")

function(add_offload_example name source language library)
  find_package(OpenMP REQUIRED COMPONENTS ${language})
  separate_arguments(flags NATIVE_COMMAND "${OpenMP_${language}_FLAGS}")
  add_executable(${name} ${source})
  set_target_properties(${name} PROPERTIES
    LINKER_LANGUAGE ${language} POSITION_INDEPENDENT_CODE OFF)
  target_compile_options(${name} PRIVATE ${flags} ${offload_flags})
  target_link_options(${name} PRIVATE ${flags} ${offload_flags})
  if(NOT offload_flags) # or GCC builds for whatever offload compilers it finds
    target_link_options(${name} PRIVATE $<$<LINK_LANG_AND_ID:${language},GNU>:-foffload=disable>)
  endif()
  target_link_libraries(${name} PRIVATE ${library})
endfunction()

add_offload_example(example_offload_c offload.c C librett::librett)
if(ENABLE_FORTRAN)
  add_offload_example(example_offload_fortran offload.f90 Fortran librett::fortran)
endif()
