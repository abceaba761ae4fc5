if(LIBRETT_GPU)
  librett_add_test(device SOURCES context.c device.c graphs.c streams.c LABELS gpu)
  librett_add_gpu_sources(test_device trap.cu)
endif()
