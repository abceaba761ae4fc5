#include "src/core/cache.h"
#include "tests/api/api.h"

#include <stdio.h>

static void plan_and_destroy(int first_rows, int shapes) {
  for (int rows = first_rows; rows < first_rows + shapes; rows++)
    librettDestroy(mock_matrix(rows));
}

START_TEST(spellings_of_one_transpose_share_a_record) {
  const librettProblem spellings[] = {
      MATRIX(.elementSize = 8),
      MATRIX(.type = LIBRETT_COMPLEX64, .conjugate = 1),
      MATRIX(.elementSize = 8, .inputStrides = LONGS(1, 4), .outputStrides = LONGS(1, 3)),
      {2, LONGS(3, 4), INTS(1, 0), .elementSize = 8, .order = LIBRETT_ROW_MAJOR},
      {5, LONGS(8, 2, 2, 1, 3), INTS(0, 4, 1, 3, 2), .elementSize = 1},
      {2, LONGS(3, 4), .elementSize = 8, .inputStrides = LONGS(4, 1)}};
  const librettCacheCounters before = counters();
  for (int i = 0; i < COUNT(spellings); i++) {
    librettHandle plan = 0;
    assert_success(librettCreate(&plan, &spellings[i]));
    assert_success(librettDestroy(plan));
  }
  ck_assert_int_eq(mock.rankings, 1);
  ck_assert_uint_eq(counters().misses, before.misses + 1);
  ck_assert_uint_eq(counters().hits, before.hits + COUNT(spellings) - 1);
}
END_TEST

/* Each differs from the first in one field, by an amount that a careless packing would lose. */
START_TEST(a_known_problem_does_not_stand_for_its_neighbours) {
  const int64_t wide = INT64_C(1) << 32;
  const librettProblem known = MATRIX(.elementSize = 4);
  const struct {
    librettProblem problem;
    const char *words;
  } neighbours[] = {
      {{2, LONGS(4, 3 + 4 * wide), INTS(1, 0), .elementSize = 4}, "; 274877906992 bytes"},
      {{2, LONGS(4 - wide, 3), INTS(1, 0), .elementSize = 4}, "extents[0]"},
      {{2, LONGS(4, 3), INTS(1, 16), .elementSize = 4}, "permutation[1]"},
      {{3, LONGS(0, 4, 3), INTS(0, 1, 0), .elementSize = 4}, "repeats"},
      {MATRIX(.elementSize = 4 + (size_t)wide), "; 51539607600 bytes"},
      {MATRIX(.elementSize = 4, .type = LIBRETT_FLOAT64), "elementSize"},
      {MATRIX(.elementSize = 4, .type = (librettType)(1 << 26)), "type"},
      {MATRIX(.elementSize = 4, .order = (librettOrder)(1 << 22)), "order"},
      {MATRIX(.elementSize = 4, .conjugate = 2), "conjugate"},
      {MATRIX(.elementSize = 4, .reserved = {0, 0, 1}), "reserved"},
      {MATRIX(.elementSize = 4, .inputStrides = LONGS(1, INT64_MAX)), "inputStrides"},
      {MATRIX(.elementSize = 4, .outputStrides = LONGS(1, 1)), "outputStrides"},
      {MATRIX(.elementSize = 4, .backend = LIBRETT_BACKEND_HOST), "on host"}};
  for (int i = 0; i < COUNT(neighbours); i++) {
    librettHandle plan = 0;
    char text[256];
    assert_success(librettCreate(&plan, &known));
    if (librettCreate(&plan, &neighbours[i].problem) || librettDescribe(plan, text, sizeof text))
      snprintf(text, sizeof text, "%s", librettLastError());
    ck_assert_msg(strstr(text, neighbours[i].words), "neighbour %d: %s", i, text);
  }
}
END_TEST

START_TEST(each_device_has_its_own_record) {
  const librettHandle first = mock_matrix(5);
  mock.device = 1;
  const librettHandle second = mock_matrix(5);
  ck_assert_int_eq(mock.rankings, 2);
  assert_success(librettExecute(second, MOCK_IN, MOCK_OUT));
  assert_error(librettExecute(first, MOCK_IN, MOCK_OUT), LIBRETT_INVALID_DEVICE, "device 0");
}
END_TEST

static void *plan_working_set(void *unused) {
  plan_and_destroy(2, RETT_CACHE_CAPACITY / 2);
  return unused;
}

