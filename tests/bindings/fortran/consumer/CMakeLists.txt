# A project that finds an installed librett, and builds the offload examples against it.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES C Fortran)

find_package(librett REQUIRED)

set(ENABLE_FORTRAN ON)
add_subdirectory(../../../../examples/offload offload)
