#include "examples/support/cli.h"
#include "examples/support/machine.h"

#include <inttypes.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
  PAGE_BYTES = 4096,
  BYTES_PER_THREAD = 256 << 10, /* less than this is copied sooner than a thread wakes */
  TABLE_UNITS = 1024
};

#define SHORTEST_SAMPLE_SECONDS 100e-6

static int64_t smaller(int64_t a, int64_t b) {
  return a < b ? a : b;
}

static char *allocate(int64_t bytes) {
  char *memory = aligned_alloc(PAGE_BYTES, ((size_t)bytes / PAGE_BYTES + 1) * PAGE_BYTES);
  if (!memory)
    fail("cannot allocate %" PRId64 " bytes", bytes);
  return memory;
}

static void release(char *memory) {
  free(memory);
}

static int threads_for(int64_t bytes) {
  return (int)smaller(omp_get_max_threads(), bytes / BYTES_PER_THREAD + 1);
}

struct share {
  int64_t start;
  size_t bytes;
};

/* The calling thread's part of a buffer, in whole cache lines. */
static struct share own_share(int64_t bytes) {
  int64_t each = (bytes / omp_get_num_threads() / 64 + 1) * 64;
  int64_t start = smaller(each * omp_get_thread_num(), bytes);
  return (struct share){start, (size_t)smaller(each, bytes - start)};
}

static void poison(char *memory, int64_t bytes) {
#pragma omp parallel num_threads(threads_for(bytes))
  {
    struct share share = own_share(bytes);
    memset(memory + share.start, POISON_BYTE, share.bytes);
  }
}

static void copy(char *to, const char *from, int64_t bytes) {
  if (threads_for(bytes) == 1) { /* even a team of one costs more than a small copy */
    memcpy(to, from, (size_t)bytes);
    return;
  }
#pragma omp parallel num_threads(threads_for(bytes))
  {
    struct share share = own_share(bytes);
    memcpy(to + share.start, from + share.start, share.bytes);
  }
}

static void stream_add(char *to, const char *from, int64_t bytes) {
  float *sum = (float *)to;
  const float *term = (const float *)from;
#pragma omp parallel for simd num_threads(threads_for(bytes))
  for (int64_t i = 0; i < bytes / (int64_t)sizeof *sum; i++)
    sum[i] = 2 * term[i] - sum[i];
}

static int differ(const char *left, const char *right, int64_t bytes) {
  int different = 0;
#pragma omp parallel num_threads(threads_for(bytes)) reduction(| : different)
  {
    struct share share = own_share(bytes);
    different = memcmp(left + share.start, right + share.start, share.bytes) != 0;
  }
  return different;
}

/* A walk cut into runs of consecutive units that all have the same shape, so that the index
 * arithmetic is done once for each run and once for each place in a run. A run is the first axes
 * whole and part of the next; the last run along that axis is shorter. */
struct runs {
  int64_t period; /* units in those axes together */
  int64_t length, per_period, count;
  struct walk_place table[TABLE_UNITS];
};

static void cut_into_runs(const struct walk *walk, struct runs *runs) {
  int64_t whole = runs->period = 1;
  for (int i = 0; i < walk->rank && runs->period <= TABLE_UNITS; i++) {
    whole = runs->period;
    runs->period *= walk->axes[i].extent;
  }
  runs->length = smaller(runs->period, TABLE_UNITS / whole * whole);
  runs->per_period = (runs->period + runs->length - 1) / runs->length;
  runs->count = walk->units / runs->period * runs->per_period;
  for (int64_t i = 0; i < runs->length; i++) {
    runs->table[i] = walk_locate(walk, (uint64_t)i);
    runs->table[i].position -= walk->origin;
  }
}

/* Inlined so that `unit` is a constant. */
static inline __attribute__((always_inline)) int64_t visit_run(char *buffer, int fills,
                                                               const struct walk *walk,
                                                               const struct runs *runs, int64_t run,
                                                               size_t unit) {
  int64_t within = run % runs->per_period * runs->length;
  int64_t length = smaller(runs->length, runs->period - within), wrong = 0;
  struct walk_place first =
      walk_locate(walk, (uint64_t)(run / runs->per_period * runs->period + within));
  for (int64_t i = 0; i < length; i++) {
    uint64_t expected = pattern_at(first.position + runs->table[i].position, walk->effect);
    int64_t offset = first.offset + runs->table[i].offset;
    if (fills)
      memcpy(buffer + offset, &expected, unit);
    else
      wrong += memcmp(buffer + offset, &expected, unit) != 0;
  }
  return wrong;
}

static int64_t visit(char *buffer, int fills, const struct walk *walk) {
  if (walk->units == 0)
    return 0;
  struct runs runs = {0};
  cut_into_runs(walk, &runs);
  int64_t wrong = 0;
#pragma omp parallel for num_threads(threads_for(walk->units * walk->unit)) reduction(+ : wrong)
  for (int64_t run = 0; run < runs.count; run++)
    wrong += walk->unit == 8   ? visit_run(buffer, fills, walk, &runs, run, 8)
             : walk->unit == 4 ? visit_run(buffer, fills, walk, &runs, run, 4)
             : walk->unit == 2 ? visit_run(buffer, fills, walk, &runs, run, 2)
                               : visit_run(buffer, fills, walk, &runs, run, 1);
  return wrong;
}

static void fill(char *buffer, const struct walk *walk) {
  visit(buffer, 1, walk);
}

static int64_t count_wrong(const char *buffer, const struct walk *walk) {
  return visit((char *)buffer, 0, walk);
}

static void do_nothing(void) {}

static double time_task(task_function *task, const void *context, int repeats) {
  double samples[MAX_REPEATS];
  int calls = 1;
  for (int round = -1; round < repeats;) { /* round -1 warms up and settles `calls` */
    double start = seconds_now();
    for (int call = 0; call < calls; call++)
      task(context);
    double elapsed = seconds_now() - start;
    if (round >= 0)
      samples[round] = elapsed / calls;
    if (round < 0 && elapsed < SHORTEST_SAMPLE_SECONDS)
      calls *= 2;
    else
      round++;
  }
  return quantile(samples, (size_t)repeats, 0.5);
}

struct machine host_machine(void) {
  return (struct machine){.backend = LIBRETT_BACKEND_HOST,
                          .memory_bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE),
                          .threads = omp_get_max_threads(),
                          .allocate = allocate,
                          .release = release,
                          .poison = poison,
                          .copy = copy,
                          .stream_add = stream_add,
                          .fill = fill,
                          .count_wrong = count_wrong,
                          .differ = differ,
                          .time = time_task,
                          .launch_nothing = do_nothing,
                          .wait = do_nothing};
}
