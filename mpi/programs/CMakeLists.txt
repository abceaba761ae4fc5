add_executable(example_pencils pencils.c)
target_link_libraries(example_pencils PRIVATE librett::mpi)

add_library(rett_mpi_program_support STATIC trial.c)
target_link_libraries(rett_mpi_program_support PUBLIC librett::mpi rett_program_support)

add_executable(librett-transpose-mpi transpose.c)
target_link_libraries(librett-transpose-mpi PRIVATE rett_mpi_program_support)
install(TARGETS librett-transpose-mpi)

# Not installed, since it links the peer that it is compared with.
add_executable(librett-bench-mpi bench.c peer_fftw.c peers.c)
target_link_libraries(librett-bench-mpi PRIVATE rett_mpi_program_support rett_suites)
find_library(FFTW_LIBRARY fftw3)
find_library(FFTW_MPI_LIBRARY fftw3_mpi)
find_path(FFTW_MPI_INCLUDE_DIR fftw3-mpi.h)
if(FFTW_LIBRARY AND FFTW_MPI_LIBRARY AND FFTW_MPI_INCLUDE_DIR)
  target_compile_definitions(librett-bench-mpi PRIVATE HAVE_FFTW)
  target_include_directories(librett-bench-mpi SYSTEM PRIVATE ${FFTW_MPI_INCLUDE_DIR})
  target_link_libraries(librett-bench-mpi PRIVATE ${FFTW_MPI_LIBRARY} ${FFTW_LIBRARY})
endif()
