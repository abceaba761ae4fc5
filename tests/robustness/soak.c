#include "tests/robustness/soak.h"

#include "librett/inspect.h"
#include "tests/support/oracle.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

#include <inttypes.h>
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
  COMMON_SHAPES = 64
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

soak_growth soak(memory_kind kind, int64_t rounds, int64_t (*device_bytes)(void)) {
  static worker workers[THREADS];
  pthread_barrier_t pause;
  ck_assert_int_ge(rounds, 5 * THREADS);
  pthread_barrier_init(&pause, NULL, THREADS + 1);
  for (worker *w = workers; w < workers + THREADS; w++) {
    *w = (worker){.pause = &pause, .kind = kind, .rounds = rounds / THREADS, .state = w - workers};
    ck_assert_int_eq(pthread_create(&w->thread, NULL, work, w), 0);
  }
  librettCacheCounters cache[2];
  soak_growth held[2];
  for (int i = 0; i < 2; i++) {
    pthread_barrier_wait(&pause);
    librettInspectCache(&cache[i]);
    held[i] = (soak_growth){peak_process_bytes(), device_bytes ? device_bytes() : 0};
    printf("%" PRIu64 " plans: %" PRIu64 " evictions, heap %" PRIu64 ", process %" PRId64
           ", device %" PRId64 " bytes\n",
           cache[i].hits + cache[i].misses, cache[i].evictions, cache[i].bytes,
           held[i].process_bytes, held[i].device_bytes);
    pthread_barrier_wait(&pause);
  }
  for (int i = 0; i < THREADS; i++)
    pthread_join(workers[i].thread, NULL);
  pthread_barrier_destroy(&pause);

  ck_assert_uint_gt(cache[1].evictions, 0);
  ck_assert_uint_le(cache[1].records, cache[1].capacity);
  ck_assert_uint_eq(cache[1].handles, 0);
  if (cache[0].evictions > cache[0].capacity) /* a short run has not filled the cache by then */
    ck_assert_uint_le(cache[1].bytes, cache[0].bytes + cache[0].bytes / 10);
  librettFinalize();
  librettInspectCache(&cache[1]);
  ck_assert_uint_eq(cache[1].bytes, 0);
  return (soak_growth){held[1].process_bytes - held[0].process_bytes,
                       held[1].device_bytes - held[0].device_bytes};
}
