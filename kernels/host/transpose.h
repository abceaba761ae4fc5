/* The movers that take a tile patch by patch. */
#ifndef RETT_KERNELS_HOST_TRANSPOSE_H
#define RETT_KERNELS_HOST_TRANSPOSE_H

#include "kernels/host/copy.h"
#include "kernels/host/kernels.h"
#include "kernels/host/patch.h"

/* A tile's patches. The last on each side steps back. */
typedef struct {
  const char *in;
  char *to;
  const int64_t *origins_in, *origins_to, *along, *across;
  int64_t first_origin, first_row, first_column;
  int64_t origins, rows, columns;
} patch_grid;

/* Follows the input, so that lines which are read in lanes are finished at once. */
RETT_ALWAYS_INLINE void go_across(const patch_grid *grid, int64_t origin, rett_fetch *fetch,
                                  bool each_patch, int size, rett_mover mover) {
  const int rows = patch_rows(size, mover);
  const int columns = patch_columns(size, mover);
  const char *in = grid->in + grid->origins_in[origin];
  char *to = grid->to + grid->origins_to[origin];
  for (int64_t row = grid->first_row; row < grid->rows; row += rows) {
    const int64_t j = rett_smaller(row, grid->rows - rows);
    if (!each_patch)
      rett_fetch_ahead(fetch, rows * grid->columns * size);
    for (int64_t column = grid->first_column; column < grid->columns; column += columns) {
      const int64_t i = rett_smaller(column, grid->columns - columns);
      if (each_patch)
        rett_fetch_ahead(fetch, rows * columns * size);
      move_patch(in + i * size, grid->along + j, to + j * size, grid->across + i, size, mover);
    }
  }
}

/* Follows the output, down the rows from `top` to `bottom`. */
RETT_ALWAYS_INLINE void go_along(const patch_grid *grid, int64_t origin, int64_t top,
                                 int64_t bottom, rett_fetch *fetch, bool each_patch, int size,
                                 rett_mover mover) {
  enum { HELD = 8 }; /* offsets that registers have room for */
  const int rows = patch_rows(size, mover);
  const int columns = patch_columns(size, mover);
  const int holding = columns <= HELD ? columns : 0;
  const char *in = grid->in + grid->origins_in[origin];
  char *to = grid->to + grid->origins_to[origin];
  for (int64_t column = grid->first_column; column < grid->columns; column += columns) {
    const int64_t i = rett_smaller(column, grid->columns - columns);
    int64_t held[HELD];
    RETT_UNROLL
    for (int k = 0; k < holding; k++)
      held[k] = grid->across[i + k];
    if (!each_patch)
      rett_fetch_ahead(fetch, (bottom - top) * columns * size);
    for (int64_t row = top; row < bottom; row += rows) {
      const int64_t j = rett_smaller(row, grid->rows - rows);
      if (each_patch)
        rett_fetch_ahead(fetch, rows * columns * size);
      move_patch(in + i * size, grid->along + j, to + j * size, holding ? held : grid->across + i,
                 size, mover);
    }
  }
}

RETT_ALWAYS_INLINE void go_by_origin(const patch_grid *grid, rett_fetch *fetch, bool each_patch,
                                     int size, rett_mover mover) {
  for (int64_t origin = grid->first_origin; origin < grid->origins; origin++)
    if (rett_goes_across(mover))
      go_across(grid, origin, fetch, each_patch, size, mover);
    else
      for (int64_t top = grid->first_row; top < grid->rows; top += RETT_TALLEST_LOOP)
        go_along(grid, origin, top, rett_smaller(top + RETT_TALLEST_LOOP, grid->rows), fetch,
                 each_patch, size, mover);
}

/* Fetching slows an inner loop by a tenth, but fetching much at once stalls it. */
enum { LONGEST_BURST = 32 * RETT_LINE };

