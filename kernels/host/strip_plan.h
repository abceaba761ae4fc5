/* A plan for a large tensor whose input and output begin with different axes. Those axes are
 * flattened into the columns and rows of a matrix, as in the GPU's tiled plans:
 *
 *   strip   the rows that give each column one line of output, or one long element. It goes from
 *           the registers past the caches, with no buffer between.
 *   band    a few strips that are worked on together, so that their lines reach memory together.
 *   block   a few bands, fetched while the block before is worked on.
 *   panel   all the rows of some columns. Its blocks follow each other, and continue its output. */
#ifndef RETT_KERNELS_HOST_STRIP_PLAN_H
#define RETT_KERNELS_HOST_STRIP_PLAN_H

#include "kernels/host/basics.h"

enum {
  RETT_MAX_STRIPS = 4, /* in a band */
  RETT_TURN = 16       /* columns, after which the next strip of a band has its turn */
};

typedef struct {
  int64_t extent, in, out;
} rett_strip_digit;

typedef struct {
  int64_t blocks;
  int64_t rows, columns;
  int64_t in_origin, out_origin;
  int32_t element_bytes;
  int32_t strip_rows, band_rows, block_rows, panel_columns;
  bool ragged; /* columns may start or end inside a line */
  uint8_t isa, fetching, mover;
  uint8_t column_rank, row_rank, rank;
  rett_strip_digit digits[RETT_HOST_MAX_AXES]; /* of a column, of a row, then of a matrix */
} rett_strip_plan;

/* The one mover that scales strips of numbers of this size. */
static inline rett_mover rett_scaling_mover(int size) {
  return size <= 4 ? RETT_WIDE_STORE : RETT_SQUARE;
}

#endif
