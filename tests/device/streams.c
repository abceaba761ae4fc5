/* Which stream work goes to, and which memory it may touch. */
#include "tests/device/device.h"

#include <stdatomic.h>
#include <unistd.h>

static atomic_bool gate_open, gate_passed;

/* Gives up after ten seconds, so that a call that waits fails the test and does not hang it. */
static void wait_at_gate(gpuStream_t stream, gpuError_t status, void *unused) {
  (void)stream;
  (void)status;
  (void)unused;
  for (int i = 0; i < 10000 && !gate_open; i++)
    usleep(1000);
  gate_passed = true;
}

START_TEST(execute_and_destroy_return_while_the_stream_is_busy) {
  assert_sample_works(); /* the runtime may wait when it first loads a kernel */
  const test_case c = sample_case();
  test_operands operands = operands_create(&c, MEMORY_DEVICE, 1);
  gpuStream_t stream = NULL;
  assert_gpu(gpuStreamCreateWithFlags(&stream, gpuStreamNonBlocking));
  assert_gpu(gpuStreamAddCallback(stream, wait_at_gate, NULL, 0));

  const librettHandle plan = plan_sample(stream);
  assert_success(librettExecute(plan, operands.input, operands.output));
  assert_success(librettDestroy(plan));
  librettFinalize();
  assert_untouched(&operands);
  ck_assert(!gate_passed);

  gate_open = true;
  assert_gpu(gpuStreamSynchronize(stream));
  assert_transposed(&c, &operands);
  assert_gpu(gpuStreamDestroy(stream));
  operands_free(&operands);
}

START_TEST(the_null_stream) {
  const test_case c = sample_case();
  test_operands operands = operands_create(&c, MEMORY_DEVICE, 1);
  const librettHandle plan = plan_sample(0);
  assert_success(librettExecute(plan, operands.input, operands.output));
  assert_gpu(gpuStreamSynchronize(0));
  assert_transposed(&c, &operands);
  assert_success(librettDestroy(plan));
  operands_free(&operands);
}

static bool reaches_pageable_memory(void) {
  gpuDeviceProp properties;
  assert_gpu(gpuGetDeviceProperties(&properties, 0));
  return properties.pageableMemoryAccess;
}

START_TEST(pageable_memory_works_or_is_refused) {
  const test_case c = sample_case();
  test_operands device = operands_create(&c, MEMORY_DEVICE, 1);
  test_operands host = operands_create(&c, MEMORY_HOST, 1);
  const librettHandle plan = plan_sample(memory_stream());
  if (reaches_pageable_memory()) {
    assert_success(librettExecute(plan, host.input, device.output));
    assert_transposed(&c, &device);
  } else {
    assert_status(librettExecute(plan, host.input, device.output), LIBRETT_INVALID_PARAMETER);
    ck_assert_ptr_nonnull(strstr(librettLastError(), "input"));
    assert_status(librettExecute(plan, device.input, host.output), LIBRETT_INVALID_PARAMETER);
    ck_assert_ptr_nonnull(strstr(librettLastError(), "cannot reach"));
    assert_untouched(&device);
    assert_untouched(&host);
  }
  ck_assert_int_eq(gpuPeekAtLastError(), gpuSuccess);
  assert_success(librettDestroy(plan));
  operands_free(&device);
  operands_free(&host);
  assert_sample_works();
}

START_TEST(a_stream_of_another_device) {
  const test_case c = sample_case();
  gpuStream_t stream = NULL;
  assert_gpu(gpuSetDevice(1));
  assert_gpu(gpuStreamCreate(&stream));
  test_operands operands = operands_create(&c, MEMORY_DEVICE, 1);
  assert_gpu(gpuSetDevice(0));

  const librettHandle plan = plan_sample(stream);
  assert_status(librettRun(plan, operands.input, operands.output, NULL, NULL, memory_stream()),
                LIBRETT_INVALID_DEVICE);
  assert_success(librettExecute(plan, operands.input, operands.output));
  int current = -1;
  assert_gpu(gpuGetDevice(&current));
  ck_assert_int_eq(current, 0);
  assert_gpu(gpuStreamSynchronize(stream));
  assert_transposed(&c, &operands);
  assert_success(librettDestroy(plan));
  assert_gpu(gpuStreamDestroy(stream));
  operands_free(&operands);
}

void add_stream_tests(Suite *suite) {
  TCase *group = tcase_create("streams");
  tcase_add_test(group, execute_and_destroy_return_while_the_stream_is_busy);
  tcase_add_test(group, the_null_stream);
  tcase_add_test(group, pageable_memory_works_or_is_refused);
  int devices = 0;
  assert_gpu(gpuGetDeviceCount(&devices));
  if (devices > 1)
    tcase_add_test(group, a_stream_of_another_device);
  else
    puts("Skipped a_stream_of_another_device: it needs two GPUs.");
  suite_add_tcase(suite, group);
}
