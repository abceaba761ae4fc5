/* Splits a shape's axes for a box. A box is read as rows, pieces of a run that is contiguous in the
 * input, and written as lines, pieces of a run that is contiguous in the output:
 *
 *   input run   [ core: shared and line axes, all whole ][ tail: line axes ]
 *   output run  [ core: shared and row axes, all whole  ][ tail: row axes  ]
 *
 * A tail is flattened into one index and cut anywhere, so a box can have the size that suits the
 * hardware whatever the extents. One step of a tail is a granule. */
#ifndef RETT_PLANNER_SPLIT_H
#define RETT_PLANNER_SPLIT_H

#include "planner/shape.h"

#include <stdbool.h>

/* A shape in units, with the longest runs that it allows. */
typedef struct {
  int64_t unit;        /* bytes */
  int64_t step;        /* input bytes from one unit of the run to the next */
  rett_offsets origin; /* where the walk starts, if axes were turned to read the input forwards */
  bool has_gaps;       /* the output skips bytes */
  int rank;
  int in_axes, out_axes;           /* how many each run has; the output's are the first axes */
  uint8_t in_order[RETT_MAX_RANK]; /* the input's */
  rett_axis axes[RETT_MAX_RANK];   /* in output order; an element of several units is the first */
} rett_runs;

/* `unit` divides the element. Without `any_step`, the input run is contiguous or empty. */
void rett_find_runs(const rett_shape *shape, int64_t unit, bool any_step, rett_runs *runs);

typedef struct {
  int axes, core; /* leading axes of the run that the box uses, and how many of them are whole */
  int64_t granule, total; /* units in the core, and in all those axes */
} rett_side;

typedef struct {
  rett_side in, out;
  uint64_t in_mask, shared_mask; /* by axis number */
  int64_t shared_units;
  /* A long axis that ends both runs is cut into pieces of this length, or zero. Each piece ends the
   * input's core, and the pieces are the output's tail. */
  int64_t cut;
  int last_column_axis; /* where the wanted columns were reached; -1 if the input run is empty */
  bool could_cut;
} rett_split;

/* Aims at `columns` units in a row and `units` in the box. If the output run meets a long axis of
 * the input run, it is cut or, without `cut`, the output run stops there. */
void rett_split_runs(const rett_runs *runs, int64_t columns, int64_t units, bool cut,
                     rett_split *split);

static inline int64_t rett_divide_up(int64_t number, int64_t divisor) {
  return (number + divisor - 1) / divisor;
}

static inline int64_t rett_round_up(int64_t number, int64_t multiple) {
  return rett_divide_up(number, multiple) * multiple;
}

/* The largest power of two, up to `most`, that divides `bytes`. */
static inline int64_t rett_alignment(int64_t bytes, int64_t most) {
  return (bytes | most) & -(bytes | most);
}

/* The length, at most `most`, of near-equal pieces of `total` granules. Where it can, it makes
 * pieces a multiple of `alignment` bytes, or else of a half or a quarter of that. */
int64_t rett_piece_length(int64_t total, int64_t most, int64_t granule_bytes, int64_t alignment);

#endif
