/* A bad call gets a status and text that names the value, and runs nothing. */
#include "tests/api/api.h"
#include "tests/support/operands.h"

#define LIMIT (INT64_C(1) << 56)

static const struct {
  librettProblem problem;
  const char *words;
} bad_problems[] = {
    {{.rank = -1, .elementSize = 4}, "rank is -1"},
    {{.rank = 65, .elementSize = 4}, "rank is 65"},
    {{.rank = 2, .elementSize = 4}, "extents is NULL"},
    {{.rank = 2, .extents = LONGS(0, -3), .elementSize = 4}, "extents[1] is -3"},
    {{.rank = 2, .extents = LONGS(4, 3), .permutation = INTS(1, 2), .elementSize = 4},
     "permutation[1] is 2"},
    {{.rank = 2, .extents = LONGS(4, 3), .permutation = INTS(-1, 0), .elementSize = 4},
     "permutation[0] is -1"},
    {{.rank = 3, .extents = LONGS(4, 0, 2), .permutation = INTS(1, 0, 1), .elementSize = 4},
     "permutation[2] repeats axis 1"},
    {MATRIX(.elementSize = 0), "elementSize is 0"},
    {MATRIX(.elementSize = SIZE_MAX), "elementSize is 18446744073709551615"},
    {MATRIX(.elementSize = 8, .type = LIBRETT_FLOAT32), "elementSize is 8"},
    {MATRIX(.type = (librettType)7), "type is 7"},
    {MATRIX(.type = (librettType)-1), "type is -1"},
    {MATRIX(.elementSize = 4, .order = (librettOrder)2), "order is 2"},
    {MATRIX(.elementSize = 4, .backend = (librettBackend)3), "backend is 3"},
    {MATRIX(.elementSize = 8, .conjugate = 1), "conjugate is set"},
    {MATRIX(.elementSize = 4, .reserved = {0, 0, 0, 16}), "reserved[3] is 0x10"},
    {{.rank = 2, .extents = LONGS(LIMIT, 2), .elementSize = 1}, "overflows: extents[1] = 2"},
    {{.rank = 3, .extents = LONGS(1L << 32, 1L << 32, 5), .elementSize = 1},
     "overflows: extents[1] = 4294967296"},
    {{.rank = 2, .extents = LONGS(LIMIT, 4), .inputStrides = LONGS(0, 0), .elementSize = 1},
     "overflows: extents[1] = 4"},
    {MATRIX(.elementSize = 1, .inputStrides = LONGS(1, LIMIT)), "overflows: inputStrides[1]"},
    {MATRIX(.elementSize = 8, .inputStrides = LONGS(LIMIT / 4, 1)), "overflows: inputStrides[0]"},
    {MATRIX(.elementSize = 1, .inputStrides = LONGS(LIMIT / 4, -LIMIT / 4)), "inputStrides[1]"},
    {{.rank = 1, .extents = LONGS(2), .outputStrides = LONGS(INT64_MIN), .elementSize = 1},
     "overflows: outputStrides[0]"},
    {MATRIX(.elementSize = 4, .outputStrides = LONGS(0, 3)), "overlaps itself"},
    {MATRIX(.elementSize = 4, .outputStrides = LONGS(1, 2)), "overlaps itself"},
    {MATRIX(.elementSize = 4, .outputStrides = LONGS(-3, 2)), "overlaps itself"},
};

START_TEST(a_bad_problem_is_refused_by_every_call) {
  const librettProblem *problem = &bad_problems[_i].problem;
  const char *words = bad_problems[_i].words;
  librettHandle plan = mock_matrix(5);
  assert_refused(librettCreate(&plan, problem), words);
  assert_status(librettExecute(plan, MOCK_IN, MOCK_OUT), LIBRETT_INVALID_PLAN);
  assert_refused(librettTranspose(problem, MOCK_IN, MOCK_OUT, NULL, NULL, NULL), words);
  const librettBatchItem item = {.problem = problem, .input = MOCK_IN, .output = MOCK_OUT};
  assert_refused(librettTransposeBatch(1, &item, NULL), words);
  ck_assert_int_eq(mock.submissions, 0);
}
END_TEST

