if(NOT TARGET librett_mpi)
  return()
endif()
find_package(MPI 3 REQUIRED COMPONENTS C)

# Keeps Open MPI on this machine's shared memory, with more processes than cores. It never frees
# much of its own memory, so the suites count the library's allocations themselves.
set(environment
  OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_plm=isolated OMPI_MCA_oob_tcp_if_include=lo
  OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_hwloc_base_binding_policy=none
  OMPI_MCA_mpi_yield_when_idle=1 OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
  OMP_NUM_THREADS=1 ASAN_OPTIONS=detect_leaks=0)

function(add_mpi_run name processes)
  cmake_parse_arguments(PARSE_ARGV 2 ARG "" "EXPECT" "COMMAND;LABELS")
  librett_add_test_run(${name}
    COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${processes} ${ARG_COMMAND}
    LABELS mpi ${ARG_LABELS} ENVIRONMENT ${environment})
  set_tests_properties(${name} PROPERTIES TIMEOUT 300 PROCESSORS ${processes}
    PASS_REGULAR_EXPRESSION "${ARG_EXPECT}")
endfunction()

# The library's own objects, so that the linker can redirect their calls in a shared build too.
add_library(rett_mpi_test_support OBJECT harness.c interpose.c results.c spread.c)
target_include_directories(rett_mpi_test_support PUBLIC ${PROJECT_SOURCE_DIR}/mpi/include)
target_link_libraries(rett_mpi_test_support PUBLIC rett_test_support MPI::MPI_C
  INTERFACE $<TARGET_OBJECTS:librett_mpi>)

librett_add_test_program(mpi SOURCES faults.c host.c refusals.c LIBRARIES rett_mpi_test_support)
target_link_options(test_mpi PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=reallocarray
  LINKER:--wrap=posix_memalign,--wrap=free,--wrap=shm_open,--wrap=posix_fallocate)
foreach(processes 1 2 3 4 6)
  add_mpi_run(mpi_${processes} ${processes} COMMAND $<TARGET_FILE:test_mpi>)
endforeach()

if(NOT LIBRETT_SANITIZE)
  librett_add_test_program(mpi_large SOURCES large.c LIBRARIES rett_mpi_test_support)
  add_mpi_run(mpi_large 2 COMMAND $<TARGET_FILE:test_mpi_large>)
  librett_add_test_run(mpi_installed LABELS mpi ENVIRONMENT ${environment} COMMAND
    ${CMAKE_CURRENT_SOURCE_DIR}/installed/run.sh ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 2)
endif()

if(LIBRETT_GPU)
  librett_add_test_program(mpi_gpu SOURCES gpu.c LIBRARIES rett_mpi_test_support)
  add_mpi_run(mpi_gpu 3 COMMAND $<TARGET_FILE:test_mpi_gpu> LABELS gpu)
endif()

if(LIBRETT_BUILD_PROGRAMS)
  set(tool $<TARGET_FILE:librett-transpose-mpi>)
  add_mpi_run(mpi_example 6 COMMAND $<TARGET_FILE:example_pencils>)
  add_mpi_run(mpi_tool 3 COMMAND ${tool} --dims 101,67,43 --perm 1,2,0
    EXPECT "Check:  all 290981 elements are right\nSpeed: ")
  add_mpi_run(mpi_tool_pencils 4 COMMAND ${tool} --dims 9,8,7 --element-size 3 --in-grid 1,2,2
    --out-grid 3,1,1 --workspace 256 --backend host EXPECT "workspace=256\nCheck:  all 504 ")
  add_mpi_run(mpi_tool_refusal 2 COMMAND ${tool} --dims 9,8 --in-grid 2,2
    EXPECT "input.grid.1. = 2 makes 4 blocks, but the communicator's size is 2")
  add_mpi_run(mpi_bench 2 COMMAND $<TARGET_FILE:librett-bench-mpi>
    ${PROJECT_SOURCE_DIR}/mpi/programs/cases.txt --suite small --repeats 1)
endif()
