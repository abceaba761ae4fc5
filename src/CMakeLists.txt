# Defined here because LibreTT's users link <build>/src/librett.a by name. The planners and kernels
# add their own sources.
add_library(librett
  ../planner/shape.c
  ../planner/split.c
  backend_host.c
)
add_library(librett::librett ALIAS librett)
add_subdirectory(core)

set_target_properties(librett PROPERTIES
  OUTPUT_NAME rett
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  C_VISIBILITY_PRESET hidden
  CUDA_VISIBILITY_PRESET hidden)

if(BUILD_SHARED_LIBS)
  # Hidden visibility alone would leave the GPU compiler's own symbols exported.
  target_link_options(librett PRIVATE
    LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
endif()

target_include_directories(librett
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE ${PROJECT_SOURCE_DIR})

# OpenMP goes by its libraries, not its target, so that callers need no OpenMP package for C.
separate_arguments(openmp_flags NATIVE_COMMAND "${OpenMP_C_FLAGS}")
target_compile_options(librett PRIVATE "$<$<COMPILE_LANGUAGE:C>:${openmp_flags}>")
target_include_directories(librett SYSTEM PRIVATE ${OpenMP_C_INCLUDE_DIRS})
target_link_libraries(librett PRIVATE ${OpenMP_C_LIBRARIES} Threads::Threads m)

if(LIBRETT_GPU)
  target_sources(librett PRIVATE backend_gpu.c backend_gpu_device.c backend_gpu_targets.c)
  set_source_files_properties(backend_gpu_device.c PROPERTIES
    COMPILE_DEFINITIONS ${LIBRETT_GPU_ARCHITECTURES_MACRO})
  target_compile_definitions(librett PUBLIC ${LIBRETT_GPU_DEFINITIONS})
  target_include_directories(librett SYSTEM PUBLIC ${LIBRETT_GPU_INCLUDES})
  target_link_libraries(librett PUBLIC ${LIBRETT_GPU_LIBRARIES})
endif()
