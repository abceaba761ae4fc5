if(NOT EXISTS ${PROJECT_SOURCE_DIR}/planner/gpu/CMakeLists.txt
    OR (LIBRETT_GPU AND NOT EXISTS ${PROJECT_SOURCE_DIR}/src/rett_gpu_runtime.h))
  return() # nothing links yet
endif()
add_subdirectory(support)

add_executable(librett-transpose
  transpose/check_mode.c transpose/file_mode.c transpose/main.c transpose/npy_read.c
  transpose/npy_write.c transpose/output_file.c transpose/pieces.c)
target_link_libraries(librett-transpose PRIVATE rett_program_support)
install(TARGETS librett-transpose)

set(examples 01_transpose 02_plan 03_accumulate 04_views 05_batch 06_tuning)
if(LIBRETT_GPU STREQUAL "CUDA")
  list(APPEND examples 07_cuda_graph)
endif()
foreach(example IN LISTS examples)
  add_executable(example_${example} ${example}.c)
  target_link_libraries(example_${example} PRIVATE librett::librett)
endforeach()
