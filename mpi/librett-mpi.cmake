# The package's component "mpi". Defines librett::mpi, on the MPI that the caller's project finds.

if(NOT TARGET librett::mpi)
  find_package(MPI 3 QUIET)
  if(MPI_C_FOUND OR MPI_CXX_FOUND)
    include("${CMAKE_CURRENT_LIST_DIR}/librett-mpi-targets.cmake")
    set_property(TARGET librett::mpi APPEND PROPERTY INTERFACE_LINK_LIBRARIES
      $<$<BOOL:${MPI_C_FOUND}>:MPI::MPI_C> $<$<BOOL:${MPI_CXX_FOUND}>:MPI::MPI_CXX>)
  endif()
endif()
