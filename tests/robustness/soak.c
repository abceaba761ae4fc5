#include "tests/robustness/soak.h"

#include "librett/inspect.h"
#include "tests/support/oracle.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

#include <inttypes.h>
#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

enum {
  THREADS = 16,
  RANK = 4,
  LONGEST = 6,
  WIDEST = 16,
  MOST_BYTES = LONGEST * LONGEST * LONGEST * LONGEST * WIDEST,
  OUTPUT_BYTES = 256 << 10, /* filled by about 120 rounds, with no wait between them */
  COMMON_SHAPES = 64,
  SLACK_BYTES = 512 << 10 /* less than a byte for each round of a full run */
};

typedef struct {
  pthread_t thread;
  pthread_barrier_t *pause;
  memory_kind kind;
  int64_t rounds;
  uint64_t state;
  memory_block input, output;
  size_t filled;
  char values[MOST_BYTES], expected[OUTPUT_BYTES], found[OUTPUT_BYTES];
} worker;

static void check_outputs(worker *w) {
  const char *error = memory_copy(w->kind, w->found, w->output.data, w->filled);
  if (error || memcmp(w->found, w->expected, w->filled) != 0)
    test_die("soak: %s", error ? error : "a result is wrong");
  w->filled = 0;
}

/* Half of the rounds take one of a few shapes that all threads share. */
static void play_round(worker *w) {
  uint64_t shape = random_next(&w->state);
  if (random_percent(&w->state, 50))
    shape %= COMMON_SHAPES;
  int64_t extents[RANK];
  int permutation[RANK];
  const librettProblem problem = {.rank = RANK,
                                  .extents = extents,
                                  .permutation = permutation,
                                  .elementSize = (size_t)random_between(&shape, 1, WIDEST),
                                  .backend = w->kind == MEMORY_HOST ? LIBRETT_BACKEND_HOST
                                                                    : LIBRETT_BACKEND_GPU};
  size_t bytes = problem.elementSize;
  for (int i = 0; i < RANK; i++)
    bytes *= (size_t)(extents[i] = random_between(&shape, 2, LONGEST));
  random_permutation(&shape, RANK, permutation);
  if (w->filled + bytes > OUTPUT_BYTES)
    check_outputs(w);

  librettHandle plan = 0;
  if (librettCreate(&plan, &problem) ||
      librettRun(plan, w->input.data, w->output.data + w->filled, NULL, NULL, memory_stream()) ||
      librettDestroy(plan))
    test_die("soak: %s", librettLastError());
  oracle_transpose(&problem, w->values, w->expected + w->filled, NULL, NULL);
  w->filled += bytes;
}

static void *work(void *argument) {
  worker *w = argument;
  w->input = memory_allocate(w->kind, MOST_BYTES);
  w->output = memory_allocate(w->kind, OUTPUT_BYTES);
  oracle_fill(LIBRETT_BYTES, w->values, MOST_BYTES, w->state);
  if (memory_copy(w->kind, w->input.data, w->values, MOST_BYTES))
    test_die("soak: cannot fill the input");
  for (int64_t round = 1; round <= w->rounds; round++) {
    play_round(w);
    if (round == w->rounds / 5 || round == w->rounds) {
      check_outputs(w);
      pthread_barrier_wait(w->pause);
      pthread_barrier_wait(w->pause);
    }
  }
  memory_free(&w->input);
  memory_free(&w->output);
  return NULL;
}

int64_t peak_process_bytes(void) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return (int64_t)usage.ru_maxrss * 1024;
}

typedef struct {
  librettCacheCounters cache;
  int64_t other_bytes; /* all that malloc has given out, once the cache is emptied */
  int64_t device_bytes;
} census;

/* How full the cache is depends on how the threads were scheduled, so it is counted apart. */
static census take_census(int64_t (*device_bytes)(void)) {
  census now = {.device_bytes = device_bytes ? device_bytes() : 0};
  librettInspectCache(&now.cache);
  librettFinalize();
  const struct mallinfo2 heap = mallinfo2();
  now.other_bytes = (int64_t)(heap.uordblks + heap.hblkhd);
  printf("%" PRIu64 " rounds, %" PRIu64 " evictions, %" PRIu64 " records; KiB: cache %" PRIu64
         ", other heap %" PRId64 ", peak resident %" PRId64 ", device %" PRId64 "\n",
         now.cache.hits + now.cache.misses, now.cache.evictions, now.cache.records,
         now.cache.bytes >> 10, now.other_bytes >> 10, peak_process_bytes() >> 10,
         now.device_bytes >> 10);
  fflush(stdout);
  return now;
}

void soak(memory_kind kind, int64_t rounds, int64_t (*device_bytes)(void)) {
  static worker workers[THREADS];
  pthread_barrier_t pause;
  ck_assert_int_ge(rounds, 5 * THREADS);
  pthread_barrier_init(&pause, NULL, THREADS + 1);
  for (worker *w = workers; w < workers + THREADS; w++) {
    *w = (worker){.pause = &pause, .kind = kind, .rounds = rounds / THREADS, .state = w - workers};
    ck_assert_int_eq(pthread_create(&w->thread, NULL, work, w), 0);
  }
  census held[2];
  for (int i = 0; i < 2; i++) {
    pthread_barrier_wait(&pause);
    held[i] = take_census(device_bytes);
    pthread_barrier_wait(&pause);
  }
  for (int i = 0; i < THREADS; i++)
    pthread_join(workers[i].thread, NULL);
  pthread_barrier_destroy(&pause);

  ck_assert_uint_gt(held[1].cache.evictions, 0);
  ck_assert_uint_le(held[1].cache.records, held[1].cache.capacity);
  ck_assert_uint_eq(held[1].cache.handles, 0);
  ck_assert_int_lt(held[1].other_bytes - held[0].other_bytes, SLACK_BYTES);
  ck_assert_int_le(held[1].device_bytes, held[0].device_bytes);
}
