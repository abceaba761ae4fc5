# Kernels through hipcc, on the HIP runtime. CMake's own HIP language does not know Debian's layout,
# so the compiler is called directly, which also works with a standard ROCm install.

set(rocm_roots ${ROCM_PATH} $ENV{ROCM_PATH} $ENV{HIP_PATH})
find_path(LIBRETT_HIP_INCLUDE_DIR hip/hip_runtime_api.h
  HINTS ${rocm_roots} PATHS /opt/rocm PATH_SUFFIXES include)
if(NOT LIBRETT_HIP_INCLUDE_DIR)
  message(FATAL_ERROR "librett: ENABLE_HIP is set, but hip/hip_runtime_api.h was not found. "
    "Set ROCM_PATH, or on Debian install hipcc, libamdhip64-dev and rocm-device-libs.")
endif()
set(LIBRETT_GPU_INCLUDES ${LIBRETT_HIP_INCLUDE_DIR})

if(CMAKE_HIP_PLATFORM STREQUAL "nvidia")
  list(APPEND LIBRETT_GPU_DEFINITIONS __HIP_PLATFORM_NVIDIA__)
  include(${CMAKE_CURRENT_LIST_DIR}/cuda.cmake)
  return()
endif()

find_program(LIBRETT_HIPCC hipcc HINTS ${rocm_roots} PATHS /opt/rocm PATH_SUFFIXES bin REQUIRED)
find_library(LIBRETT_HIP_LIBRARY amdhip64
  HINTS ${rocm_roots} PATHS /opt/rocm PATH_SUFFIXES lib REQUIRED)

set(LIBRETT_GPU_COMPILER hipcc)
set(LIBRETT_GPU_LIBRARIES ${LIBRETT_HIP_LIBRARY})
list(APPEND LIBRETT_GPU_DEFINITIONS __HIP_PLATFORM_AMD__)

set(LIBRETT_GPU_ARCHITECTURES ${CMAKE_HIP_ARCHITECTURES})
if(NOT LIBRETT_GPU_ARCHITECTURES)
  set(LIBRETT_GPU_ARCHITECTURES gfx908 gfx90a gfx1030)
  file(STRINGS ${LIBRETT_HIP_INCLUDE_DIR}/hip/hip_version.h hip_has_mi300
    REGEX "define HIP_VERSION_MAJOR ([6-9]|[1-9][0-9])")
  if(hip_has_mi300)
    list(APPEND LIBRETT_GPU_ARCHITECTURES gfx942 gfx1100)
  endif()
endif()

function(librett_add_hipcc_sources target)
  list(TRANSFORM LIBRETT_GPU_ARCHITECTURES PREPEND --offload-arch= OUTPUT_VARIABLE architectures)
  list(TRANSFORM LIBRETT_GPU_DEFINITIONS PREPEND -D OUTPUT_VARIABLE definitions)
  separate_arguments(user_flags NATIVE_COMMAND "${CMAKE_HIP_FLAGS}")
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source STEM name)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/${target}_${name}.o)
    add_custom_command(OUTPUT ${object}
      COMMAND ${CMAKE_COMMAND} -E env HIP_PLATFORM=amd
        ${LIBRETT_HIPCC} -x hip -std=c++17 -O3 -fPIC -fvisibility=hidden ${architectures}
        ${LIBRETT_GPU_HOST_FLAGS} $<$<BOOL:${CMAKE_COMPILE_WARNING_AS_ERROR}>:-Werror>
        ${definitions} -I${librett_SOURCE_DIR} -I${librett_SOURCE_DIR}/include ${user_flags}
        -MD -MF ${object}.d -c ${source} -o ${object}
      DEPENDS ${source}
      DEPFILE ${object}.d
      COMMENT "Building HIP object ${name}.o"
      COMMAND_EXPAND_LISTS VERBATIM)
    # The target may belong to another directory, where this rule is not visible.
    add_custom_target(${target}_${name}_hip DEPENDS ${object})
    add_dependencies(${target} ${target}_${name}_hip)
    target_sources(${target} PRIVATE ${object})
    set_source_files_properties(${object} TARGET_DIRECTORY ${target} PROPERTIES GENERATED ON)
  endforeach()
endfunction()
