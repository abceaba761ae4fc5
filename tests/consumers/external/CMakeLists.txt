# As TiledArray does it: ExternalProject, then the bare library file, with the GPU runtime alone.
cmake_minimum_required(VERSION 3.21)
project(external_consumer CXX)

include(ExternalProject)
set(source ${PROJECT_SOURCE_DIR}/../../..)
cmake_path(NORMAL_PATH source)
set(library ${PROJECT_BINARY_DIR}/librett/src/librett.a)
ExternalProject_Add(librett
  SOURCE_DIR ${source}
  BINARY_DIR ${PROJECT_BINARY_DIR}/librett
  CMAKE_ARGS -DENABLE_${GPU}=ON -DCMAKE_INSTALL_PREFIX=${PROJECT_BINARY_DIR}/prefix
    -DCMAKE_BUILD_TYPE= -DCMAKE_CUDA_ARCHITECTURES= -DBUILD_SHARED_LIBS=
    -DCMAKE_HIP_ARCHITECTURES=${CMAKE_HIP_ARCHITECTURES} -DENABLE_NO_ALIGNED_ALLOC=ON
    -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON # so Check cannot be found
  BUILD_COMMAND ${CMAKE_COMMAND} --build . --target librett
  BUILD_BYPRODUCTS ${library}
  INSTALL_COMMAND "")

add_executable(consumer ../consumer.c)
set_source_files_properties(../consumer.c PROPERTIES LANGUAGE CXX)
add_dependencies(consumer librett)
target_include_directories(consumer PRIVATE ${source}/src)
target_compile_definitions(consumer PRIVATE LIBRETT_USES_${GPU}=1 ONLY_SRC_IS_ON_THE_INCLUDE_PATH)
target_link_libraries(consumer PRIVATE ${library})

if(GPU STREQUAL "CUDA")
  find_package(CUDAToolkit REQUIRED)
  target_link_libraries(consumer PRIVATE CUDA::cudart)
else()
  target_compile_definitions(consumer PRIVATE __HIP_PLATFORM_AMD__)
  target_link_libraries(consumer PRIVATE amdhip64)
endif()
