/* The movers that transpose in registers. With n elements to a lane, n vectors hold one n-by-n
 * square in each lane, and log2(n) rounds of interleaving transpose all of the squares. */
#ifndef RETT_KERNELS_HOST_TRANSPOSE_H
#define RETT_KERNELS_HOST_TRANSPOSE_H

#include "kernels/host/kernels.h"
#include "kernels/host/zip.h"

/* Interleaves the first half of the vectors with the second, in each lane, `rounds` times. */
RETT_ALWAYS_INLINE void interleave(vector *rows, int count, int rounds, int size) {
  vector zipped[RETT_PIECE];
  RETT_UNROLL
  for (int round = 0; round < rounds; round++) {
    RETT_UNROLL
    for (int i = 0; i < count; i++)
      zipped[i] = zip(rows[i / 2], rows[i / 2 + count / 2], size, i % 2);
    RETT_UNROLL
    for (int i = 0; i < count; i++)
      rows[i] = zipped[i];
  }
}

/* Transposes the square of lanes in vectors that are `step` apart. */
RETT_ALWAYS_INLINE void transpose_lanes(vector *rows, int step) {
  vector dealt[LANES];
  RETT_UNROLL
  for (int round = 0; round < __builtin_ctz(LANES); round++) {
    RETT_UNROLL
    for (int i = 0; i < LANES; i++)
      dealt[i] =
          deal_lanes(rows[2 * i % LANES * step], rows[(2 * i + 1) % LANES * step], 2 * i >= LANES);
    RETT_UNROLL
    for (int i = 0; i < LANES; i++)
      rows[i * step] = dealt[i];
  }
}

/* A patch is a vector or a lane long on each side. Its rows end up in `rows`. */
RETT_ALWAYS_INLINE void turn_patch(const char *in, const int64_t *along, vector *rows, int size,
                                   rett_mover mover) {
  const int side = RETT_PIECE / size;
  const int bands = mover == RETT_SQUARE ? LANES : 1;
  RETT_UNROLL
  for (int band = 0; band < bands; band++) {
    RETT_UNROLL
    for (int i = band * side; i < (band + 1) * side; i++)
      rows[i] =
          mover == RETT_WIDE_STORE ? load_lanes(in, along + i, side) : load_vector(in + along[i]);
    interleave(rows + band * side, side, __builtin_ctz(side), size);
  }
  if (mover == RETT_SQUARE) {
    RETT_UNROLL
    for (int i = 0; i < side; i++)
      transpose_lanes(rows + i, side);
  }
}

RETT_ALWAYS_INLINE int patch_columns(int size, rett_mover mover) {
  return (mover == RETT_SQUARE ? VECTOR_BYTES : RETT_PIECE) / size;
}

RETT_ALWAYS_INLINE void transpose_patch(const char *in, const int64_t *along, char *to,
                                        const int64_t *across, int size, rett_mover mover) {
  const int count = patch_columns(size, mover);
  vector rows[RETT_PIECE];
  turn_patch(in, along, rows, size, mover);
  RETT_UNROLL
  for (int i = 0; i < count; i++)
    if (mover == RETT_WIDE_LOAD)
      store_lanes(to, across + i, count, rows[i]);
    else
      store_vector(to + across[i], rows[i]);
}

/* A wide-store patch of 3-, 6- or 12-byte elements, padded while they are in registers. Each lane
 * loads 4 bytes more than it uses. */
RETT_ALWAYS_INLINE void transpose_padded_patch(const char *in, const int64_t *along, char *to,
                                               const int64_t *across, int size) {
  const piece pad_3 = {0, 1, 2, 0, 3, 4, 5, 0, 6, 7, 8, 0, 9, 10, 11, 0};
  const piece pad_6 = {0, 1, 2, 3, 4, 5, 0, 0, 6, 7, 8, 9, 10, 11, 0, 0};
  const piece unpad_3 = {0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14};
  const piece unpad_6 = {0, 1, 2, 3, 4, 5, 8, 9, 10, 11, 12, 13};
  const int side = RETT_PIECE / rett_padded(size);
  vector rows[RETT_PIECE / 4];
  RETT_UNROLL
  for (int i = 0; i < side; i++) {
    const vector row = load_lanes(in, along + i, side);
    rows[i] = side == 1 ? row : permute_lanes(row, size == 3 ? pad_3 : pad_6);
  }
  interleave(rows, side, __builtin_ctz(side), rett_padded(size));
  RETT_UNROLL
  for (int i = 0; i < side; i++)
    store_joined_lanes(to + across[i],
                       side == 1 ? rows[i] : permute_lanes(rows[i], size == 3 ? unpad_3 : unpad_6));
}

