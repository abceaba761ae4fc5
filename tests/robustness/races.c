/* Threads share a few handles, and do everything to them at once: run, destroy, measure, load,
 * finalize, and wrap the range of values. ThreadSanitizer and AddressSanitizer are the judges, with
 * the results. */
#include "librett/inspect.h"
#include "src/core/handles.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

enum { THREADS = RETT_LANES + 6, SHAPES = 4, COLUMNS = 3, ELEMENTS = (SHAPES + 2) * COLUMNS };

static _Atomic librettHandle plans[SHAPES];
static atomic_int runs;
static char path[64];

static void require(librettResult status) {
  if (status != LIBRETT_SUCCESS)
    test_die("%s", librettLastError());
}

/* Another thread may have destroyed the plan, and nothing else may go wrong. */
static bool was_live(librettResult status) {
  if (status != LIBRETT_INVALID_PLAN)
    require(status);
  return status == LIBRETT_SUCCESS;
}

static void replace_plan(int shape) {
  const librettProblem problem = {.rank = 2,
                                  .extents = (int64_t[]){shape + 2, COLUMNS},
                                  .permutation = (int[]){1, 0},
                                  .elementSize = 1,
                                  .backend = LIBRETT_BACKEND_HOST};
  librettHandle plan = 0;
  require(librettCreate(&plan, &problem));
  plan = atomic_exchange(&plans[shape], plan);
  if (plan)
    require(librettDestroy(plan));
}

static void run_plan(int shape, int offset, bool measure) {
  _Alignas(64) char in[ELEMENTS];
  _Alignas(64) char out[ELEMENTS + 64] = {0};
  for (int i = 0; i < ELEMENTS; i++)
    in[i] = (char)(i + 1);
  const librettHandle plan = atomic_load(&plans[shape]);
  if (!was_live(measure ? librettMeasure(plan, in, out + offset, NULL)
                        : librettExecute(plan, in, out + offset)))
    return;
  const int rows = shape + 2;
  for (int i = 0; i < rows * COLUMNS; i++)
    if (out[offset + i] != in[i / COLUMNS + i % COLUMNS * rows])
      test_die("element %d of a matrix of %d rows is wrong", i, rows);
  atomic_fetch_add_explicit(&runs, 1, memory_order_relaxed);
}

static void act(uint64_t *state) {
  const int shape = (int)random_between(state, 0, SHAPES - 1);
  const int64_t action = random_between(state, 0, 999);
  librettCacheCounters counters;
  if (action < 300)
    replace_plan(shape);
  else if (action < 985)
    run_plan(shape, (int)random_between(state, 0, 64), action < 302);
  else if (action < 990)
    require(librettLoadTuning(path));
  else if (action < 995)
    librettFinalize();
  else
    librettInspectCache(&counters);
}

static void *work(void *seed) {
  uint64_t state = (uintptr_t)seed;
  for (int step = 0; step < 1500; step++)
    act(&state);
  if ((uintptr_t)seed % 8 == 0)
    require(librettSaveTuning(path));
  return NULL;
}

START_TEST(every_call_may_race_with_every_other) {
  snprintf(path, sizeof path, "librett-races-%d.tuning", (int)getpid());
  for (int shape = 0; shape < SHAPES; shape++) {
    replace_plan(shape);
    run_plan(shape, 0, true);
  }
  assert_success(librettSaveTuning(path));
  pthread_t threads[THREADS];
  for (uintptr_t i = 0; i < THREADS; i++)
    ck_assert_int_eq(pthread_create(&threads[i], NULL, work, (void *)i), 0);
  for (int i = 0; i < THREADS; i++)
    pthread_join(threads[i], NULL);
  unlink(path);
  for (int shape = 0; shape < SHAPES; shape++)
    assert_success(librettDestroy(plans[shape]));
  librettFinalize();
  librettCacheCounters counters;
  librettInspectCache(&counters);
  ck_assert(counters.handles == 0 && counters.records == 0 && counters.bytes == 0);
  ck_assert_int_gt(runs, 500 * THREADS);
}
END_TEST

static atomic_bool wrapping;

static void *use_up_a_block(void *unused) {
  for (int i = 0; i < RETT_BLOCK_VALUES - SHAPES; i++)
    replace_plan(0);
  return unused;
}

static void *keep_describing(void *unused) {
  while (atomic_load(&wrapping))
    require(librettDescribe(plans[1], NULL, 0));
  return unused;
}

START_TEST(a_handle_is_found_while_its_block_changes_lanes) {
  for (int shape = 0; shape < SHAPES; shape++)
    replace_plan(shape);
  use_up_a_block(NULL);
  pthread_t reader;
  pthread_t taker;
  atomic_store(&wrapping, true);
  ck_assert_int_eq(pthread_create(&reader, NULL, keep_describing, NULL), 0);
  rett_skip_handle_blocks(RETT_BLOCKS - 1);
  ck_assert_int_eq(pthread_create(&taker, NULL, use_up_a_block, NULL), 0);
  pthread_join(taker, NULL);
  atomic_store(&wrapping, false);
  pthread_join(reader, NULL);
  ck_assert_uint_eq(plans[0] / RETT_BLOCK_VALUES, plans[1] / RETT_BLOCK_VALUES);
}
END_TEST

Suite *test_suite(void) {
  Suite *suite = suite_create("races");
  TCase *tests = tcase_create("threads");
  tcase_add_test(tests, every_call_may_race_with_every_other);
  tcase_add_test(tests, a_handle_is_found_while_its_block_changes_lanes);
  suite_add_tcase(suite, tests);
  return suite;
}
