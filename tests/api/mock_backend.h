/* A GPU that moves no data. It notes what it is asked, takes its timings from a script, and fails
 * on demand. */
#ifndef RETT_TESTS_API_MOCK_BACKEND_H
#define RETT_TESTS_API_MOCK_BACKEND_H

#include "src/core/backend.h"
#include "tests/support/suite.h"

#include <string.h>

enum { MOCK_CANDIDATES = 12 };

/* It is described as "mock candidate=N". */
typedef struct {
  int candidate;
  rett_usage usage;
} mock_plan;

typedef struct {
  /* Set by a test. */
  int device;                      /* the current one: 0 and 1 share a name, and 2 has another */
  int candidates;                  /* how many the planner offers */
  double seconds[MOCK_CANDIDATES]; /* that each takes */
  int unlucky;                     /* a candidate whose first sample is ten times too slow */
  const char *unreachable;         /* the first address that the device cannot reach, or NULL */
  bool granules;                   /* a pointer check speaks for its whole granule */
  int calls_before_failure;        /* negative: never fail */

  /* Noted by the backend. */
  int rankings, pointer_checks, submissions, jobs;
  int samples[MOCK_CANDIDATES];
  librett_gpuStream_t checked_stream;
  mock_plan plan; /* these three are of the latest job */
  rett_operands operands;
  librett_gpuStream_t stream;
} mock_state;

extern mock_state mock;

/* Puts the mock in the GPU's place, with an empty cache and nothing measured. */
void mock_setup(void);
void mock_teardown(void);

/* Addresses that are far apart, fully aligned and never followed. */
#define MOCK_IN ((char *)0x10000000)
#define MOCK_OUT ((char *)0x50000000)

/* Plans the transpose of a matrix of floats with that many rows. */
librettHandle mock_matrix(int rows);

/* The candidate that a plain run uses. */
int mock_choice(librettHandle plan);

#define assert_error(call, status, words)                                                          \
  do {                                                                                             \
    assert_status(call, status);                                                                   \
    ck_assert_msg(strstr(librettLastError(), words), "\"%s\" does not say \"%s\"",                 \
                  librettLastError(), words);                                                      \
  } while (0)

#define assert_refused(call, words) assert_error(call, LIBRETT_INVALID_PARAMETER, words)

#endif