typedef VECTOR_OF(uint64_t) halves;

RETT_ALWAYS_INLINE vector load_half(const char *from) {
  uint64_t half;
  memcpy(&half, from, sizeof half);
  return (vector)(halves){half};
}

/* A patch of half a lane on each side. The first round packs two rows into each vector. */
RETT_ALWAYS_INLINE void transpose_half_patch(const char *in, const int64_t *along, char *to,
                                             const int64_t *across, int size) {
  const int count = RETT_PIECE / 4 / size;
  vector rows[RETT_PIECE / 4];
  RETT_UNROLL
  for (int i = 0; i < count; i++)
    rows[i] = zip(load_half(in + along[i]), load_half(in + along[i + count]), size, false);
  interleave(rows, count, __builtin_ctz(count), size);
  RETT_UNROLL
  for (int i = 0; i < 2 * count; i++) {
    const uint64_t half = ((halves)rows[i / 2])[i % 2];
    memcpy(to + across[i], &half, sizeof half);
  }
}

RETT_ALWAYS_INLINE void move_patch(const char *in, const int64_t *along, char *to,
                                   const int64_t *across, int size, rett_mover mover) {
  if (mover == RETT_HALF_LANE)
    transpose_half_patch(in, along, to, across, size);
  else if (size % 3 == 0)
    transpose_padded_patch(in, along, to, across, size);
  else
    transpose_patch(in, along, to, across, size, mover);
}

/* The inner loop follows the side that moves in lanes, so that its lines are finished at once, or
 * else the output. The last patch of each loop steps back. */
RETT_ALWAYS_INLINE void transpose_origins(rett_context *context, const char *in, char *to, int size,
                                          rett_mover mover, int64_t across_end, bool fetches) {
  enum { HELD = 8 }; /* offsets that registers have room for */
  const int64_t *along = context->tables[RETT_ALONG_IN];
  const int64_t *across = context->tables[RETT_ACROSS_TO];
  const int64_t along_first = context->done[RETT_ALONG];
  const int64_t across_first = context->done[RETT_ACROSS];
  const int64_t along_end = context->plan->nests[RETT_ALONG_IN].length;
  const int width = mover == RETT_HALF_LANE ? RETT_PIECE / 2 : VECTOR_BYTES;
  const int rows = (mover == RETT_WIDE_LOAD ? RETT_PIECE : width) / rett_padded(size);
  const int columns = (mover == RETT_WIDE_STORE ? RETT_PIECE : width) / rett_padded(size);
  rett_fetch fetch = context->fetch;
  for (int64_t origin = context->done[RETT_ORIGINS];
       origin < context->plan->nests[RETT_ORIGINS_IN].length; origin++) {
    const char *source = in + context->tables[RETT_ORIGINS_IN][origin];
    char *target = to + context->tables[RETT_ORIGINS_TO][origin];
    if (mover == RETT_WIDE_STORE || mover == RETT_HALF_LANE) {
      for (int64_t row = along_first; row < along_end; row += rows) {
        const int64_t j = rett_smaller(row, along_end - rows);
        for (int64_t column = across_first; column < across_end; column += columns) {
          const int64_t i = rett_smaller(column, across_end - columns);
          if (fetches)
            rett_fetch_ahead(&fetch, rows * columns * size);
          move_patch(source + i * size, along + j, target + j * size, across + i, size, mover);
        }
      }
      continue;
    }
    for (int64_t top = along_first; top < along_end; top += RETT_TALLEST_LOOP) {
      const int64_t bottom = rett_smaller(top + RETT_TALLEST_LOOP, along_end);
      for (int64_t column = across_first; column < across_end; column += columns) {
        const int64_t i = rett_smaller(column, across_end - columns);
        int64_t held[HELD];
        RETT_UNROLL
        for (int k = 0; k < columns && columns <= HELD; k++)
          held[k] = across[i + k];
        for (int64_t row = top; row < bottom; row += rows) {
          const int64_t j = rett_smaller(row, along_end - rows);
          if (fetches)
            rett_fetch_ahead(&fetch, rows * columns * size);
          move_patch(source + i * size, along + j, target + j * size,
                     columns <= HELD ? held : across + i, size, mover);
        }
      }
    }
  }
  if (fetches)
    context->fetch = fetch;
}

/* In cache, a loop that does not fetch is a tenth faster. */
RETT_ALWAYS_INLINE void transpose_tile(rett_context *context, const char *in, char *to, int size,
                                       rett_mover mover, int64_t across_end) {
  if (context->fetch.rate)
    transpose_origins(context, in, to, size, mover, across_end, true);
  else
    transpose_origins(context, in, to, size, mover, across_end, false);
}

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
