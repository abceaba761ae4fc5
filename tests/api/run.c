/* What a backend is handed for a run. */
#include "tests/api/api.h"

static librettHandle create(const librettProblem *problem) {
  librettHandle plan = 0;
  assert_success(librettCreate(&plan, problem));
  return plan;
}

static const struct {
  librettType type;
  int conjugate;
  librettScalar alpha, beta;
  rett_scaling scaling;
} scalings[] = {
    {LIBRETT_FLOAT32, 0, {1, 0}, {0, 0}, {.type = RETT_BYTES}},
    {LIBRETT_FLOAT64, 1, {1, -0.0}, {-0.0, 0}, {.type = RETT_BYTES}},
    {LIBRETT_COMPLEX64, 0, {1, 0}, {0, 0}, {.type = RETT_BYTES}},
    {LIBRETT_FLOAT16, 1, {0, 0}, {0, 0}, {{0, 0}, {0, 0}, RETT_FLOAT16, false, false}},
    {LIBRETT_BFLOAT16, 0, {1, 0}, {1, 0}, {{1, 0}, {1, 0}, RETT_BFLOAT16, false, true}},
    {LIBRETT_COMPLEX64, 5, {1, 0}, {0, 0}, {{1, 0}, {0, 0}, RETT_COMPLEX64, true, false}},
    {LIBRETT_COMPLEX128, 0, {1, 3}, {0, 0}, {{1, 3}, {0, 0}, RETT_COMPLEX128, false, false}},
    {LIBRETT_COMPLEX128, 0, {1, 0}, {0, 2}, {{1, 0}, {0, 2}, RETT_COMPLEX128, false, true}},
};

START_TEST(only_arithmetic_that_changes_something_is_done) {
  const librettProblem problem =
      MATRIX(.type = scalings[_i].type, .conjugate = scalings[_i].conjugate);
  assert_success(librettRun(create(&problem), MOCK_IN, MOCK_OUT, &scalings[_i].alpha,
                            &scalings[_i].beta, NULL));
  const rett_scaling *wanted = &scalings[_i].scaling;
  const rett_scaling *found = &mock.operands.scaling;
  for (int part = 0; part < 2; part++)
    ck_assert(found->alpha[part] == wanted->alpha[part] && found->beta[part] == wanted->beta[part]);
  ck_assert(found->type == wanted->type && mock.plan.usage.type == wanted->type);
  ck_assert(found->conjugate == wanted->conjugate && found->accumulate == wanted->accumulate);
  ck_assert(mock.plan.usage.accumulate == wanted->accumulate);
}
END_TEST

START_TEST(arithmetic_needs_only_the_real_scalars_alignment) {
  const librettHandle plan = create(&(librettProblem)MATRIX(.type = LIBRETT_COMPLEX128));
  assert_success(librettRun(plan, MOCK_IN + 8, MOCK_OUT + 24, SCALAR(2, 0), NULL, NULL));
  assert_refused(librettRun(plan, MOCK_IN + 4, MOCK_OUT, SCALAR(2, 0), NULL, NULL), "misaligned");
  assert_success(librettRun(plan, MOCK_IN + 1, MOCK_OUT + 3, SCALAR(1, 0), NULL, NULL));
}
END_TEST

START_TEST(each_alignment_is_planned_once) {
  const librettHandle plan = mock_matrix(5);
  for (int pass = 0; pass < 2; pass++)
    for (int in = 1; in <= 128; in *= 2)
      for (int out = 1; out <= 128; out *= 2) {
        assert_success(librettExecute(plan, MOCK_IN + 3 * in, MOCK_OUT + 5 * out));
        ck_assert_int_eq(mock.plan.usage.in_alignment, in < 16 ? in : 16);
        ck_assert_int_eq(mock.plan.usage.out_alignment, out < 64 ? out : 64);
      }
  ck_assert_int_eq(mock.rankings, 5 * 7);
}
END_TEST

START_TEST(a_reversed_output_moves_both_pointers) {
  librettProblem problem = {.rank = 1,
                            .extents = LONGS(4),
                            .elementSize = 4,
                            .inputStrides = LONGS(-2),
                            .outputStrides = LONGS(-1)};
  assert_success(librettExecute(create(&problem), MOCK_IN, MOCK_OUT));
  ck_assert(mock.operands.in == MOCK_IN - 24 && mock.operands.out == MOCK_OUT - 12);
  ck_assert(mock.plan.usage.in_alignment == 8 && mock.plan.usage.out_alignment == 4);

  problem.inputStrides = LONGS(2); /* the same normal form, from the other end */
  problem.outputStrides = LONGS(1);
  assert_success(librettExecute(create(&problem), MOCK_IN, MOCK_OUT));
  ck_assert(mock.operands.in == MOCK_IN && mock.operands.out == MOCK_OUT);
}
END_TEST

START_TEST(plans_of_one_shape_keep_their_own_stream_and_type) {
  librett_gpuStream_t own = (librett_gpuStream_t)0x100;
  librett_gpuStream_t other = (librett_gpuStream_t)0x200;
  librettHandle classic = 0;
  assert_success(librettPlan(&classic, 2, INTS(4, 3), INTS(1, 0), 8, own));
  const librettHandle typed =
      create(&(librettProblem)MATRIX(.type = LIBRETT_COMPLEX64, .conjugate = 1));
  assert_success(librettExecute(classic, MOCK_IN, MOCK_OUT));
  ck_assert(mock.stream == own && mock.checked_stream == own && !mock.operands.scaling.conjugate);
  assert_success(librettExecute(typed, MOCK_IN, MOCK_OUT));
  ck_assert(mock.stream == NULL && mock.operands.scaling.conjugate);
  assert_success(librettRun(classic, MOCK_IN, MOCK_OUT, NULL, NULL, other));
  ck_assert(mock.stream == other);
  assert_success(librettRun(classic, MOCK_IN, MOCK_OUT, NULL, NULL, NULL));
  ck_assert(mock.stream == NULL);
}
END_TEST

START_TEST(an_empty_tensor_needs_no_buffers) {
  librettHandle plan = 0;
  char text[64];
  assert_success(librettPlanMeasure(&plan, 2, INTS(7, 0), INTS(1, 0), 4, NULL, NULL, NULL));
  assert_success(librettExecute(plan, NULL, NULL));
  assert_success(librettDescribe(plan, text, sizeof text));
  ck_assert_str_eq(text, "empty; 0 bytes on Mock GPU 80GB");
  ck_assert(mock.submissions == 0 && mock.rankings == 0);
}
END_TEST

START_TEST(a_description_is_cut_to_fit) {
  const librettHandle plan = mock_matrix(5);
  char text[64];
  assert_success(librettDescribe(plan, text, sizeof text));
  ck_assert_str_eq(text, "mock candidate=0; 60 bytes on Mock GPU 80GB");
  assert_success(librettDescribe(plan, text, 5));
  ck_assert_str_eq(text, "mock");
  assert_success(librettDescribe(plan, NULL, 0));
}
END_TEST

void add_run_tests(TCase *tests) {
  tcase_add_loop_test(tests, only_arithmetic_that_changes_something_is_done, 0, COUNT(scalings));
  tcase_add_test(tests, arithmetic_needs_only_the_real_scalars_alignment);
  tcase_add_test(tests, each_alignment_is_planned_once);
  tcase_add_test(tests, a_reversed_output_moves_both_pointers);
  tcase_add_test(tests, plans_of_one_shape_keep_their_own_stream_and_type);
  tcase_add_test(tests, an_empty_tensor_needs_no_buffers);
  tcase_add_test(tests, a_description_is_cut_to_fit);
}
