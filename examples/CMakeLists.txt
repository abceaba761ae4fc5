add_subdirectory(support)
add_subdirectory(offload)

add_library(rett_transpose_program OBJECT
  transpose/check_mode.c transpose/file_mode.c transpose/main.c transpose/npy_read.c
  transpose/npy_write.c transpose/output_file.c transpose/pieces.c)
target_link_libraries(rett_transpose_program PUBLIC rett_program_support)
add_executable(librett-transpose)
target_link_libraries(librett-transpose PRIVATE rett_transpose_program)
install(TARGETS librett-transpose)

set(examples 01_transpose 02_plan 03_accumulate 04_views 05_batch 06_tuning)
if(LIBRETT_GPU STREQUAL "CUDA")
  list(APPEND examples 07_cuda_graph)
endif()
foreach(example IN LISTS examples)
  add_executable(example_${example} ${example}.c)
  target_link_libraries(example_${example} PRIVATE librett::librett)
endforeach()
