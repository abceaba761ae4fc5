/* The movers that transpose in registers. With n elements to a lane, n vectors hold one n-by-n
 * square in each lane, and log2(n) rounds of interleaving transpose all of the squares. */
#ifndef RETT_KERNELS_HOST_TRANSPOSE_H
#define RETT_KERNELS_HOST_TRANSPOSE_H

#include "kernels/host/kernels.h"
#include "kernels/host/vector.h"

/* The source of element i when one half of each lane of two vectors is interleaved. */
#define ZIP_1(side, half, i)                                                                       \
  ((i) / (side) * (side) + (half) * (side) / 2 + (i) % (side) / 2 + (i) % 2 * LANES * (side))
#define ZIP_2(side, half, i) ZIP_1(side, half, i), ZIP_1(side, half, (i) + 1)
#define ZIP_4(side, half, i) ZIP_2(side, half, i), ZIP_2(side, half, (i) + 2)
#define ZIP_8(side, half, i) ZIP_4(side, half, i), ZIP_4(side, half, (i) + 4)
#define ZIP_16(side, half, i) ZIP_8(side, half, i), ZIP_8(side, half, (i) + 8)
#define ZIP_LANE(side, half, lane) ZIP_##side(side, half, (lane) * (side))
#if VECTOR_BYTES == 16
#define ZIP_LANES(side, half) ZIP_LANE(side, half, 0)
#elif VECTOR_BYTES == 32
#define ZIP_LANES(side, half) ZIP_LANE(side, half, 0), ZIP_LANE(side, half, 1)
#else
#define ZIP_LANES(side, half)                                                                      \
  ZIP_LANE(side, half, 0), ZIP_LANE(side, half, 1), ZIP_LANE(side, half, 2), ZIP_LANE(side, half, 3)
#endif

#define VECTOR_OF(type) type __attribute__((vector_size(VECTOR_BYTES)))
#ifdef __clang__
#define PERMUTE(type, a, b, ...) __builtin_shufflevector((type)(a), (type)(b), __VA_ARGS__)
#else /* GCC has the builtin above only from version 12 */
#define PERMUTE(type, a, b, ...) __builtin_shuffle((type)(a), (type)(b), (type){__VA_ARGS__})
#endif
#define ZIP(a, b, type, side, half) (vector) PERMUTE(VECTOR_OF(type), a, b, ZIP_LANES(side, half))

RETT_ALWAYS_INLINE vector zip(vector a, vector b, int size, bool high) {
  switch (size) {
  case 1:
    return high ? ZIP(a, b, uint8_t, 16, 1) : ZIP(a, b, uint8_t, 16, 0);
  case 2:
    return high ? ZIP(a, b, uint16_t, 8, 1) : ZIP(a, b, uint16_t, 8, 0);
  case 4:
    return high ? ZIP(a, b, uint32_t, 4, 1) : ZIP(a, b, uint32_t, 4, 0);
  default:
    return high ? ZIP(a, b, uint64_t, 2, 1) : ZIP(a, b, uint64_t, 2, 0);
  }
}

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

/* Transposes the square of lanes. */
RETT_ALWAYS_INLINE void transpose_lanes(vector rows[LANES]) {
  vector dealt[LANES];
  RETT_UNROLL
  for (int round = 0; round < __builtin_ctz(LANES); round++) {
    RETT_UNROLL
    for (int i = 0; i < LANES; i++)
      dealt[i] = deal_lanes(rows[2 * i % LANES], rows[(2 * i + 1) % LANES], 2 * i >= LANES);
    RETT_UNROLL
    for (int i = 0; i < LANES; i++)
      rows[i] = dealt[i];
  }
}

