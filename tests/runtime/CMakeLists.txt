# On HIP's NVIDIA platform the runtime's calls are inline, so they cannot be replaced.
if(LIBRETT_GPU STREQUAL "CUDA" OR LIBRETT_GPU_COMPILER STREQUAL "hipcc")
  librett_add_test(runtime SOURCES fake.c runtime.c)
  target_compile_definitions(test_runtime PRIVATE ${LIBRETT_GPU_ARCHITECTURES_MACRO})
endif()
