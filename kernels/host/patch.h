/* Transposes one patch in registers. With n elements to a lane, n vectors hold one n-by-n square in
 * each lane, and log2(n) rounds of interleaving transpose all of the squares. */
#ifndef RETT_KERNELS_HOST_PATCH_H
#define RETT_KERNELS_HOST_PATCH_H

#include "kernels/host/copy.h"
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

RETT_ALWAYS_INLINE int patch_rows(int size, rett_mover mover) {
  return (mover == RETT_HALF_LANE   ? RETT_PIECE / 2
          : mover == RETT_WIDE_LOAD ? RETT_PIECE
                                    : VECTOR_BYTES) /
         rett_padded(size);
}

RETT_ALWAYS_INLINE int patch_columns(int size, rett_mover mover) {
  return (mover == RETT_HALF_LANE    ? RETT_PIECE / 2
          : mover == RETT_WIDE_STORE ? RETT_PIECE
                                     : VECTOR_BYTES) /
         rett_padded(size);
}

RETT_ALWAYS_INLINE void transpose_patch(const char *in, const int64_t *along, char *to,
                                        const int64_t *across, int size, rett_mover mover) {
  const int count = mover == RETT_WIDE_LOAD ? patch_rows(size, mover) : patch_columns(size, mover);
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

/* A patch of half a lane on each side. The first round packs two rows into each vector. */
RETT_ALWAYS_INLINE void transpose_half_patch(const char *in, const int64_t *along, char *to,
                                             const int64_t *across, int size) {
  const int count = RETT_PIECE / 4 / size;
  vector rows[RETT_PIECE / 4];
  RETT_UNROLL
  for (int i = 0; i < count; i++)
    rows[i] = zip(load_start(in + along[i], RETT_PIECE / 2),
                  load_start(in + along[i + count], RETT_PIECE / 2), size, false);
  interleave(rows, count, __builtin_ctz(count), size);
  RETT_UNROLL
  for (int i = 0; i < 2 * count; i++) {
    const uint64_t half = ((half_lanes)rows[i / 2])[i % 2];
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

#endif
