if(NOT EXISTS ${PROJECT_SOURCE_DIR}/planner/gpu/CMakeLists.txt
    OR (LIBRETT_GPU AND NOT EXISTS ${PROJECT_SOURCE_DIR}/src/gpu_runtime.h))
  return() # nothing links yet
endif()
add_subdirectory(support)
