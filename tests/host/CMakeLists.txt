librett_add_test(host_planner SOURCES planner.c LABELS host)
librett_add_test(host_backend SOURCES backend.c LABELS host)

librett_add_test_program(host_sweep SOURCES sweep.c)
if(LIBRETT_X86)
  foreach(isa sse2 avx2 avx512)
    librett_add_test_run(host_${isa} COMMAND test_host_sweep
      ENVIRONMENT LIBRETT_HOST_ISA=${isa} LABELS host)
  endforeach()
else()
  librett_add_test_run(host_sweep COMMAND test_host_sweep LABELS host)
endif()
