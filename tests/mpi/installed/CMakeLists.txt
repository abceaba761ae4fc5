# A caller of the installed component.
cmake_minimum_required(VERSION 3.21)
project(installed_mpi_consumer C)

find_package(librett CONFIG REQUIRED COMPONENTS mpi)

add_executable(pencils ../../../mpi/programs/pencils.c)
target_link_libraries(pencils PRIVATE librett::mpi)
