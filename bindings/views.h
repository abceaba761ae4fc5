/* Arrays as Python and Fortran describe them, with strides in bytes. */
#ifndef RETT_BINDINGS_VIEWS_H
#define RETT_BINDINGS_VIEWS_H

#include "librett/librett.h"

#include <stdbool.h>

typedef struct {
  char *data; /* the element whose indices are all zero */
  int64_t element_bytes;
  int rank;
  int64_t extents[LIBRETT_MAX_RANK], strides[LIBRETT_MAX_RANK];
} rett_view;

#define RETT_PROBLEM_NUMBERS(rank) (3 * ((rank) + 1))

/* Fills in the shape, strides and element size of a problem whose other fields are set. The views
 * must agree under the permutation. The problem points into `numbers`, which has room for
 * RETT_PROBLEM_NUMBERS(in->rank).
 * Returns false if the problem has a number type and a stride is no multiple of its size. */
bool rett_problem_of_views(const rett_view *in, const rett_view *out, const int *permutation,
                           int64_t *numbers, librettProblem *problem);

#endif
