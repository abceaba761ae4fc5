/* Moves strips. Each column's vectors are a line of the output. Where a vector is a line it may
 * instead give one, joined with the vector that the column had in the strip before. */
#ifndef RETT_KERNELS_HOST_STRIP_H
#define RETT_KERNELS_HOST_STRIP_H

#include "kernels/host/arithmetic.h"
#include "kernels/host/stream.h"
#include "kernels/host/strip_plan.h"
#include "kernels/host/two_pass.h"

enum { PARTS = RETT_LINE / VECTOR_BYTES };

typedef struct {
  vector parts[PARTS];
} whole_line;

RETT_ALWAYS_INLINE void stream_next(char *start, char *carried, whole_line value) {
#if VECTOR_BYTES == 64
  const int64_t kept = place_in_line(start);
  stream_vector(start - kept, join(load_vector(carried), value.parts[0], kept));
  store_vector(carried, value.parts[0]);
#else
  (void)carried;
  stream_line(start, (const char *)&value);
#endif
}

RETT_ALWAYS_INLINE void turn_and_scale(const char *in, const int64_t *along, whole_line *turned,
                                       const factors *by, int size, rett_mover mover,
                                       rett_type type) {
  RETT_UNROLL
  for (int part = 0; part < PARTS; part++) {
    vector rows[RETT_PIECE];
    turn_patch(in, along + part * patch_rows(size, mover), rows, size, mover);
    RETT_UNROLL
    for (int i = 0; i < patch_columns(size, mover); i++)
      turned[i].parts[part] =
          type == RETT_BYTES ? rows[i] : scale_vector(rows[i], rows[i], by, type, false);
  }
}

/* Whole patches of one strip in the middle of its panel. */
RETT_ALWAYS_INLINE void stream_patches(const rett_band *band, int64_t strip, int64_t first,
                                       int64_t end, rett_fetch *fetch, const factors *by, int size,
                                       rett_mover mover, rett_type type) {
  const int side = patch_columns(size, mover);
  const int64_t *along = band->along + strip * (RETT_LINE / size);
  const int64_t *across = band->across + first;
  const char *in = band->in + first * size;
  char *const out = band->out + strip * RETT_LINE;
  char *carried = band->carried + first * RETT_LINE;
  for (const int64_t *stop = band->across + end; across < stop; in += side * size) {
    whole_line turned[RETT_PIECE];
    rett_fetch_ahead(fetch, side * RETT_LINE);
    turn_and_scale(in, along, turned, by, size, mover, type);
    RETT_UNROLL
    for (int i = 0; i < side; i++, carried += RETT_LINE)
      stream_next(out + *across++, carried, turned[i]);
  }
}

/* The same for all the strips of a band, with each column's lines one after another. If columns
 * that share a cache set take turns instead, Zen 3 streams at less than half the speed. */
RETT_ALWAYS_INLINE void stream_columns(const rett_band *band, int64_t strips, int64_t first,
                                       int64_t end, rett_fetch *fetch, const factors *by, int size,
                                       rett_mover mover, rett_type type) {
  const int side = patch_columns(size, mover);
  const rett_band fixed = *band; /* stores could change the original, as far as a compiler knows */
  whole_line turned[RETT_MAX_STRIPS * RETT_PIECE];
  for (int64_t column = first; column < end;) {
    for (int64_t strip = 0; strip < strips; strip++)
      turn_and_scale(fixed.in + column * size, fixed.along + strip * (RETT_LINE / size),
                     turned + strip * side, by, size, mover, type);
    for (int i = 0; i < side; i++, column++) {
      rett_fetch_ahead(fetch, strips * RETT_LINE);
      for (int64_t strip = 0; strip < strips; strip++)
        stream_next(fixed.out + fixed.across[column] + strip * RETT_LINE,
                    fixed.carried + column * RETT_LINE, turned[strip * side + i]);
    }
  }
}

RETT_ALWAYS_INLINE void finish_lines(const vector *halfway, whole_line turned[LANES]) {
  RETT_UNROLL
  for (int part = 0; part < PARTS; part++) {
    vector rows[LANES];
    finish_rows(halfway + part * LANES, rows);
    RETT_UNROLL
    for (int lane = 0; lane < LANES; lane++)
      turned[lane].parts[part] = rows[lane];
  }
}

/* Whole squares of a band in the middle of its panel, in the passes of two_pass.h. The first pass
 * over each square alternates with the second over the one before, so that stores drain meanwhile.
 */
RETT_ALWAYS_INLINE void stream_squares(rett_band *band, int64_t strips, int64_t end, int size) {
  enum { QUARTERS = RETT_LINE / RETT_PIECE };
  const int side = RETT_PIECE / size;
  const int wide = VECTOR_BYTES / size;
  vector halfway[2][RETT_LINE];
  vector *filling = halfway[0];
  vector *full = halfway[1];
  const int64_t *across = NULL;
  char *out = NULL;
  char *carried = NULL;
  rett_fetch fetch = band->fetch;
  for (int64_t column = 0, strip = 0; column < end || across;) {
    for (int quarter = 0; quarter < QUARTERS; quarter++) {
      if (column < end)
        read_band(band->in + column * size, band->along + (strip * QUARTERS + quarter) * side,
                  filling + quarter, QUARTERS, size);
      if (!across)
        continue;
      rett_fetch_ahead(&fetch, side * VECTOR_BYTES);
      RETT_UNROLL
      for (int step = 0; step < side / QUARTERS; step++) {
        const int i = quarter * (side / QUARTERS) + step;
        whole_line turned[LANES];
        finish_lines(full + i * QUARTERS, turned);
        RETT_UNROLL
        for (int lane = 0; lane < LANES; lane++)
          stream_next(out + across[lane * side + i], carried + (lane * side + i) * RETT_LINE,
                      turned[lane]);
      }
    }
    vector *const emptied = full;
    full = filling;
    filling = emptied;
    across = column < end ? band->across + column : NULL;
    out = band->out + strip * RETT_LINE;
    carried = band->carried + column * RETT_LINE;
    if (++strip == strips) {
      strip = 0;
      column += wide;
    }
  }
  band->fetch = fetch;
}

