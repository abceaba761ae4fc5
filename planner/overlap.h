/* Whether strided views share a byte. The answers are exact, or undecided after bounded work. */
#ifndef RETT_PLANNER_OVERLAP_H
#define RETT_PLANNER_OVERLAP_H

#include "planner/shape.h"

typedef enum { RETT_DISJOINT, RETT_OVERLAPPING, RETT_UNDECIDED } rett_overlap;

/* The lowest and highest byte of a side, counted from the element whose indices are all zero. */
typedef struct {
  int64_t first, last;
} rett_span;

/* All of these take a normalised shape that is not empty. */
rett_span rett_input_span(const rett_shape *shape);
rett_span rett_output_span(const rett_shape *shape);

/* Unless the answer is RETT_DISJOINT, *axis is the one that steps onto the axes before it. */
rett_overlap rett_output_overlaps_itself(const rett_shape *shape, int *axis);

/* Neither side may wrap around the address space. */
rett_overlap rett_output_overlaps_input(const rett_shape *shape, uint64_t in, uint64_t out);

#endif