static const librettProblem good_problems[] = {
    {.elementSize = 3},
    {.rank = 3, .extents = LONGS(LIMIT, LIMIT, 0), .elementSize = 8},
    {.rank = 1, .extents = LONGS(LIMIT), .elementSize = 1},
    {.rank = 1, .extents = LONGS(2), .inputStrides = LONGS(1 - LIMIT), .elementSize = 1},
    {.rank = 2,
     .extents = LONGS(1, 5),
     .inputStrides = LONGS(INT64_MIN, 0),
     .outputStrides = LONGS(INT64_MAX, -1),
     .elementSize = 8},
    {.rank = 2, .extents = LONGS(5, 0), .outputStrides = LONGS(0, 0), .elementSize = 8},
    MATRIX(.type = LIBRETT_FLOAT32, .elementSize = 4, .conjugate = 1),
    MATRIX(.elementSize = 4, .outputStrides = LONGS(4, 3)),
};

START_TEST(a_problem_just_inside_a_limit_is_planned) {
  librettHandle plan = 0;
  assert_success(librettCreate(&plan, &good_problems[_i]));
  assert_success(librettDestroy(plan));
}
END_TEST

START_TEST(a_failed_classic_plan_writes_a_dead_handle) {
  const librettHandle live = mock_matrix(5);
  librettHandle plans[] = {live, live, live, live, live, live, live};
  assert_refused(librettPlan(&plans[0], 65, INTS(1), INTS(0), 4, NULL), "rank is 65");
  assert_refused(librettPlan(&plans[1], 1, NULL, INTS(0), 4, NULL), "extents is NULL");
  assert_refused(librettPlan(&plans[2], 1, INTS(1), NULL, 4, NULL), "permutation is NULL");
  assert_refused(librettPlan(&plans[3], 1, INTS(-5), INTS(0), 4, NULL), "extents[0] is -5");
  assert_refused(librettPlan(&plans[4], 1, INTS(5), INTS(0), 0, NULL), "elementSize is 0");
  assert_refused(librettPlan(&plans[5], 3, INTS(INT32_MAX, INT32_MAX, 2), INTS(2, 1, 0), 2, NULL),
                 "overflows");
  assert_refused(librettPlanMeasure(&plans[6], 1, INTS(5), INTS(0), 4, NULL, MOCK_IN, MOCK_IN),
                 "overlaps the input");
  for (int i = 0; i < COUNT(plans); i++)
    assert_status(librettDestroy(plans[i]), LIBRETT_INVALID_PLAN);
  assert_success(librettDestroy(live));
}
END_TEST

START_TEST(null_arguments_are_refused) {
  const librettProblem problem = MATRIX(.elementSize = 4);
  librettHandle plan = 0;
  assert_refused(librettCreate(NULL, &problem), "handle is NULL");
  assert_refused(librettPlan(NULL, 0, NULL, NULL, 4, NULL), "handle is NULL");
  assert_refused(librettCreate(&plan, NULL), "problem is NULL");
  assert_refused(librettTranspose(NULL, MOCK_IN, MOCK_OUT, NULL, NULL, NULL), "problem is NULL");
  assert_refused(librettTransposeBatch(2, NULL, NULL), "items is NULL");
  assert_refused(librettDescribe(mock_matrix(5), NULL, 9), "text is NULL");
  assert_refused(librettSaveTuning(NULL), "is NULL");
  assert_refused(librettLoadTuning(""), "is empty");
}
END_TEST

