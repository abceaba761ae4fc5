/* Interleaves the elements of one half of each lane of two vectors, in one instruction. */
#ifndef RETT_KERNELS_HOST_ZIP_H
#define RETT_KERNELS_HOST_ZIP_H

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

#endif
