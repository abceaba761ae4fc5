# Kernels through nvcc, on the CUDA runtime.

find_package(CUDAToolkit ${oldest_cuda} QUIET)
if(NOT CUDAToolkit_FOUND)
  message(FATAL_ERROR "librett: CUDA ${oldest_cuda} or later was not found. Put nvcc on PATH, set "
    "CUDAToolkit_ROOT, or set ENABLE_CUDA=OFF for a host-only build.")
endif()
if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
  set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE})
endif()

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND "$ENV{CUDAARCHS}" STREQUAL "")
  # Code for one generation also runs on its later minor versions; the PTX serves newer ones.
  set(architectures 75-real 80-real 90)
  if(CUDAToolkit_VERSION VERSION_LESS 13)
    list(PREPEND architectures 70-real)
  endif()
  if(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.8)
    list(APPEND architectures 100-real 120-real)
  endif()
  set(CMAKE_CUDA_ARCHITECTURES "${architectures}" CACHE STRING "CUDA architectures")
endif()

set(CMAKE_CUDA_RUNTIME_LIBRARY None) # linked by name below, so that C callers get it too
enable_language(CUDA)

set(LIBRETT_GPU_COMPILER nvcc)
set(LIBRETT_GPU_ARCHITECTURES ${CMAKE_CUDA_ARCHITECTURES})
if(LIBRETT_LINK_STATIC_GPU_LIBS)
  set(LIBRETT_GPU_LIBRARIES CUDA::cudart_static)
else()
  set(LIBRETT_GPU_LIBRARIES CUDA::cudart)
endif()

function(librett_add_nvcc_sources target)
  list(TRANSFORM LIBRETT_GPU_HOST_FLAGS PREPEND -Xcompiler= OUTPUT_VARIABLE flags)
  target_sources(${target} PRIVATE ${ARGN})
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${flags}>")
  target_include_directories(${target} PRIVATE ${librett_SOURCE_DIR})
endfunction()
