#include "tests/api/api.h"

static librettCandidate list[LIBRETT_MAX_CANDIDATES];

START_TEST(candidates_are_listed_best_first) {
  int count = 0;
  assert_success(librettInspectCandidates(mock_matrix(5), NULL, list, &count));
  ck_assert_int_eq(count, MOCK_CANDIDATES);
  ck_assert_str_eq(list[3].text, "mock candidate=3");
  ck_assert(list[3].predictedSeconds == 4 && list[3].occupancy == 0.5);
  assert_success(librettInspectCandidates(mock_matrix(0), NULL, list, &count));
  ck_assert_int_eq(count, 0);
  assert_refused(librettInspectCandidates(mock_matrix(5), NULL, NULL, &count), "list is NULL");
}
END_TEST

START_TEST(a_forced_plan_stands_alone) {
  const uint64_t bytes = counters().bytes;
  const librettHandle plan = mock_matrix(5);
  librettHandle forced = 0;
  assert_refused(librettInspectForce(plan, NULL, MOCK_CANDIDATES, &forced), "candidate is 12");
  assert_refused(librettInspectForce(plan, NULL, -1, &forced), "candidate is -1");
  assert_success(librettInspectForce(plan, NULL, 7, &forced));
  ck_assert_int_eq(mock_choice(plan), 0);
  mock.seconds[2] = 1e-6;
  assert_success(librettMeasure(plan, MOCK_IN, MOCK_OUT, NULL));
  assert_success(librettDestroy(plan));
  ck_assert_int_eq(mock_choice(forced), 7);
  assert_success(librettDestroy(forced));
  librettFinalize();
  ck_assert_uint_eq(counters().bytes, bytes);
}
END_TEST

START_TEST(a_forced_plan_holds_for_its_kind_of_operands) {
  const librettOperands shifted = {.input = MOCK_IN + 4, .output = MOCK_OUT};
  librettHandle forced = 0;
  assert_success(librettInspectForce(mock_matrix(5), &shifted, 7, &forced));
  assert_success(librettExecute(forced, MOCK_IN + 12, MOCK_OUT + 64));
  ck_assert_int_eq(mock.plan.candidate, 7);
  ck_assert_int_eq(mock_choice(forced), 0);
}
END_TEST

START_TEST(a_device_is_named_or_its_absence_explained) {
  char name[128];
  assert_success(librettInspectDeviceName(LIBRETT_BACKEND_GPU, name, sizeof name));
  ck_assert_str_eq(name, "Mock GPU 80GB");
  mock.calls_before_failure = 0;
  assert_status(librettInspectDeviceName(LIBRETT_BACKEND_GPU, name, sizeof name),
                LIBRETT_INTERNAL_ERROR);
  ck_assert_str_eq(name, "injected failure");
}
END_TEST

START_TEST(described_devices_plan_and_do_not_run) {
  ck_assert(librettInspectDescribedDevice(0) && !librettInspectDescribedDevice(-1));
  const char *name = NULL;
  for (int i = 0; (name = librettInspectDescribedDevice(i)); i++) {
    assert_refused(librettInspectUseDescribedDevice("abacus"), name);
    assert_success(librettInspectUseDescribedDevice(name));
    const librettHandle plan = mock_matrix(1000);
    int count = 0;
    assert_success(librettInspectCandidates(plan, NULL, list, &count));
    ck_assert_int_gt(count, 0);
    assert_error(librettExecute(plan, MOCK_IN, MOCK_OUT), LIBRETT_INVALID_DEVICE, name);
    assert_error(librettMeasure(plan, MOCK_IN, MOCK_OUT, NULL), LIBRETT_INVALID_DEVICE, name);
  }
}
END_TEST

void add_inspection_tests(TCase *tests) {
  tcase_add_test(tests, candidates_are_listed_best_first);
  tcase_add_test(tests, a_forced_plan_stands_alone);
  tcase_add_test(tests, a_forced_plan_holds_for_its_kind_of_operands);
  tcase_add_test(tests, a_device_is_named_or_its_absence_explained);
  tcase_add_test(tests, described_devices_plan_and_do_not_run);
}
