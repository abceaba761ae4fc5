/* All that differs between CUDA, HIP and the host, where the tests run the same kernels. */
#ifndef RETT_KERNELS_GPU_VENDOR_CUH
#define RETT_KERNELS_GPU_VENDOR_CUH

#include <stdint.h>

#if defined(__CUDACC__)
#include <cuda_fp16.h>
#define RETT_BY_VALUE const __grid_constant__
#elif defined(__HIP__)
#include <hip/hip_runtime.h>
#define RETT_BY_VALUE const
#endif

#ifdef RETT_BY_VALUE
#define RETT_INLINE __device__ __forceinline__
#define RETT_UNROLL _Pragma("unroll")
#define RETT_KEEP_LOOP _Pragma("unroll 1")
#else
#define RETT_INLINE inline
#define RETT_UNROLL
#define RETT_KEEP_LOOP
#endif

#include "kernels/scaling.h"

namespace rett {

/* The word that starts `bits` (below 32) into the pair. */
RETT_INLINE uint32_t funnel(uint32_t low, uint32_t high, uint32_t bits) {
#ifdef RETT_BY_VALUE
  return __funnelshift_r(low, high, bits);
#else
  return static_cast<uint32_t>((uint64_t{high} << 32 | low) >> bits);
#endif
}

/* Byte i of the result is the byte of the pair that nibble i of `Picks` numbers. */
template <uint32_t Picks> RETT_INLINE uint32_t pick_bytes(uint32_t low, uint32_t high) {
#if defined(__CUDACC__)
  return __byte_perm(low, high, Picks);
#else
  const uint64_t pair = uint64_t{high} << 32 | low;
  uint32_t picked = 0;
  RETT_UNROLL
  for (int i = 0; i < 4; i++)
    picked |= static_cast<uint32_t>(pair >> (8 * (Picks >> (4 * i) & 7)) & 0xff) << (8 * i);
  return picked;
#endif
}

RETT_INLINE uint32_t multiply_high(uint32_t a, uint32_t b) {
#ifdef RETT_BY_VALUE
  return __umulhi(a, b);
#else
  return static_cast<uint32_t>(uint64_t{a} * b >> 32);
#endif
}

RETT_INLINE void prefetch([[maybe_unused]] const char *global) {
#if defined(__CUDACC__)
  asm volatile("prefetch.global.L2 [%0];" ::"l"(global));
#endif
}

RETT_INLINE float widen_float16(uint16_t bits) {
#if defined(__CUDACC__)
  return __half2float(__ushort_as_half(bits));
#elif defined(__HIP__)
  return __builtin_bit_cast(_Float16, bits);
#else
  return rett_widen_float16(bits);
#endif
}

RETT_INLINE uint16_t round_float16(float value) {
#if defined(__CUDACC__)
  return __half_as_ushort(__float2half_rn(value));
#elif defined(__HIP__)
  return __builtin_bit_cast(uint16_t, static_cast<_Float16>(value));
#else
  return rett_round_float16(value);
#endif
}

} // namespace rett

#endif
