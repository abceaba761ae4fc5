/* The host backend's manners: threads, and the choice of instruction set. Each test has a process
 * of its own, which starts with one thread. */
#include "librett/inspect.h"
#include "tests/support/operands.h"
#include "tests/support/suite.h"

#include <glob.h>
#include <omp.h>
#include <stdlib.h>

static int threads_alive(void) {
  glob_t tasks;
  ck_assert_int_eq(glob("/proc/self/task/*", 0, NULL, &tasks), 0);
  const int count = (int)tasks.gl_pathc;
  globfree(&tasks);
  return count;
}

static bool transposes_rightly(const char *extents) {
  test_case c = case_from_text(4, extents, "2,0,1");
  c.backend = LIBRETT_BACKEND_HOST;
  c.out_offset = 4;
  const librettProblem problem = case_problem(&c);
  test_operands operands = operands_create(&c, MEMORY_HOST, 1);
  const bool right = librettTranspose(&problem, operands.input, operands.output, NULL, NULL,
                                      NULL) == LIBRETT_SUCCESS &&
                     !operands_verify(&operands, 1, NULL);
  operands_free(&operands);
  return right;
}

static const char large[] = "201,103,97";

START_TEST(small_tensors_start_no_threads) {
  omp_set_num_threads(8);
  ck_assert(transposes_rightly("31,29,23"));
  ck_assert_int_eq(threads_alive(), 1);
}
END_TEST

START_TEST(large_tensors_use_the_callers_thread_count) {
  omp_set_num_threads(_i);
  ck_assert(transposes_rightly(large));
  ck_assert_int_eq(threads_alive(), _i);
}
END_TEST

START_TEST(calls_inside_a_parallel_region_start_no_threads) {
  omp_set_num_threads(3);
  omp_set_max_active_levels(1);
  int right = 0;
#pragma omp parallel reduction(+ : right)
  right += transposes_rightly(large);
  ck_assert_int_eq(right, 3);
  ck_assert_int_eq(threads_alive(), 3);
}
END_TEST

START_TEST(nested_teams_are_right_whatever_their_size) {
  omp_set_num_threads(3);
  omp_set_max_active_levels(2);
  omp_set_dynamic(_i);
  int wrong = 0;
#pragma omp parallel num_threads(2) reduction(+ : wrong)
  wrong += !transposes_rightly(large);
  ck_assert_int_eq(wrong, 0);
}
END_TEST

#if defined(__x86_64__)
START_TEST(a_forced_instruction_set_names_the_device) {
  char name[128];
  setenv("LIBRETT_HOST_ISA", "SSE2", 1);
  assert_success(librettInspectDeviceName(LIBRETT_BACKEND_HOST, name, sizeof name));
  ck_assert_str_eq(name, "host (sse2)");
}
END_TEST
#endif

START_TEST(an_unknown_instruction_set_is_refused_by_name) {
  char name[128];
  setenv("LIBRETT_HOST_ISA", "mmx", 1);
  assert_status(librettInspectDeviceName(LIBRETT_BACKEND_HOST, name, sizeof name),
                LIBRETT_INVALID_DEVICE);
  ck_assert_ptr_nonnull(strstr(librettLastError(), "\"mmx\""));
  ck_assert(!transposes_rightly("3,4,5"));
}
END_TEST

Suite *test_suite(void) {
  setenv("CK_FORK", "yes", 1);
  Suite *suite = suite_create("host backend");
  TCase *tests = tcase_create("backend");
  tcase_set_timeout(tests, 60);
  tcase_add_test(tests, small_tensors_start_no_threads);
  tcase_add_loop_test(tests, large_tensors_use_the_callers_thread_count, 1, 6);
  tcase_add_test(tests, calls_inside_a_parallel_region_start_no_threads);
  tcase_add_loop_test(tests, nested_teams_are_right_whatever_their_size, 0, 2);
#if defined(__x86_64__)
  tcase_add_test(tests, a_forced_instruction_set_names_the_device);
#endif
  tcase_add_test(tests, an_unknown_instruction_set_is_refused_by_name);
  suite_add_tcase(suite, tests);
  return suite;
}