START_TEST(threads_share_what_they_have_planned) {
  plan_working_set(NULL);
  on_another_thread(plan_working_set, NULL);
  ck_assert_int_eq(mock.rankings, RETT_CACHE_CAPACITY / 2);
}
END_TEST

START_TEST(the_cache_is_bounded_and_spares_live_plans) {
  const librettHandle live = mock_matrix(2);
  const uint64_t in_use = counters().records;
  plan_and_destroy(3, 2 * RETT_CACHE_CAPACITY);
  const librettCacheCounters full = counters();
  plan_and_destroy(100000, 4 * RETT_CACHE_CAPACITY);
  const librettCacheCounters later = counters();
  ck_assert_uint_le(later.records, later.capacity + in_use);
  ck_assert_uint_le(later.bytes, full.bytes + full.bytes / 20);
  ck_assert_uint_ge(later.evictions - full.evictions, 4 * RETT_CACHE_CAPACITY);
  mock.rankings = 0;
  ck_assert_int_eq(mock_choice(live), 0);
  plan_and_destroy(2, 1);
  ck_assert_int_eq(mock.rankings, 0);
}
END_TEST

START_TEST(shapes_in_use_outlast_a_stream_of_new_ones) {
  enum { HOT = 1000, ROUNDS = 30 };
  for (int round = 0; round < ROUNDS; round++) {
    plan_and_destroy(2, HOT);
    plan_and_destroy(HOT * (round + 2), HOT);
  }
  ck_assert_int_le(mock.rankings, HOT * ROUNDS + HOT + HOT / 10);
}
END_TEST

START_TEST(leaked_plans_do_not_crowd_out_the_cache) {
  for (int i = 0; i < 2 * RETT_CACHE_CAPACITY; i++)
    mock_matrix(100000 + i);
  plan_working_set(NULL);
  mock.rankings = 0;
  plan_working_set(NULL);
  ck_assert_int_eq(mock.rankings, 0);
}
END_TEST

/* With about as many axes of 2 as the limit on size, or on a GPU's grid, allows. */
START_TEST(a_plan_of_rank_64_is_small) {
  int64_t extents[LIBRETT_MAX_RANK];
  int reversed[LIBRETT_MAX_RANK];
  for (int i = 0; i < LIBRETT_MAX_RANK; i++) {
    extents[i] = i < (_i == 0 ? 56 : 40) ? 2 : 1;
    reversed[i] = LIBRETT_MAX_RANK - 1 - i;
  }
  const librettProblem problem = {LIBRETT_MAX_RANK, extents, reversed, .elementSize = 1,
                                  .backend = _i == 0 ? LIBRETT_BACKEND_HOST : LIBRETT_BACKEND_GPU};
  assert_success(librettInspectUseDescribedDevice(librettInspectDescribedDevice(0)));
  const uint64_t bytes = counters().bytes;
  librettHandle plan = 0;
  assert_success(librettCreate(&plan, &problem));
  ck_assert_uint_lt(counters().bytes - bytes, 8192);
}
END_TEST

START_TEST(finalize_frees_all_but_live_plans) {
  const librettCacheCounters before = counters();
  const librettHandle live = mock_matrix(2);
  on_another_thread(plan_working_set, NULL);
  librettFinalize();
  librettFinalize();
  ck_assert_uint_eq(counters().records, before.records + 1);
  ck_assert_int_eq(mock_choice(live), 0);
  assert_success(librettDestroy(live));
  librettInitialize();
  plan_and_destroy(2, 10);
  librettFinalize();
  ck_assert_uint_eq(counters().records, before.records);
  ck_assert_uint_eq(counters().bytes, before.bytes);
}
END_TEST

void add_cache_tests(TCase *tests) {
  tcase_add_test(tests, spellings_of_one_transpose_share_a_record);
  tcase_add_test(tests, a_known_problem_does_not_stand_for_its_neighbours);
  tcase_add_test(tests, each_device_has_its_own_record);
  tcase_add_test(tests, threads_share_what_they_have_planned);
  tcase_add_test(tests, the_cache_is_bounded_and_spares_live_plans);
  tcase_add_test(tests, shapes_in_use_outlast_a_stream_of_new_ones);
  tcase_add_test(tests, leaked_plans_do_not_crowd_out_the_cache);
  tcase_add_loop_test(tests, a_plan_of_rank_64_is_small, 0, 2);
  tcase_add_test(tests, finalize_frees_all_but_live_plans);
}
