/* A test case spread over the processes. Each holds the whole tensor too, for the oracle. */
#ifndef RETT_TESTS_MPI_SPREAD_H
#define RETT_TESTS_MPI_SPREAD_H

#include "tests/mpi/harness.h"
#include "tests/support/case.h"
#include "tests/support/memory.h"

enum { IN, OUT, SIDES };

typedef struct {
  int grid[LIBRETT_MAX_RANK];
  int64_t sizes[LIBRETT_MAX_RANK][MOST_PROCESSES];
  const int64_t *size_lists[LIBRETT_MAX_RANK];
  int owners[MOST_PROCESSES];

  librettMpiBlock block; /* of this process, worked out without the library */
  int64_t strides[LIBRETT_MAX_RANK];
  memory_block memory, initial, expected; /* the block between guard bands */
  size_t origin;                          /* where the pointer to pass falls in those */
} spread_side;

/* Points into itself, so it stays where it was made. */
typedef struct {
  test_case whole;
  librettMpiProblem problem;
  spread_side sides[SIDES];
  const char *input;
  char *output;
} spread;

/* Dense blocks, with the default distribution: slabs. */
void spread_in_slabs(spread *s, const test_case *whole);
/* Any distribution and settings. The seed is the same on all processes, but their strides differ.
 */
void spread_at_random(spread *s, const test_case *whole, uint64_t seed);

/* Makes the buffers, and the oracle's answer. */
void spread_fill(spread *s, memory_kind kind);
void spread_free(spread *s);

/* Puts back what the output held at first, and runs the plan. */
librettResult spread_run(spread *s, librettMpiPlan plan);
/* Whether the output is the oracle's, and the input and all that lies around both is unchanged. */
bool spread_is_right(const spread *s);

#endif
