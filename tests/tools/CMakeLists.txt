if(NOT TARGET librett-bench)
  return()
endif()

# The programs again, each with a fault linked in.
add_executable(test_transpose_on_full_disk full_disk.c)
target_link_libraries(test_transpose_on_full_disk PRIVATE rett_transpose_program)
add_executable(test_bench_with_a_fault faulty_library.c)
target_link_libraries(test_bench_with_a_fault PRIVATE rett_bench_program)
target_link_options(test_bench_with_a_fault PRIVATE
  LINKER:--wrap=librettExecute,--wrap=librettRun,--wrap=librettTransposeBatch)

# The programs are tested against NumPy. The system's Python is the one that its packages serve.
find_program(LIBRETT_TEST_PYTHON python3 HINTS /usr/bin REQUIRED
  DOC "A Python that has NumPy and pytest")
librett_add_test_run(programs
  COMMAND ${LIBRETT_TEST_PYTHON} -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}
  ENVIRONMENT LIBRETT_BIN=$<TARGET_FILE_DIR:librett-bench> LIBRETT_SANITIZE=${LIBRETT_SANITIZE})
