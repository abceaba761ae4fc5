/* Whether strided views share a byte. The answers are exact, or undecided after bounded work.
 * Shapes are normalised, and not empty. */
#ifndef RETT_PLANNER_OVERLAP_H
#define RETT_PLANNER_OVERLAP_H

#include "planner/shape.h"

typedef enum { RETT_DISJOINT, RETT_OVERLAPPING, RETT_UNDECIDED } rett_overlap;

/* Unless the answer is RETT_DISJOINT, *axis is the one that steps onto the axes before it. */
rett_overlap rett_output_overlaps_itself(const rett_shape *shape, int *axis);

/* Neither side may wrap around the address space. */
rett_overlap rett_output_overlaps_input(const rett_shape *shape, uint64_t in, uint64_t out);

#endif
