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
#define ZIP(a, b, type, side, half)                                                                \
  (vector)                                                                                         \
      __builtin_shufflevector((VECTOR_OF(type))(a), (VECTOR_OF(type))(b), ZIP_LANES(side, half))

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

RETT_ALWAYS_INLINE void transpose_lanes(vector rows[RETT_PIECE], int size) {
  const int side = RETT_PIECE / size;
  vector zipped[RETT_PIECE];
  RETT_UNROLL
  for (int round = 0; round < __builtin_ctz(side); round++) {
    RETT_UNROLL
    for (int i = 0; i < side; i++)
      zipped[i] = zip(rows[i / 2], rows[i / 2 + side / 2], size, i % 2);
    RETT_UNROLL
    for (int i = 0; i < side; i++)
      rows[i] = zipped[i];
  }
}

RETT_ALWAYS_INLINE void transpose_squares(const char *in, const int64_t *along, char *to,
                                          const int64_t *across, int size, bool wide_load) {
  const int side = RETT_PIECE / size;
  vector rows[RETT_PIECE];
  RETT_UNROLL
  for (int i = 0; i < side; i++)
    rows[i] = wide_load ? load_vector(in + along[i]) : load_lanes(in, along + i, side);
  transpose_lanes(rows, size);
  RETT_UNROLL
  for (int i = 0; i < side; i++)
    if (wide_load)
      store_lanes(to, across + i, side, rows[i]);
    else
      store_vector(to + across[i], rows[i]);
}

/* The side that moves in lanes is the inner loop, so that its lines are finished at once. */
RETT_ALWAYS_INLINE void transpose_tile(rett_context *context, const char *in, char *to, int size,
                                       bool wide_load) {
  const rett_nest *nests = context->plan->nests;
  const int64_t *along = context->tables[RETT_ALONG_IN];
  const int64_t *across = context->tables[RETT_ACROSS_TO];
  const int64_t wide_step = VECTOR_BYTES / size;
  const int64_t lane_step = RETT_PIECE / size;
  const int64_t wide_last = nests[wide_load ? RETT_ACROSS_TO : RETT_ALONG_IN].length - wide_step;
  const int64_t lane_last = nests[wide_load ? RETT_ALONG_IN : RETT_ACROSS_TO].length - lane_step;
  for (int origin = 0; origin < nests[RETT_ORIGINS_IN].length; origin++) {
    const char *source = in + context->tables[RETT_ORIGINS_IN][origin];
    char *target = to + context->tables[RETT_ORIGINS_TO][origin];
    for (int64_t wide = 0; wide < wide_last + wide_step; wide += wide_step) {
      const int64_t w = wide < wide_last ? wide : wide_last;
      rett_fetch_burst(&context->fetch, (lane_last + lane_step) * VECTOR_BYTES);
      for (int64_t lane = 0; lane < lane_last + lane_step; lane += lane_step) {
        const int64_t l = lane < lane_last ? lane : lane_last;
        const int64_t i = wide_load ? w : l;
        const int64_t j = wide_load ? l : w;
        transpose_squares(source + i * size, along + j, target + j * size, across + i, size,
                          wide_load);
      }
    }
  }
}

RETT_ALWAYS_INLINE void transpose(rett_context *context, const char *in, char *to, bool wide_load) {
  switch (context->plan->element_bytes) {
  case 1:
    transpose_tile(context, in, to, 1, wide_load);
    break;
  case 2:
    transpose_tile(context, in, to, 2, wide_load);
    break;
  case 4:
    transpose_tile(context, in, to, 4, wide_load);
    break;
  case 8:
    transpose_tile(context, in, to, 8, wide_load);
    break;
  default:
    transpose_tile(context, in, to, 16, wide_load);
  }
}

static void move_wide_store(rett_context *context, const char *in, char *to) {
  transpose(context, in, to, false);
}

static void move_wide_load(rett_context *context, const char *in, char *to) {
  if (LANES == 1)
    move_wide_store(context, in, to);
  else
    transpose(context, in, to, true);
}

#endif
