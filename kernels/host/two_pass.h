/* The square mover, split where it would run out of registers. The first pass follows a few input
 * rows and transposes within lanes; the second transposes lanes and follows a few output rows. So
 * neither has many lines in use, and rows that share a cache set do it no harm. */
#ifndef RETT_KERNELS_HOST_TWO_PASS_H
#define RETT_KERNELS_HOST_TWO_PASS_H

#include "kernels/host/kernels.h"
#include "kernels/host/patch.h"

/* The first pass over a vector of each of a few rows. Results go `pitch` vectors apart. */
RETT_ALWAYS_INLINE void read_band(const char *in, const int64_t *along, vector *halfway,
                                  int64_t pitch, int size) {
  const int side = RETT_PIECE / size;
  vector rows[RETT_PIECE];
  turn_patch(in, along, rows, size, RETT_WIDE_LOAD);
  RETT_UNROLL
  for (int i = 0; i < side; i++)
    halfway[i * pitch] = rows[i];
}

/* The second pass over neighbouring results of the first. */
RETT_ALWAYS_INLINE void finish_rows(const vector *halfway, vector turned[LANES]) {
  RETT_UNROLL
  for (int lane = 0; lane < LANES; lane++)
    turned[lane] = halfway[lane];
  transpose_lanes(turned, 1);
}

RETT_ALWAYS_INLINE void write_rows(const vector *halfway, int64_t first_byte, int64_t end_byte,
                                   char *to, const int64_t *across, int side) {
  char *targets[LANES];
  RETT_UNROLL
  for (int lane = 0; lane < LANES; lane++)
    targets[lane] = to + across[lane * side];
  for (int64_t at = first_byte; at < end_byte; at += VECTOR_BYTES, halfway += LANES) {
    vector turned[LANES];
    finish_rows(halfway, turned);
    RETT_UNROLL
    for (int lane = 0; lane < LANES; lane++)
      store_vector(targets[lane] + rett_smaller(at, end_byte - VECTOR_BYTES), turned[lane]);
  }
}

RETT_ALWAYS_INLINE void two_pass_tile(rett_context *context, const char *in, char *to, int size) {
  const int side = RETT_PIECE / size;
  const int wide = side * LANES;
  const rett_nest *nests = context->plan->nests;
  const int64_t *along = context->tables[RETT_ALONG_IN];
  const int64_t *across = context->tables[RETT_ACROSS_TO];
  const int64_t along_first = context->done[RETT_ALONG];
  const int64_t across_first = context->done[RETT_ACROSS];
  const int64_t along_end = nests[RETT_ALONG_IN].length;
  const int64_t across_end = nests[RETT_ACROSS_TO].length;
  const int64_t pitch = rett_halfway_pitch(along_end, wide, LANES);
  for (int64_t origin = context->done[RETT_ORIGINS]; origin < nests[RETT_ORIGINS_IN].length;
       origin++) {
    const char *source = in + context->tables[RETT_ORIGINS_IN][origin];
    char *target = to + context->tables[RETT_ORIGINS_TO][origin];
    vector *halfway = (void *)context->halfway;
    for (int64_t at = along_first; at < along_end; at += wide)
      for (int band = 0; band < LANES; band++, halfway++) {
        const int64_t *rows = along + rett_smaller(at, along_end - wide) + band * side;
        rett_fetch_burst(&context->fetch, across_end * RETT_PIECE / 2);
        for (int64_t column = across_first, step = 0; column < across_end; column += wide, step++)
          read_band(source + rett_smaller(column, across_end - wide) * size, rows,
                    halfway + step * side * pitch, pitch, size);
      }
    halfway = (void *)context->halfway;
    for (int64_t at = across_first; at < across_end; at += wide)
      for (int i = 0; i < side; i++, halfway += pitch) {
        rett_fetch_burst(&context->fetch, along_end * size * LANES / 2);
        write_rows(halfway, along_first * size, along_end * size, target,
                   across + rett_smaller(at, across_end - wide) + i, side);
      }
  }
}

/* With one lane to a vector, the second pass would be a copy, and no plan has this mover. */
static void move_two_pass(rett_context *context, const char *in, char *to) {
  switch (LANES > 1 ? context->plan->element_bytes : RETT_PIECE) {
  case 1:
    two_pass_tile(context, in, to, 1);
    break;
  case 2:
    two_pass_tile(context, in, to, 2);
    break;
  case 4:
    two_pass_tile(context, in, to, 4);
    break;
  case 8:
    two_pass_tile(context, in, to, 8);
    break;
  default:
    two_pass_tile(context, in, to, RETT_PIECE);
  }
}

#endif
