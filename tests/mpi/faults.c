/* Failures of memory and of MPI. The linker sends the library's calls through this file. */
#include "librett/inspect.h"
#include "tests/mpi/interpose.h"
#include "tests/mpi/spread.h"

#include <errno.h>
#include <sys/types.h>

enum { MOST_LIVE = 4096 };

static struct {
  bool watching;
  int countdown; /* the request for memory that takes it to zero fails */
  int live_count;
  void *live[MOST_LIVE];
} heap;

static bool fails_now(void) {
  return heap.watching && --heap.countdown == 0;
}

static void *remember(void *memory) {
  if (memory && heap.watching && heap.live_count < MOST_LIVE)
    heap.live[heap.live_count++] = memory;
  return memory;
}

static void forget(const void *memory) {
  for (int i = 0; i < heap.live_count; i++)
    if (heap.live[i] == memory)
      heap.live[i] = heap.live[--heap.live_count];
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names
#define WRAPPER(type, name, ...)                                                                   \
  type __real_##name(__VA_ARGS__);                                                                 \
  type __wrap_##name(__VA_ARGS__);                                                                 \
  type __wrap_##name(__VA_ARGS__)

WRAPPER(void *, malloc, size_t bytes) {
  return fails_now() ? NULL : remember(__real_malloc(bytes));
}

WRAPPER(void *, calloc, size_t count, size_t size) {
  return fails_now() ? NULL : remember(__real_calloc(count, size));
}

WRAPPER(void *, reallocarray, void *memory, size_t count, size_t size) {
  if (fails_now())
    return NULL;
  forget(memory);
  return remember(__real_reallocarray(memory, count, size));
}

WRAPPER(int, posix_memalign, void **memory, size_t alignment, size_t bytes) {
  const int error = fails_now() ? ENOMEM : __real_posix_memalign(memory, alignment, bytes);
  remember(error ? NULL : *memory);
  return error;
}

WRAPPER(void, free, void *memory) {
  forget(memory);
  __real_free(memory);
}

WRAPPER(int, shm_open, const char *name, int flags, mode_t mode) {
  return fails_now() ? -1 : __real_shm_open(name, flags, mode);
}

WRAPPER(int, posix_fallocate, int file, off_t offset, off_t bytes) {
  return fails_now() ? ENOSPC : __real_posix_fallocate(file, offset, bytes);
}
// NOLINTEND(bugprone-reserved-identifier)

static spread s;

static void set_up(void) {
  test_case whole = case_from_text(8, "130,110", "1,0");
  whole.backend = LIBRETT_BACKEND_HOST;
  reset_interposer();
  spread_in_slabs(&s, &whole);
  spread_fill(&s, MEMORY_HOST);
}

static void tear_down(void) {
  spread_free(&s);
}

static uint64_t live_handles(void) {
  librettCacheCounters counters;
  librettInspectCache(&counters);
  return counters.handles;
}

static bool is_same_everywhere(int value) {
  int extremes[] = {value, -value};
  MPI_Allreduce(MPI_IN_PLACE, extremes, 2, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
  return extremes[0] == -extremes[1];
}

/* Returns whether the victim came to its request number `fatal`. */
static bool plan_with_fault(int victim, int fatal, int *refusals) {
  librettMpiPlan plan = NULL;
  librettFinalize(); /* empties librett's cache, so that its requests are made again */
  heap.countdown = process == victim ? fatal : -1;
  heap.watching = true;
  const librettResult status = librettMpiCreate(&plan, &s.problem, MPI_COMM_WORLD);
  heap.watching = false;
  assert_everywhere(is_same_everywhere(status), "request %d: the statuses differ", fatal);
  if (status == LIBRETT_SUCCESS) { /* without shared memory, if that is what failed */
    assert_all_succeed(spread_run(&s, plan));
    assert_everywhere(spread_is_right(&s), "request %d: wrong result", fatal);
    assert_all_succeed(librettMpiDestroy(plan));
  } else {
    assert_all_fail(status, LIBRETT_OUT_OF_MEMORY, "out of host memory");
    ++*refusals;
  }
  librettFinalize();
  assert_everywhere(heap.live_count == 0 && live_handles() == 0, "request %d: a leak", fatal);
  int reached = heap.countdown <= 0;
  MPI_Bcast(&reached, 1, MPI_INT, victim, MPI_COMM_WORLD);
  return reached;
}

START_TEST(each_request_for_memory_fails) {
  const int victim = _i == 0 ? 0 : processes - 1;
  int refusals = 0;
  s.problem.noSharedMemory = _i == 2;
  for (int fatal = 1; plan_with_fault(victim, fatal, &refusals); fatal++)
    continue;
  ck_assert_int_ge(refusals, 3);
}
END_TEST

START_TEST(a_huge_limit_is_only_a_limit) {
  librettMpiPlan plan = NULL;
  const librettMpiProblem problem = {.tensor = {.rank = 2,
                                                .extents = (int64_t[]){1 << 20, 1 << 20},
                                                .permutation = (int[]){1, 0},
                                                .elementSize = 8,
                                                .backend = LIBRETT_BACKEND_HOST},
                                     .workspaceBytes = SIZE_MAX};
  assert_all_succeed(librettMpiCreate(&plan, &problem, MPI_COMM_WORLD));
  assert_everywhere(described(plan, "workspace") <= 128 * described(plan, "slot"),
                    "a limit was taken for a request");
  assert_all_succeed(librettMpiDestroy(plan));
}
END_TEST

START_TEST(mpi_fails_in_a_run) {
  librettMpiPlan plan = NULL;
  assert_all_succeed(librettMpiCreate(&plan, &s.problem, MPI_COMM_WORLD));
  interposed.fails_sends = true;
  assert_all_fail(spread_run(&s, plan), LIBRETT_INTERNAL_ERROR, "MPI_Isend failed");
  interposed.fails_sends = false;
  assert_all_fail(spread_run(&s, plan), LIBRETT_INVALID_PLAN, "an earlier run");
  assert_all_succeed(librettMpiDestroy(plan));
}
END_TEST

TCase *fault_tests(void) {
  TCase *tests = tcase_create("faults");
  tcase_add_checked_fixture(tests, set_up, tear_down);
  tcase_add_loop_test(tests, each_request_for_memory_fails, 0, 3);
  tcase_add_test(tests, a_huge_limit_is_only_a_limit);
  if (processes > 1)
    tcase_add_test(tests, mpi_fails_in_a_run);
  return tests;
}
