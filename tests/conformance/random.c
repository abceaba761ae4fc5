/* Seeded random problems, with every feature mixed and every candidate forced. */
#include "tests/conformance/conformance.h"

static test_case nth_random(const test_target *target, int64_t index) {
  uint64_t state = random_state(index);
  return case_random(&state, test_setting("RETT_TEST_BYTES", target->random_bytes), CASE_ANYTHING);
}

START_TEST(random_problems) {
  const test_target *target = target_enter(_i);
  verify_cases(target, test_setting("RETT_TEST_COUNT", target->random_cases), nth_random);
}

/* Large enough for threads, streaming stores and several waves of blocks. */
static test_case nth_big(const test_target *target, int64_t index) {
  (void)target;
  for (uint64_t state = random_state(index);;) {
    const test_case c = case_random(&state, 24 << 20, CASE_ANYTHING);
    if (case_bytes(&c) >= 2 << 20)
      return c;
  }
}

START_TEST(random_problems_of_megabytes) {
  const test_target *target = target_enter(_i);
  verify_cases(target, test_setting("RETT_TEST_BIG_COUNT", target->kind == TARGET_GPU ? 48 : 12),
               nth_big);
}

void add_random_tests(Suite *suite) {
  TCase *group = tcase_create("random");
  target_add_test(group, random_problems);
  suite_add_tcase(suite, group);
}

void add_big_tests(Suite *suite) {
  TCase *group = tcase_create("big");
  target_add_test(group, random_problems_of_megabytes);
  suite_add_tcase(suite, group);
}
