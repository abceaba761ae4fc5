# As Einsums does it: FetchContent, with the options as ordinary variables.
cmake_minimum_required(VERSION 3.21)
project(subdirectory_consumer C)

if(GPU)
  set(ENABLE_${GPU} ON)
else()
  set(ENABLE_CUDA OFF)
endif()

include(FetchContent)
cmake_path(SET source NORMALIZE ${PROJECT_SOURCE_DIR}/../../..)
FetchContent_Declare(librett SOURCE_DIR ${source})
FetchContent_MakeAvailable(librett)
if(NOT TARGET librett::librett)
  message(FATAL_ERROR "librett::librett is missing")
endif()

add_executable(consumer ../consumer.c)
target_link_libraries(consumer PRIVATE librett)
