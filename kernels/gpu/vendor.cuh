/* All that differs between CUDA, HIP and the host, where the tests run the same kernels. */
#ifndef RETT_KERNELS_GPU_VENDOR_CUH
#define RETT_KERNELS_GPU_VENDOR_CUH

#include <stdint.h>

#if defined(__CUDACC__)
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#define RETT_BY_VALUE const __grid_constant__
#elif defined(__HIP__)
#include <hip/hip_runtime.h>
#define RETT_BY_VALUE const
#endif

/* Smaller processors hold fewer blocks than are asked for, and the compiler would warn. */
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
#define RETT_LAUNCH_BOUNDS(threads, blocks) __launch_bounds__(threads, blocks)
#elif defined(__CUDACC__)
#define RETT_LAUNCH_BOUNDS(threads, blocks) __launch_bounds__(threads, (blocks) < 4 ? (blocks) : 4)
#else
#define RETT_LAUNCH_BOUNDS(threads, blocks) __launch_bounds__(threads)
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

template <int Bytes> struct __attribute__((aligned((Bytes + 3) / 4 * 4), may_alias)) Bits {
  static constexpr int count = (Bytes + 3) / 4;
  uint32_t word[count];
};

using Vector = Bits<16>;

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

/* With `ahead`, a miss may bring the rest of its 256 bytes into the L2 cache. */
RETT_INLINE Vector fetch(const char *global, [[maybe_unused]] bool ahead) {
#if __CUDA_ARCH__ >= 800
  Vector vector;
  asm volatile("{ .reg .pred ahead; setp.ne.u32 ahead, %5, 0;\n"
               "@ahead ld.global.L2::256B.v4.u32 {%0, %1, %2, %3}, [%4];\n"
               "@!ahead ld.global.v4.u32 {%0, %1, %2, %3}, [%4]; }"
               : "=r"(vector.word[0]), "=r"(vector.word[1]), "=r"(vector.word[2]),
                 "=r"(vector.word[3])
               : "l"(global), "r"(static_cast<uint32_t>(ahead)));
  return vector;
#else
  return *reinterpret_cast<const Vector *>(global);
#endif
}

/* Copies a vector, which the same thread may read after finish_copies. */
RETT_INLINE void start_copy(char *shared, const char *global) {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(
                   static_cast<uint32_t>(__cvta_generic_to_shared(shared))),
               "l"(global)
               : "memory");
#else
  *reinterpret_cast<Vector *>(shared) = *reinterpret_cast<const Vector *>(global);
#endif
}

RETT_INLINE void finish_copies() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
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

/* These two round a pair into one word. */
RETT_INLINE uint32_t round_float16(float low, float high) {
#if defined(__CUDACC__)
  const __half2_raw pair = __floats2half2_rn(low, high);
  return pair.x | uint32_t{pair.y} << 16;
#elif defined(__HIP__)
  return __builtin_bit_cast(uint16_t, static_cast<_Float16>(low)) |
         uint32_t{__builtin_bit_cast(uint16_t, static_cast<_Float16>(high))} << 16;
#else
  return rett_round_float16(low) | uint32_t{rett_round_float16(high)} << 16;
#endif
}

RETT_INLINE uint32_t round_bfloat16(float low, float high) {
#if defined(__CUDACC__)
  const __nv_bfloat162_raw pair = __floats2bfloat162_rn(low, high);
  return pair.x | uint32_t{pair.y} << 16;
#else
  return rett_round_bfloat16(low) | uint32_t{rett_round_bfloat16(high)} << 16;
#endif
}

} // namespace rett

#endif