/* A patch is a vector or a lane long on each side. */
RETT_ALWAYS_INLINE void transpose_patch(const char *in, const int64_t *along, char *to,
                                        const int64_t *across, int size, rett_mover mover) {
  const int side = RETT_PIECE / size;
  const int bands = mover == RETT_SQUARE ? LANES : 1;
  vector rows[LANES][RETT_PIECE];
  RETT_UNROLL
  for (int band = 0; band < bands; band++) {
    RETT_UNROLL
    for (int i = 0; i < side; i++)
      rows[band][i] = mover == RETT_WIDE_STORE ? load_lanes(in, along + i, side)
                                               : load_vector(in + along[band * side + i]);
    interleave(rows[band], side, __builtin_ctz(side), size);
  }
  RETT_UNROLL
  for (int i = 0; i < side; i++) {
    if (mover == RETT_WIDE_STORE) {
      store_vector(to + across[i], rows[0][i]);
    } else if (mover == RETT_WIDE_LOAD) {
      store_lanes(to, across + i, side, rows[0][i]);
    } else {
      vector columns[LANES];
      RETT_UNROLL
      for (int band = 0; band < LANES; band++)
        columns[band] = rows[band][i];
      transpose_lanes(columns);
      RETT_UNROLL
      for (int lane = 0; lane < LANES; lane++)
        store_vector(to + across[lane * side + i], columns[lane]);
    }
  }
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

/* A side that moves in lanes is the inner loop, so that its lines are finished at once. The last
 * patch of each loop steps back. */
RETT_ALWAYS_INLINE void transpose_tile(rett_context *context, const char *in, char *to, int size,
                                       rett_mover mover, int64_t across_end) {
  const bool along_inside = mover == RETT_WIDE_LOAD;
  const rett_nest *nests = context->plan->nests;
  const int64_t *along = context->tables[RETT_ALONG_IN];
  const int64_t *across = context->tables[RETT_ACROSS_TO];
  const int64_t width = mover == RETT_HALF_LANE ? RETT_PIECE / 2 : VECTOR_BYTES;
  const int64_t outer_step = width / rett_padded(size);
  const int64_t inner_step = mover >= RETT_SQUARE ? outer_step : RETT_PIECE / rett_padded(size);
  const int64_t outer_first = context->done[along_inside ? RETT_ACROSS : RETT_ALONG];
  const int64_t inner_first = context->done[along_inside ? RETT_ALONG : RETT_ACROSS];
  const int64_t outer_end = along_inside ? across_end : nests[RETT_ALONG_IN].length;
  const int64_t inner_end = along_inside ? nests[RETT_ALONG_IN].length : across_end;
  for (int64_t origin = context->done[RETT_ORIGINS]; origin < nests[RETT_ORIGINS_IN].length;
       origin++) {
    const char *source = in + context->tables[RETT_ORIGINS_IN][origin];
    char *target = to + context->tables[RETT_ORIGINS_TO][origin];
    for (int64_t outer = outer_first; outer < outer_end; outer += outer_step) {
      const int64_t outer_at = rett_smaller(outer, outer_end - outer_step);
      rett_fetch_burst(&context->fetch, inner_end * outer_step * size);
      for (int64_t inner = inner_first; inner < inner_end; inner += inner_step) {
        const int64_t inner_at = rett_smaller(inner, inner_end - inner_step);
        const int64_t i = along_inside ? outer_at : inner_at;
        const int64_t j = along_inside ? inner_at : outer_at;
        if (mover == RETT_HALF_LANE)
          transpose_half_patch(source + i * size, along + j, target + j * size, across + i, size);
        else if (size % 3 == 0)
          transpose_padded_patch(source + i * size, along + j, target + j * size, across + i, size);
        else
          transpose_patch(source + i * size, along + j, target + j * size, across + i, size, mover);
      }
    }
  }
}

RETT_ALWAYS_INLINE void transpose(rett_context *context, const char *in, char *to,
                                  rett_mover mover) {
  const int64_t across = context->plan->nests[RETT_ACROSS_TO].length;
  switch (context->plan->element_bytes) {
  case 1:
    transpose_tile(context, in, to, 1, mover, across);
    break;
  case 2:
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
