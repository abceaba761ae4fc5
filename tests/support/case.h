/* A transpose to test, as one value: the problem, its scalars and where its pointers fall. */
#ifndef RETT_TESTS_SUPPORT_CASE_H
#define RETT_TESTS_SUPPORT_CASE_H

#include "librett/librett.h"

#include <stdbool.h>

/* Zero means the default, as in librettProblem; the permutation is always spelt out. */
typedef struct {
  int rank;
  int64_t extents[LIBRETT_MAX_RANK];
  int permutation[LIBRETT_MAX_RANK];
  size_t element_bytes;
  librettType type;
  librettOrder order;
  librettBackend backend;
  bool conjugate;
  bool has_in_strides, has_out_strides, has_alpha, has_beta;
  int64_t in_strides[LIBRETT_MAX_RANK], out_strides[LIBRETT_MAX_RANK];
  librettScalar alpha, beta;
  int in_offset, out_offset; /* of each side's lowest byte, past a 256-byte boundary */
} test_case;

/* A plain dense case, from lists such as "3,4,5" and "2,0,1". */
test_case case_from_text(size_t element_bytes, const char *extents, const char *permutation);

/* These point into the case. */
librettProblem case_problem(const test_case *c);
const librettScalar *case_alpha(const test_case *c);
const librettScalar *case_beta(const test_case *c);

/* The bytes that it moves. */
int64_t case_bytes(const test_case *c);

/* One line that tells all of the case, valid until the thread's next call. */
const char *case_text(const test_case *c);

/* What a random case may have, besides a shape and an element size. */
enum {
  CASE_OFFSETS = 1,
  CASE_VIEWS = 2,   /* strides and row-major order */
  CASE_SCALING = 4, /* a type, scalars and conjugation */
  CASE_ANYTHING = 7
};

/* Sizes are of every magnitude, up to about `most_bytes`. */
test_case case_random(uint64_t *state, int64_t most_bytes, int features);

#endif