RETT_ALWAYS_INLINE void transpose_tile(rett_context *context, const char *in, char *to, int size,
                                       rett_mover mover, int64_t columns) {
  const int64_t *const *tables = context->tables;
  const rett_nest *nests = context->plan->nests;
  const patch_grid grid = {in,
                           to,
                           tables[RETT_ORIGINS_IN],
                           tables[RETT_ORIGINS_TO],
                           tables[RETT_ALONG_IN],
                           tables[RETT_ACROSS_TO],
                           context->done[RETT_ORIGINS],
                           context->done[RETT_ALONG],
                           context->done[RETT_ACROSS],
                           nests[RETT_ORIGINS_IN].length,
                           nests[RETT_ALONG_IN].length,
                           columns};
  const int64_t loop_bytes =
      size * (rett_goes_across(mover)
                  ? patch_rows(size, mover) * columns
                  : patch_columns(size, mover) * rett_smaller(grid.rows, RETT_TALLEST_LOOP));
  rett_fetch fetch = context->fetch;
  if (fetch.rate && loop_bytes > LONGEST_BURST)
    go_by_origin(&grid, &fetch, true, size, mover);
  else
    go_by_origin(&grid, &fetch, false, size, mover);
  context->fetch = fetch;
}

/* Squares of the narrowest elements do not fit in registers, and are left to the two-pass mover. */
RETT_ALWAYS_INLINE void transpose(rett_context *context, const char *in, char *to,
                                  rett_mover mover) {
  const int64_t across = context->plan->nests[RETT_ACROSS_TO].length;
  switch (context->plan->element_bytes) {
  case 1:
    if (LANES == 1 || mover != RETT_SQUARE)
      transpose_tile(context, in, to, 1, mover, across);
    break;
  case 2:
    if (LANES == 1 || mover != RETT_SQUARE)
      transpose_tile(context, in, to, 2, mover, across);
    break;
  case 4:
    transpose_tile(context, in, to, 4, mover, across);
    break;
  case 8:
    transpose_tile(context, in, to, 8, mover, across);
    break;
  default:
    transpose_tile(context, in, to, 16, mover, across);
  }
}

static void move_square(rett_context *context, const char *in, char *to) {
  transpose(context, in, to, RETT_SQUARE);
}

/* Plans take this one from the set with one lane. */
static void move_half_lane(rett_context *context, const char *in, char *to) {
  const int64_t across = context->plan->nests[RETT_ACROSS_TO].length;
  if (context->plan->element_bytes == 1)
    transpose_tile(context, in, to, 1, RETT_HALF_LANE, across);
  else
    transpose_tile(context, in, to, 2, RETT_HALF_LANE, across);
}

/* Copies each input run's elements from `first` on, one at a time. */
static void finish_runs(const rett_context *context, const char *in, char *to, int64_t first) {
  const rett_nest *nests = context->plan->nests;
  const int64_t *const *tables = context->tables;
  const int64_t size = context->plan->element_bytes;
  for (int64_t i = first; i < nests[RETT_ACROSS_TO].length; i++)
    for (int origin = 0; origin < nests[RETT_ORIGINS_IN].length; origin++) {
      const char *source = in + tables[RETT_ORIGINS_IN][origin] + i * size;
      char *target = to + tables[RETT_ORIGINS_TO][origin] + tables[RETT_ACROSS_TO][i];
      for (int j = 0; j < nests[RETT_ALONG_IN].length; j++)
        copy_short(target + j * size, source + tables[RETT_ALONG_IN][j], size);
    }
}

/* At the end of the input, patches stop two elements short, so that they load nothing beyond it. */
static void move_padded(rett_context *context, const char *in, char *to) {
  const int size = context->plan->element_bytes;
  int64_t across = context->plan->nests[RETT_ACROSS_TO].length;
  if (!rett_can_overread(context, in))
    across = (across - 2) * rett_padded(size) < RETT_PIECE ? 0 : across - 2;
  if (size == 3)
    transpose_tile(context, in, to, 3, RETT_WIDE_STORE, across);
  else if (size == 6)
    transpose_tile(context, in, to, 6, RETT_WIDE_STORE, across);
  else
    transpose_tile(context, in, to, 12, RETT_WIDE_STORE, across);
  finish_runs(context, in, to, across);
}

/* With one lane to a vector, all three are the same. */
static void move_wide_load(rett_context *context, const char *in, char *to) {
  if (LANES == 1)
    move_square(context, in, to);
  else
    transpose(context, in, to, RETT_WIDE_LOAD);
}

static void move_wide_store(rett_context *context, const char *in, char *to) {
  if (context->plan->element_bytes % 3 == 0)
    move_padded(context, in, to);
  else if (LANES == 1)
    move_square(context, in, to);
  else
    transpose(context, in, to, RETT_WIDE_STORE);
}

#endif
