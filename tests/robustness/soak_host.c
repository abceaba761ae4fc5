#include "librett/inspect.h"
#include "tests/robustness/soak.h"
#include "tests/support/suite.h"

#include <stdio.h>

/* A sanitizer is slow and holds on to freed memory, so the run is shorter and the process's size
 * is not judged. */
#ifdef SANITIZED
enum { ROUNDS = 50000, HANDLES = 100000, JUDGE_PROCESS = 0 };
#else
enum { ROUNDS = 1000000, HANDLES = 10000000, JUDGE_PROCESS = 1 };
#endif

START_TEST(memory_stays_flat) {
  soak(MEMORY_HOST, test_setting("RETT_TEST_ROUNDS", ROUNDS), NULL);
}
END_TEST

START_TEST(a_leaked_handle_costs_under_64_bytes) {
  const int64_t before = peak_process_bytes();
  librettHandle plan = 0;
  for (int i = 0; i < HANDLES; i++) {
    const librettProblem problem = {.elementSize = 1 + i % 100, .backend = LIBRETT_BACKEND_HOST};
    if (librettCreate(&plan, &problem) != LIBRETT_SUCCESS)
      test_die("handle %d: %s", i, librettLastError());
  }
  librettCacheCounters cache;
  librettInspectCache(&cache);
  const double heap = (double)cache.bytes / HANDLES;
  const double process = (double)(peak_process_bytes() - before) / HANDLES;
  printf("%d handles: %.1f bytes each on the heap, %.1f at the process's peak\n", HANDLES, heap,
         process);
  ck_assert(cache.handles == HANDLES && cache.records == 100);
  ck_assert_double_lt(heap, 64);
  if (JUDGE_PROCESS)
    ck_assert_double_lt(process, 64);
}
END_TEST

Suite *test_suite(void) {
  Suite *suite = suite_create("soak on the host");
  TCase *tests = tcase_create("soak");
  tcase_add_test(tests, memory_stays_flat);
  tcase_add_test(tests, a_leaked_handle_costs_under_64_bytes);
  suite_add_tcase(suite, tests);
  return suite;
}
