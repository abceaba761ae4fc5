#include "tests/conformance/conformance.h"

/* RETT_TEST_LARGE=1 runs the tensors of many gigabytes, and nothing else. */
Suite *test_suite(void) {
  Suite *suite = suite_create("conformance");
  const target_kind kind = targets_choose();
  if (test_setting("RETT_TEST_LARGE", 0)) {
    add_large_tests(suite);
    return suite;
  }
  add_shape_tests(suite);
  add_view_tests(suite);
  add_scaling_tests(suite);
  add_batch_tests(suite);
  add_wide_view_tests(suite);
  add_random_tests(suite);
  if (kind != TARGET_EMULATED) {
    add_big_tests(suite);
    add_call_tests(suite);
  }
  return suite;
}