/* Any strip's columns from `first` on. The last patch steps back, perhaps into another panel. */
RETT_ALWAYS_INLINE void stream_edge(rett_band *band, int64_t strip, int64_t first,
                                    const factors *by, int size, rett_mover mover, rett_type type) {
  const int side = patch_columns(size, mover);
  const int64_t bytes = rett_smaller(band->bytes, RETT_LINE);
  const int64_t columns = band->columns;
  const bool opens = band->opens;
  const bool closes = band->closes;
  char *const out = band->out + strip * RETT_LINE;
  for (int64_t column = first; column < columns;) {
    const int64_t patch = rett_smaller(column, columns - side);
    whole_line padded[RETT_PIECE + 2]; /* a piece is loaded with what is around it */
    whole_line *const turned = padded + 1;
    rett_fetch_burst(&band->fetch, (patch + side - column) * bytes);
    turn_and_scale(band->in + patch * size, band->along + strip * (RETT_LINE / size), turned, by,
                   size, mover, type);
    for (; column < patch + side; column++)
      stream_piece(band->scraps, band->carried + column * RETT_LINE, out + band->across[column],
                   (const char *)&turned[column - patch + 1] - bytes, bytes, opens, closes,
                   &band->fetch);
  }
}

RETT_ALWAYS_INLINE void stream_band(rett_band *band, int64_t done, int size, rett_mover mover,
                                    rett_type type) {
  const factors by = make_factors(band->scaling, type);
  const int64_t strips = rett_steps(band->bytes, RETT_LINE);
  const int64_t whole =
      band->opens || band->closes ? 0 : band->columns & -patch_columns(size, mover);
  const int64_t turn = strips > 1 ? RETT_TURN : whole;
  rett_fetch fetch = band->fetch;
  if (PARTS > 1 && strips > 1)
    stream_columns(band, strips, done, whole, &fetch, &by, size, mover, type);
  else
    for (int64_t first = done; first < whole; first += turn)
      for (int64_t strip = 0; strip < strips; strip++)
        stream_patches(band, strip, first, rett_smaller(first + turn, whole), &fetch, &by, size,
                       mover, type);
  band->fetch = fetch;
  for (int64_t strip = 0; strip < strips; strip++)
    stream_edge(band, strip, whole, &by, size, mover, type);
}

static void finish_band(rett_band *band, int64_t done) {
  if (band->element_bytes == 1)
    stream_band(band, done, 1, RETT_WIDE_STORE, RETT_BYTES);
  else if (band->element_bytes == 2)
    stream_band(band, done, 2, RETT_WIDE_STORE, RETT_BYTES);
  else
    stream_band(band, done, 4, RETT_WIDE_STORE, RETT_BYTES);
}

static void band_wide_store(rett_band *band) {
  finish_band(band, 0);
}

static void band_two_pass(rett_band *band) {
  const int64_t strips = band->bytes / RETT_LINE;
  const int64_t whole =
      band->opens || band->closes ? 0 : band->columns & -(VECTOR_BYTES / band->element_bytes);
  if (band->element_bytes == 1)
    stream_squares(band, strips, whole, 1);
  else
    stream_squares(band, strips, whole, 2);
  finish_band(band, whole);
}

static void band_square(rett_band *band) {
  if (band->element_bytes == 4)
    stream_band(band, 0, 4, RETT_SQUARE, RETT_BYTES);
  else if (band->element_bytes == 8)
    stream_band(band, 0, 8, RETT_SQUARE, RETT_BYTES);
  else
    stream_band(band, 0, 16, RETT_SQUARE, RETT_BYTES);
}

RETT_ALWAYS_INLINE void scale_band_of(rett_band *band, rett_type type) {
  stream_band(band, 0, rett_type_bytes(type), rett_scaling_mover(rett_type_bytes(type)), type);
}

/* Elements that are single numbers. */
static void band_scale(rett_band *band) {
  switch (band->scaling->type) { ALL_CASES(scale_band_of, band); }
}

RETT_ALWAYS_INLINE void stream_elements(rett_band *band, bool opens, bool closes) {
  const int64_t bytes = band->element_bytes;
  const int64_t work = piece_work(bytes);
  const int64_t *const along = band->along;
  const int64_t *const along_end = along + band->bytes / bytes;
  const int64_t *across = band->across;
  const char *in = band->in;
  char *carried = band->carried;
  rett_fetch fetch = band->fetch;
  for (const int64_t *end = across + band->columns; across < end;
       in += bytes, carried += RETT_LINE) {
    char *out = band->out + *across++;
    for (const int64_t *row = along; row < along_end; row++, out += bytes) {
      rett_fetch_ahead(&fetch, work);
      stream_piece(band->scraps, carried, out, in + *row, bytes, opens, closes, &fetch);
    }
  }
  band->fetch = fetch;
}

/* Elements of a line or more. Only where a vector is a line may they start inside one. */
static void band_gather(rett_band *band) {
  if (band->opens || band->closes)
    stream_elements(band, band->opens, band->closes);
  else
    stream_elements(band, false, false);
}

#endif
