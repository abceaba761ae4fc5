librett_add_test(faults SOURCES faults.c LIBRARIES rett_mock_backend)
target_link_options(test_faults PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=free)

librett_add_test(races SOURCES races.c LABELS threads)

librett_add_test(soak_host SOURCES soak.c soak_host.c LABELS threads)
librett_add_test(soak_gpu SOURCES soak.c soak_gpu.c LABELS gpu)

if(LIBRETT_SANITIZE)
  target_compile_definitions(test_soak_host PRIVATE SANITIZED)
endif()
