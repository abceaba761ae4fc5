#include "src/rett_gpu_runtime.h"
#include "tests/robustness/soak.h"
#include "tests/support/suite.h"

static int64_t device_bytes(void) {
  size_t unused = 0;
  size_t total = 0;
#ifdef RETT_HAS_GPU
  assert_gpu(gpuMemGetInfo(&unused, &total));
#endif
  return (int64_t)(total - unused);
}

START_TEST(memory_stays_flat) {
  soak(MEMORY_DEVICE, test_setting("RETT_TEST_ROUNDS", 1000000), device_bytes);
}
END_TEST

Suite *test_suite(void) {
  test_require_gpu();
  Suite *suite = suite_create("soak on the GPU");
  TCase *tests = tcase_create("soak");
  tcase_add_test(tests, memory_stays_flat);
  suite_add_tcase(suite, tests);
  return suite;
}
