# Chooses the GPU backend, and sets:
#   LIBRETT_GPU                CUDA, HIP, or empty in a host-only build
#   LIBRETT_GPU_COMPILER       nvcc or hipcc
#   LIBRETT_GPU_ARCHITECTURES  those that the kernels are built for
#   LIBRETT_GPU_DEFINITIONS, LIBRETT_GPU_INCLUDES, LIBRETT_GPU_LIBRARIES  to use the runtime

# Superbuilds pass these on even when they are empty, which CMake does not take to mean unset.
foreach(name CMAKE_CUDA_ARCHITECTURES CMAKE_CUDA_COMPILER)
  if("${${name}}" STREQUAL "")
    unset(${name})
    unset(${name} CACHE)
  endif()
endforeach()

set(oldest_cuda 11.8)
set(LIBRETT_GPU "")
set(LIBRETT_GPU_COMPILER "")
if(ENABLE_CUDA AND ENABLE_HIP)
  message(FATAL_ERROR "librett has one GPU backend in a build: set ENABLE_CUDA or ENABLE_HIP.")
elseif(ENABLE_HIP)
  set(LIBRETT_GPU HIP)
elseif(ENABLE_CUDA)
  set(LIBRETT_GPU CUDA)
elseif("${ENABLE_CUDA}" STREQUAL "")
  find_package(CUDAToolkit ${oldest_cuda} QUIET)
  if(CUDAToolkit_FOUND)
    set(ENV{CUDA_PATH} ${CUDAToolkit_BIN_DIR}/..) # nvcc need not be on PATH
    include(CheckLanguage)
    check_language(CUDA)
  endif()
  if(CUDAToolkit_FOUND AND CMAKE_CUDA_COMPILER)
    set(LIBRETT_GPU CUDA)
  endif()
endif()

if(LIBRETT_GPU)
  set(LIBRETT_GPU_DEFINITIONS LIBRETT_USES_${LIBRETT_GPU}=1)
  if(LIBRETT_GPU STREQUAL "HIP")
    include(${CMAKE_CURRENT_LIST_DIR}/hip.cmake)
  else()
    include(${CMAKE_CURRENT_LIST_DIR}/cuda.cmake)
  endif()
  list(JOIN LIBRETT_GPU_ARCHITECTURES " " architectures)
  set(LIBRETT_GPU_ARCHITECTURES_MACRO "RETT_GPU_ARCHITECTURES=\"${architectures}\"")
  message(STATUS "librett: host and ${LIBRETT_GPU} backends, for ${architectures}")
else()
  message(STATUS "librett: host backend only")
endif()

# With these the kernels need no C++ library, so a C driver links them.
set(LIBRETT_GPU_HOST_FLAGS -fno-exceptions -fno-rtti -fno-threadsafe-statics -Wall -Wextra)

# librett_add_gpu_sources(<target> <file.cu>...)
# Compiles the files with nvcc or hipcc. Does nothing in a host-only build.
function(librett_add_gpu_sources target)
  if(LIBRETT_GPU_COMPILER STREQUAL "nvcc")
    librett_add_nvcc_sources(${target} ${ARGN})
  elseif(LIBRETT_GPU_COMPILER STREQUAL "hipcc")
    librett_add_hipcc_sources(${target} ${ARGN})
  endif()
endfunction()
