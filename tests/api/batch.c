#include "src/core/cache.h"
#include "tests/api/api.h"

static const librettProblem matrix = MATRIX(.elementSize = 4);
static const librettProblem empty = {.rank = 1, .extents = LONGS(0), .elementSize = 4};
static const librettProblem on_host = MATRIX(.elementSize = 4, .backend = LIBRETT_BACKEND_HOST);
static const librettProblem on_gpu = MATRIX(.elementSize = 4, .backend = LIBRETT_BACKEND_GPU);

static librettBatchItem item_of(const librettProblem *problem) {
  return (librettBatchItem){.problem = problem, .input = MOCK_IN, .output = MOCK_OUT};
}

START_TEST(a_batch_is_one_submission_without_its_empty_items) {
  const librettBatchItem items[] = {
      {.problem = &empty}, item_of(&matrix), item_of(&matrix), item_of(&empty), item_of(&on_gpu)};
  assert_success(librettTransposeBatch(0, NULL, NULL));
  assert_success(librettTransposeBatch(1, items, NULL));
  assert_success(librettTransposeBatch(COUNT(items), items, (librett_gpuStream_t)0x100));
  ck_assert(mock.submissions == 1 && mock.jobs == 3 && mock.plan.usage.batched);
  ck_assert(mock.stream == (librett_gpuStream_t)0x100);
  assert_success(librettTransposeBatch(1, items + 1, NULL));
  ck_assert(!mock.plan.usage.batched);
}
END_TEST

START_TEST(one_bad_item_stops_all_and_is_named) {
  librettBatchItem items[] = {item_of(&matrix), item_of(&matrix), item_of(&on_host)};
  assert_refused(librettTransposeBatch(3, items, NULL), "item 2: its backend");
  items[2] = item_of(NULL);
  assert_refused(librettTransposeBatch(3, items, NULL), "item 2: the problem is NULL");
  items[1].output = NULL;
  assert_refused(librettTransposeBatch(3, items, NULL), "item 1: the output pointer is NULL");
  assert_refused(librettTransposeBatch((size_t)-1, items, NULL), "count is 18446744073709551615");
  ck_assert_int_eq(mock.submissions, 0);
}
END_TEST

START_TEST(device_memory_is_checked_once_for_each_granule) {
  librettBatchItem items[8];
  for (int i = 0; i < COUNT(items); i++) {
    items[i] = item_of(&matrix);
    items[i].output = MOCK_OUT + i * RETT_GRANULE_BYTES / 4;
  }
  assert_success(librettTransposeBatch(COUNT(items), items, NULL));
  ck_assert_int_eq(mock.pointer_checks, 16);
  mock.granules = true;
  assert_success(librettTransposeBatch(COUNT(items), items, NULL));
  ck_assert_int_eq(mock.pointer_checks, 16 + 3);
  mock.unreachable = MOCK_OUT + RETT_GRANULE_BYTES;
  assert_refused(librettTransposeBatch(COUNT(items), items, NULL), "item 4: Mock GPU 80GB cannot");
}
END_TEST

/* Evicts the plans of its own first items before it is submitted. */
START_TEST(a_batch_may_hold_more_shapes_than_the_cache) {
  enum { ITEMS = 3 * RETT_CACHE_CAPACITY };
  static librettProblem problems[ITEMS];
  static librettBatchItem items[ITEMS];
  for (int i = 0; i < ITEMS; i++) {
    problems[i] = (librettProblem){.elementSize = (size_t)i + 1};
    items[i] = item_of(&problems[i]);
  }
  const librettCacheCounters before = counters();
  assert_success(librettTransposeBatch(ITEMS, items, NULL));
  ck_assert_int_eq(mock.jobs, ITEMS);
  ck_assert_uint_le(counters().records, before.records + counters().capacity);
  ck_assert_uint_eq(counters().handles, before.handles);
}
END_TEST

void add_batch_tests(TCase *tests) {
  tcase_add_test(tests, a_batch_is_one_submission_without_its_empty_items);
  tcase_add_test(tests, one_bad_item_stops_all_and_is_named);
  tcase_add_test(tests, device_memory_is_checked_once_for_each_granule);
  tcase_add_test(tests, a_batch_may_hold_more_shapes_than_the_cache);
}