START_TEST(a_bad_run_leaves_the_output_untouched) {
  test_case c = case_from_text(0, "4,3", "1,0");
  c.backend = LIBRETT_BACKEND_HOST;
  c.type = LIBRETT_FLOAT64;
  const librettProblem problem = case_problem(&c);
  test_operands operands = operands_create(&c, MEMORY_HOST, 1);
  const char *in = operands.input;
  char *out = operands.output;
  librettHandle plan = 0;
  assert_success(librettCreate(&plan, &problem));
  assert_refused(librettExecute(plan, NULL, out), "input pointer is NULL");
  assert_refused(librettExecute(plan, in, NULL), "output pointer is NULL");
  assert_refused(librettExecute(plan, out, out), "overlaps the input");
  assert_refused(librettExecute(plan, out + 95, out), "overlaps the input");
  assert_refused(librettExecute(plan, out - 95, out), "overlaps the input");
  assert_refused(librettExecute(plan, (void *)(UINTPTR_MAX - 94), out), "address space");
  assert_refused(librettRun(plan, in + 4, out, SCALAR(2, 0), NULL, NULL), "input pointer");
  assert_refused(librettRun(plan, in, out + 1, NULL, SCALAR(1, 0), NULL), "8-byte alignment");
  assert_refused(librettRun(plan, in, out, SCALAR(1, 2), NULL, NULL), "alpha has the imaginary");
  assert_refused(librettRun(plan, in, out, NULL, SCALAR(0, 2), NULL), "beta has the imaginary");
  assert_refused(librettMeasure(plan, out, out, NULL), "overlaps the input");
  assert_untouched(&operands);
  assert_success(librettExecute(plan, in, out));
  assert_transposed(&c, &operands);
  operands_free(&operands);
}
END_TEST

START_TEST(opaque_bytes_take_only_the_default_scalars) {
  const librettHandle plan = mock_matrix(5);
  assert_refused(librettRun(plan, MOCK_IN, MOCK_OUT, SCALAR(2, 0), NULL, NULL), "alpha is (2, 0)");
  assert_refused(librettRun(plan, MOCK_IN, MOCK_OUT, NULL, SCALAR(0, 1), NULL), "beta is (0, 1)");
  assert_success(librettRun(plan, MOCK_IN, MOCK_OUT, SCALAR(1, 0), SCALAR(0, 0), NULL));
}
END_TEST

START_TEST(the_device_must_reach_both_buffers) {
  const int rows = 1 << 20;
  const librettHandle plan = mock_matrix(rows);
  mock.unreachable = MOCK_OUT;
  assert_refused(librettExecute(plan, MOCK_IN, MOCK_OUT), "cannot reach the output");
  assert_refused(librettExecute(plan, MOCK_OUT, MOCK_IN), "cannot reach the input");
  mock.unreachable = MOCK_OUT + 12 * rows - 1;
  assert_refused(librettExecute(plan, MOCK_IN, MOCK_OUT), "the end of the output");
  assert_refused(librettExecute(plan, MOCK_OUT, MOCK_IN), "the end of the input");
  ck_assert_int_eq(mock.submissions, 0);
  mock.unreachable++;
  assert_success(librettExecute(plan, MOCK_IN, MOCK_OUT));
}
END_TEST

START_TEST(a_device_with_no_candidate_says_so_at_planning) {
  librettHandle plan = 0;
  mock.candidates = 0;
  assert_error(librettPlan(&plan, 1, INTS(5), INTS(0), 4, NULL), LIBRETT_INVALID_DEVICE,
               "Mock GPU 80GB can run no plan");
}
END_TEST

static void *fail_differently(void *text_was_fresh) {
  *(bool *)text_was_fresh = !strstr(librettLastError(), "handle 7");
  librettDestroy(8);
  return NULL;
}

START_TEST(error_text_belongs_to_its_thread_and_outlasts_success) {
  bool text_was_fresh = false;
  librettDestroy(7);
  on_another_thread(fail_differently, &text_was_fresh);
  assert_success(librettDestroy(mock_matrix(5)));
  ck_assert(text_was_fresh);
  ck_assert_ptr_nonnull(strstr(librettLastError(), "handle 7"));
}
END_TEST

void add_refusal_tests(TCase *tests) {
  tcase_add_loop_test(tests, a_bad_problem_is_refused_by_every_call, 0, COUNT(bad_problems));
  tcase_add_loop_test(tests, a_problem_just_inside_a_limit_is_planned, 0, COUNT(good_problems));
  tcase_add_test(tests, a_failed_classic_plan_writes_a_dead_handle);
  tcase_add_test(tests, null_arguments_are_refused);
  tcase_add_test(tests, a_bad_run_leaves_the_output_untouched);
  tcase_add_test(tests, opaque_bytes_take_only_the_default_scalars);
  tcase_add_test(tests, the_device_must_reach_both_buffers);
  tcase_add_test(tests, a_device_with_no_candidate_says_so_at_planning);
  tcase_add_test(tests, error_text_belongs_to_its_thread_and_outlasts_success);
}
