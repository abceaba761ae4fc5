/* What the application has done to the runtime before it calls. */
#include "tests/device/device.h"

START_TEST(calls_after_a_device_reset) {
  const librettHandle older = plan_sample(0);
  assert_gpu(gpuDeviceReset());
  const test_case c = sample_case();
  test_operands operands = operands_create(&c, MEMORY_DEVICE, 1);
  assert_success(librettExecute(older, operands.input, operands.output));
  assert_transposed(&c, &operands);
  assert_success(librettMeasure(older, operands.input, operands.output, 0));
  assert_success(librettDestroy(older));
  operands_free(&operands);
  assert_sample_works();
}

START_TEST(a_pending_error_fails_nothing_and_stays) {
  const test_case c = case_from_text(2, "7,301,5,11", "3,1,0,2"); /* planned here first */
  const librettProblem problem = case_problem(&c);
  test_operands operands = operands_create(&c, MEMORY_DEVICE, 1);
  const gpuError_t pending = gpuSetDevice(-1);
  ck_assert_int_ne(pending, gpuSuccess);

  librettHandle plan = 0;
  assert_success(librettCreate(&plan, &problem));
  assert_success(librettMeasure(plan, operands.input, operands.output, memory_stream()));
  assert_success(librettRun(plan, operands.input, operands.output, NULL, NULL, memory_stream()));
  assert_success(librettDestroy(plan));
  ck_assert_int_eq(gpuGetLastError(), pending);
  assert_transposed(&c, &operands);
  operands_free(&operands);
}

START_TEST(a_broken_context_is_reported_as_such) {
  const test_case c = sample_case();
  test_operands operands = operands_create(&c, MEMORY_DEVICE, 1);
  const librettHandle plan = plan_sample(0);
  launch_trap();
  ck_assert_int_ne(gpuDeviceSynchronize(), gpuSuccess);

  assert_status(librettExecute(plan, operands.input, operands.output), LIBRETT_INTERNAL_ERROR);
  ck_assert_msg(strstr(librettLastError(), "already broken"), "%s", librettLastError());
  assert_status(librettMeasure(plan, operands.input, operands.output, 0), LIBRETT_INTERNAL_ERROR);
  ck_assert_msg(strstr(librettLastError(), "already broken"), "%s", librettLastError());
  assert_success(librettDestroy(plan));
  operands_free(&operands);
}

#ifdef __HIP_PLATFORM_AMD__
static const bool amd_runtime = true;
#else
static const bool amd_runtime = false;
#endif

void add_context_tests(Suite *suite) {
  TCase *group = tcase_create("context");
  tcase_add_test(group, calls_after_a_device_reset);
  if (amd_runtime) {
    puts("Skipped the tests of pending errors and of a broken context: on AMD's runtime any call "
         "may clear an error, and a fault ends the process.");
  } else {
    tcase_add_test(group, a_pending_error_fails_nothing_and_stays);
    tcase_add_test(group, a_broken_context_is_reported_as_such);
  }
  suite_add_tcase(suite, group);
}
