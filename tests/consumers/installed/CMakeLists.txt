# As TAMM does it: a staged install, loaded by a plain include() and by find_package, twice over.
cmake_minimum_required(VERSION 3.21)
project(installed_consumer CXX)

include(${CMAKE_PREFIX_PATH}/lib/cmake/librett/librett-config.cmake)
find_package(librett CONFIG REQUIRED)
include(${librett_CONFIG})

add_executable(consumer ../consumer.c)
set_source_files_properties(../consumer.c PROPERTIES LANGUAGE CXX)
target_link_libraries(consumer PRIVATE librett::librett)
