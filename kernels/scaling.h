/* Conversions between float and the 16-bit types, shared by the host and GPU kernels. Free of
 * data-dependent branches, so loops over them vectorise. For that too, a 16-bit number is the low
 * half of a word: widening ignores the rest, and rounding clears it. */
#ifndef RETT_KERNELS_SCALING_H
#define RETT_KERNELS_SCALING_H

#include "kernels/operands.h"

#ifndef RETT_INLINE
#define RETT_INLINE static inline
#endif

RETT_INLINE float rett_float_of_bits(uint32_t bits) {
  float value;
  __builtin_memcpy(&value, &bits, sizeof value);
  return value;
}

RETT_INLINE uint32_t rett_bits_of_float(float value) {
  uint32_t bits;
  __builtin_memcpy(&bits, &value, sizeof bits);
  return bits;
}

RETT_INLINE float rett_widen_bfloat16(uint32_t half) {
  return rett_float_of_bits(half << 16);
}

/* Rounds to nearest, ties to even. */
RETT_INLINE uint32_t rett_round_bfloat16(float value) {
  const uint32_t bits = rett_bits_of_float(value);
  const uint32_t rounded = (bits + 0x7fffU + ((bits >> 16) & 1U)) >> 16;
  return (bits & 0x7fffffffU) > 0x7f800000U ? 0x7fffU : rounded;
}

RETT_INLINE float rett_widen_float16(uint32_t half) {
  const uint32_t magnitude = half & 0x7fffU;
  const uint32_t rebias = (127U - 15U) << 23;
  const uint32_t normal = (magnitude << 13) + (magnitude >= 0x7c00U ? 2 * rebias : rebias);
  const uint32_t subnormal = rett_bits_of_float((float)(int32_t)magnitude * 0x1p-24F);
  const uint32_t sign = (half & 0x8000U) << 16;
  return rett_float_of_bits(sign | (magnitude < 0x400U ? subnormal : normal));
}

/* Rounds to nearest, ties to even. */
RETT_INLINE uint32_t rett_round_float16(float value) {
  const uint32_t bits = rett_bits_of_float(value);
  const uint32_t magnitude = bits & 0x7fffffffU;
  const uint32_t rebias = (127U - 15U) << 23;
  const uint32_t normal = (magnitude - rebias + 0xfffU + ((magnitude >> 13) & 1U)) >> 13;
  /* Floats just above a half are spaced as subnormal halves are, so the addition does the rounding.
   */
  const uint32_t subnormal = rett_bits_of_float(rett_float_of_bits(magnitude) + 0.5F) - 0x3f000000U;
  const uint32_t finite = magnitude < 0x38800000U ? subnormal : normal;
  const uint32_t beyond = magnitude > 0x7f800000U ? 0x7e00U : 0x7c00U;
  return ((bits >> 16) & 0x8000U) | (magnitude >= 0x47800000U ? beyond : finite);
}

#endif
