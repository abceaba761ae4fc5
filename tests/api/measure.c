#include "src/core/winners.h"
#include "tests/api/api.h"
#include "tests/support/operands.h"

static int measured_choice(librettHandle plan) {
  assert_success(librettMeasure(plan, MOCK_IN, MOCK_OUT, NULL));
  return mock_choice(plan);
}

START_TEST(the_fastest_of_the_best_few_wins) {
  mock.seconds[2] = 0.95e-5;
  mock.seconds[5] = 0.9e-5;
  mock.seconds[6] = 2e-5;
  mock.seconds[11] = 1e-9;
  ck_assert_int_eq(measured_choice(mock_matrix(5)), 5);
  ck_assert_int_eq(mock.samples[11], 0);
  ck_assert_int_lt(mock.samples[6], mock.samples[2]);
}
END_TEST

START_TEST(one_disturbed_sample_decides_nothing) {
  mock.seconds[3] = 0.9e-5;
  mock.unlucky = 3;
  ck_assert_int_eq(measured_choice(mock_matrix(5)), 3);
}
END_TEST

START_TEST(a_near_tie_keeps_the_models_choice) {
  mock.seconds[3] = 0.995e-5;
  ck_assert_int_eq(measured_choice(mock_matrix(5)), 0);
  memset(mock.seconds, 0, sizeof mock.seconds); /* too quick for the timer */
  ck_assert_int_eq(measured_choice(mock_matrix(6)), 0);
}
END_TEST

START_TEST(the_winner_serves_every_plan_of_its_problem) {
  const librettHandle earlier = mock_matrix(5);
  mock.device = 1;
  const librettHandle on_twin = mock_matrix(5);
  mock.device = 0;
  mock.seconds[4] = 1e-6;
  ck_assert_int_eq(measured_choice(mock_matrix(5)), 4);
  ck_assert_int_eq(mock_choice(earlier), 4);
  ck_assert_int_eq(mock_choice(mock_matrix(6)), 0);
  char text[64];
  assert_success(librettDescribe(earlier, text, sizeof text));
  ck_assert_str_eq(text, "mock candidate=4; measured; 60 bytes on Mock GPU 80GB");
  assert_success(librettExecute(earlier, MOCK_IN + 4, MOCK_OUT));
  ck_assert_int_eq(mock.plan.candidate, 0);
  mock.device = 1;
  ck_assert_int_eq(mock_choice(on_twin), 4);
  mock.device = 2;
  ck_assert_int_eq(mock_choice(mock_matrix(5)), 0);
}
END_TEST

static librettHandle plan_measure(void) {
  librettHandle plan = 0;
  assert_success(librettPlanMeasure(&plan, 2, INTS(5, 3), INTS(1, 0), 4, NULL, MOCK_IN, MOCK_OUT));
  return plan;
}

START_TEST(the_classic_call_measures_a_problem_once) {
  mock.seconds[4] = 1e-6;
  assert_success(librettDestroy(plan_measure()));
  librettFinalize();
  mock.seconds[1] = 1e-7;
  mock.submissions = 0;
  const librettHandle plan = plan_measure();
  ck_assert_int_eq(mock.submissions, 1);
  ck_assert_int_eq(mock_choice(plan), 4);
  ck_assert_int_eq(measured_choice(plan), 1);
}
END_TEST

START_TEST(measuring_again_and_again_costs_no_memory) {
  const librettHandle plan = mock_matrix(5);
  uint64_t bytes = 0;
  for (int round = 0; round < 20; round++) {
    mock.seconds[round % 2] = 1e-6 / (round + 1);
    ck_assert_int_eq(measured_choice(plan), round % 2);
    bytes = round == 1 ? counters().bytes : bytes;
  }
  ck_assert_uint_eq(counters().bytes, bytes);
}
END_TEST

START_TEST(the_oldest_winners_make_way) {
  mock.candidates = 2;
  mock.seconds[1] = 1e-6;
  int failures = 0;
  for (int rows = 2; rows < 2 * RETT_MAX_WINNERS; rows++) {
    const librettHandle plan = mock_matrix(rows);
    failures += librettMeasure(plan, MOCK_IN, MOCK_OUT, NULL) != LIBRETT_SUCCESS;
    librettDestroy(plan);
  }
  ck_assert_int_eq(failures, 0);
  librettFinalize();
  ck_assert_int_eq(mock_choice(mock_matrix(2)), 0);
  ck_assert_int_eq(mock_choice(mock_matrix(3 * RETT_MAX_WINNERS / 2)), 1);
}
END_TEST

START_TEST(a_real_measurement_stays_inside_the_output) {
  test_case c = case_from_text(4, "37,5,41", "2,0,1");
  c.backend = LIBRETT_BACKEND_HOST;
  const librettProblem problem = case_problem(&c);
  test_operands operands = operands_create(&c, MEMORY_HOST, 1);
  librettHandle plan = 0;
  assert_success(librettCreate(&plan, &problem));
  assert_success(librettMeasure(plan, operands.input, operands.output, NULL));
  assert_transposed(&c, &operands);
  operands_reset(&operands);
  assert_success(librettExecute(plan, operands.input, operands.output));
  assert_transposed(&c, &operands);
  operands_free(&operands);
}
END_TEST

void add_measure_tests(TCase *tests) {
  tcase_add_test(tests, the_fastest_of_the_best_few_wins);
  tcase_add_test(tests, one_disturbed_sample_decides_nothing);
  tcase_add_test(tests, a_near_tie_keeps_the_models_choice);
  tcase_add_test(tests, the_winner_serves_every_plan_of_its_problem);
  tcase_add_test(tests, the_classic_call_measures_a_problem_once);
  tcase_add_test(tests, measuring_again_and_again_costs_no_memory);
  tcase_add_test(tests, the_oldest_winners_make_way);
  tcase_add_test(tests, a_real_measurement_stays_inside_the_output);
}
