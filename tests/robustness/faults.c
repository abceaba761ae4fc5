/* Fails each allocation, and each call of the backend, in turn. The linker routes the library's
 * malloc, calloc and free through this file. */
#include "librett/inspect.h"
#include "src/core/winners.h"
#include "tests/api/mock_backend.h"
#include "tests/support/operands.h"

#include <stdio.h>
#include <unistd.h>

static bool watching;
static int allocations_before_failure = -1;
static int blocks_held;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names
void *__real_malloc(size_t bytes), *__wrap_malloc(size_t bytes);
void *__real_calloc(size_t count, size_t bytes), *__wrap_calloc(size_t count, size_t bytes);
void __real_free(void *block), __wrap_free(void *block);

static bool may_allocate(void) {
  if (watching && allocations_before_failure-- == 0)
    return false;
  blocks_held += watching;
  return true;
}

void *__wrap_malloc(size_t bytes) {
  return may_allocate() ? __real_malloc(bytes) : NULL;
}

void *__wrap_calloc(size_t count, size_t bytes) {
  return may_allocate() ? __real_calloc(count, bytes) : NULL;
}

void __wrap_free(void *block) {
  blocks_held -= watching && block;
  __real_free(block);
}
// NOLINTEND(bugprone-reserved-identifier)

/* The state of one pass through every call that can fail. */
typedef struct {
  librettProblem problem, other;
  test_operands operands;
  librettHandle plan, forced, many[40];
  char path[64];
} tour;

static librettResult create(tour *t) {
  return librettCreate(&t->plan, &t->problem);
}

static librettResult create_many(tour *t) {
  librettResult status = LIBRETT_SUCCESS;
  for (size_t i = 0; i < sizeof t->many / sizeof *t->many && status == LIBRETT_SUCCESS; i++)
    if (!t->many[i])
      status = librettCreate(&t->many[i], &t->problem);
  return status;
}

static librettResult force(tour *t) {
  return librettInspectForce(t->plan, NULL, 0, &t->forced);
}

static librettResult execute(tour *t) {
  return librettExecute(t->plan, t->operands.input, t->operands.output);
}

static librettResult transpose(tour *t) {
  return librettTranspose(&t->problem, t->operands.input, t->operands.output, NULL, NULL, NULL);
}

static librettResult batch(tour *t) {
  static char elsewhere[1];
  const librettBatchItem items[] = {
      {&t->problem, t->operands.input, t->operands.output, NULL, NULL},
      {&t->other, t->operands.input, elsewhere, NULL, NULL}};
  return librettTransposeBatch(2, items, NULL);
}

static librettResult measure(tour *t) {
  return librettMeasure(t->plan, t->operands.input, t->operands.output, NULL);
}

static librettResult save(tour *t) {
  return librettSaveTuning(t->path);
}

static librettResult load(tour *t) {
  return librettLoadTuning(t->path);
}

static const struct {
  librettResult (*call)(tour *);
  bool writes;
} stops[] = {{transpose, true}, {create, false}, {create_many, false}, {force, false},
             {batch, true},     {measure, true}, {execute, true},      {save, false},
             {load, false},     {execute, true}};

static librettResult watched(librettResult (*call)(tour *), tour *t) {
  watching = true;
  const librettResult status = call(t);
  watching = false;
  return status;
}

static librettResult tidy_up(tour *t) {
  librettDestroy(t->plan);
  librettDestroy(t->forced);
  for (size_t i = 0; i < sizeof t->many / sizeof *t->many; i++)
    librettDestroy(t->many[i]);
  librettFinalize();
  rett_forget_winners();
  return unlink(t->path) == 0 ? LIBRETT_SUCCESS : LIBRETT_FILE_ERROR;
}

/* A call that fails must say why, change nothing, and work when it is made again. Returns how many
 * failed. */
static int take_tour(librettBackend backend, const char *reason, const char *other_reason) {
  test_case c = case_from_text(4, "5,7,3", "2,0,1");
  c.backend = backend;
  c.in_offset = 4;
  tour t = {.problem = case_problem(&c),
            .other = {.elementSize = 1, .backend = backend},
            .operands = operands_create(&c, MEMORY_HOST, 1)};
  snprintf(t.path, sizeof t.path, "librett-faults-%d.tuning", (int)getpid());
  int failures = 0;
  for (size_t i = 0; i < sizeof stops / sizeof *stops; i++) {
    operands_reset(&t.operands);
    const int submissions = mock.submissions;
    if (watched(stops[i].call, &t) != LIBRETT_SUCCESS) {
      failures++;
      const char *text = librettLastError();
      ck_assert_msg(strstr(text, reason) || strstr(text, other_reason), "stop %zu: %s", i, text);
      if (stops[i].call != measure) { /* which may fail after its first samples */
        assert_untouched(&t.operands);
        ck_assert_int_eq(mock.submissions, submissions);
      }
      assert_success(watched(stops[i].call, &t));
    }
    if (stops[i].writes && backend == LIBRETT_BACKEND_HOST)
      assert_transposed(&c, &t.operands);
  }
  assert_success(watched(tidy_up, &t));
  ck_assert_int_eq(blocks_held, 0);
  operands_free(&t.operands);
  return failures;
}

START_TEST(each_allocation_may_fail) {
  int turn = 0;
  do
    allocations_before_failure = turn++;
  while (take_tour(LIBRETT_BACKEND_HOST, "out of host memory", "out of host memory") == 1);
  ck_assert_int_ge(allocations_before_failure, 0); /* no failure went unreported */
  ck_assert_int_gt(turn, 15);
}
END_TEST

START_TEST(each_backend_call_may_fail) {
  int turn = 0;
  do
    mock.calls_before_failure = turn++;
  while (take_tour(LIBRETT_BACKEND_GPU, "injected failure", "can run no plan") == 1);
  ck_assert_int_ge(mock.calls_before_failure, 0);
  ck_assert_int_gt(turn, 80);
}
END_TEST

Suite *test_suite(void) {
  Suite *suite = suite_create("faults");
  TCase *tests = tcase_create("injected");
  tcase_add_checked_fixture(tests, mock_setup, mock_teardown);
  tcase_add_test(tests, each_allocation_may_fail);
  tcase_add_test(tests, each_backend_call_may_fail);
  suite_add_tcase(suite, tests);
  return suite;
}
