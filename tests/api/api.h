/* The parts of the API suite. Each test has a process of its own, with the mock in the GPU's place.
 */
#ifndef RETT_TESTS_API_API_H
#define RETT_TESTS_API_API_H

#include "librett/inspect.h"
#include "tests/api/mock_backend.h"

void add_batch_tests(TCase *tests);
void add_cache_tests(TCase *tests);
void add_handle_tests(TCase *tests);
void add_inspection_tests(TCase *tests);
void add_measure_tests(TCase *tests);
void add_overlap_tests(TCase *tests);
void add_refusal_tests(TCase *tests);
void add_run_tests(TCase *tests);
void add_tuning_file_tests(TCase *tests);

#define INTS(...) ((const int[]){__VA_ARGS__})
#define LONGS(...) ((const int64_t[]){__VA_ARGS__})
#define SCALAR(...) (&(const librettScalar){__VA_ARGS__})
#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

/* A 4 by 3 transpose, with further fields. */
#define MATRIX(...)                                                                                \
  { .rank = 2, .extents = LONGS(4, 3), .permutation = INTS(1, 0), __VA_ARGS__ }

static inline librettCacheCounters counters(void) {
  librettCacheCounters now;
  librettInspectCache(&now);
  return now;
}

/* Runs a function on a new thread, which has a lane of its own, and waits for it. */
void on_another_thread(void *(*function)(void *), void *argument);

#endif
