find_package(MPI 3 REQUIRED COMPONENTS C)

add_library(librett_mpi
  compare.c exchange.c grid.c node.c piece.c plan.c problem.c status.c traffic.c transfer.c)
add_library(librett::mpi ALIAS librett_mpi)
if(LIBRETT_GPU)
  target_sources(librett_mpi PRIVATE device.c)
endif()

set_target_properties(librett_mpi PROPERTIES
  OUTPUT_NAME rett_mpi
  EXPORT_NAME mpi
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  INSTALL_RPATH $ORIGIN # a shared librett lies beside it
  C_VISIBILITY_PRESET hidden)
target_include_directories(librett_mpi
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  PRIVATE ${PROJECT_SOURCE_DIR})
# Once installed, librett-mpi.cmake adds the MPI of whichever language the caller has enabled.
target_link_libraries(librett_mpi PUBLIC librett $<BUILD_INTERFACE:MPI::MPI_C> PRIVATE rt)

install(TARGETS librett_mpi EXPORT librett-mpi-targets)
install(DIRECTORY include/ TYPE INCLUDE)
install(EXPORT librett-mpi-targets NAMESPACE librett:: DESTINATION ${LIBRETT_PACKAGE_DIR})
install(FILES librett-mpi.cmake DESTINATION ${LIBRETT_PACKAGE_DIR})

if(LIBRETT_BUILD_PROGRAMS)
  add_subdirectory(programs)
endif()
