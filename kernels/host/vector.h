/* All that differs between instruction sets. The including file sets VECTOR_BYTES. */
#ifndef RETT_KERNELS_HOST_VECTOR_H
#define RETT_KERNELS_HOST_VECTOR_H

#include "kernels/host/fetch.h"

#include <string.h>

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

typedef uint8_t vector __attribute__((vector_size(VECTOR_BYTES)));
typedef uint64_t half_lanes __attribute__((vector_size(VECTOR_BYTES)));
typedef uint8_t piece __attribute__((vector_size(RETT_PIECE)));

enum { LANES = VECTOR_BYTES / RETT_PIECE };

RETT_ALWAYS_INLINE vector load_vector(const void *from) {
  vector value;
  memcpy(&value, from, sizeof value);
  return value;
}

RETT_ALWAYS_INLINE void store_vector(void *to, vector value) {
  memcpy(to, &value, sizeof value);
}

RETT_ALWAYS_INLINE piece load_piece(const void *from) {
  piece value;
  memcpy(&value, from, sizeof value);
  return value;
}

RETT_ALWAYS_INLINE void store_piece(void *to, piece value) {
  memcpy(to, &value, sizeof value);
}

/* Each set defines:
 *   load_lanes, store_lanes   lane i is at base + offsets[i * step]
 *   deal_lanes                the even or the odd lanes of two vectors
 *   permute_lanes             the same permute of the bytes of each lane
 *   store_joined_lanes        stores the first 12 bytes of each lane, with no gaps
 *   stream_vector             an aligned store that bypasses the caches
 *   picked, picker, pick      a byte permute by run-time indices, merged into some of the bytes */
#if VECTOR_BYTES == 64

RETT_ALWAYS_INLINE vector load_lanes(const char *base, const int64_t *offsets, int step) {
  __m512i lanes = _mm512_castsi128_si512((__m128i)load_piece(base + offsets[0]));
  lanes = _mm512_inserti32x4(lanes, (__m128i)load_piece(base + offsets[step]), 1);
  lanes = _mm512_inserti32x4(lanes, (__m128i)load_piece(base + offsets[2 * step]), 2);
  return (vector)_mm512_inserti32x4(lanes, (__m128i)load_piece(base + offsets[3 * step]), 3);
}

RETT_ALWAYS_INLINE void store_lanes(char *base, const int64_t *offsets, int step, vector value) {
  const __m512i lanes = (__m512i)value;
  store_piece(base + offsets[0], (piece)_mm512_castsi512_si128(lanes));
  store_piece(base + offsets[step], (piece)_mm512_extracti32x4_epi32(lanes, 1));
  store_piece(base + offsets[2 * step], (piece)_mm512_extracti32x4_epi32(lanes, 2));
  store_piece(base + offsets[3 * step], (piece)_mm512_extracti32x4_epi32(lanes, 3));
}

RETT_ALWAYS_INLINE vector deal_lanes(vector a, vector b, bool odd) {
  return (vector)(odd ? _mm512_shuffle_i64x2((__m512i)a, (__m512i)b, _MM_SHUFFLE(3, 1, 3, 1))
                      : _mm512_shuffle_i64x2((__m512i)a, (__m512i)b, _MM_SHUFFLE(2, 0, 2, 0)));
}

RETT_ALWAYS_INLINE vector permute_lanes(vector value, piece indices) {
  return (vector)_mm512_shuffle_epi8((__m512i)value, _mm512_broadcast_i32x4((__m128i)indices));
}

RETT_ALWAYS_INLINE void store_joined_lanes(char *to, vector value) {
  const __m512i words = _mm512_setr_epi32(0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0);
  const __m512i joined = _mm512_permutexvar_epi32(words, (__m512i)value);
  _mm256_storeu_si256((void *)to, _mm512_castsi512_si256(joined));
  store_piece(to + 2 * RETT_PIECE, (piece)_mm512_extracti32x4_epi32(joined, 2));
}

RETT_ALWAYS_INLINE void stream_vector(void *to, vector value) {
  _mm512_stream_si512(to, (__m512i)value);
}

/* The last `kept` bytes of one vector, then the first of another. */
RETT_ALWAYS_INLINE vector join(vector before, vector after, int64_t kept) {
#define COUNT_4(i) (i), (i) + 1, (i) + 2, (i) + 3
#define COUNT_16(i) COUNT_4(i), COUNT_4((i) + 4), COUNT_4((i) + 8), COUNT_4((i) + 12)
#define COUNT_64(i) COUNT_16(i), COUNT_16((i) + 16), COUNT_16((i) + 32), COUNT_16((i) + 48)
  static const uint8_t count[2 * VECTOR_BYTES] = {COUNT_64(0), COUNT_64(64)};
  return (vector)_mm512_permutex2var_epi8(
      (__m512i)before, (__m512i)load_vector(count + VECTOR_BYTES - kept), (__m512i)after);
}

typedef vector picked;
typedef __mmask64 picker;

RETT_ALWAYS_INLINE picker make_picker(picked indices, picked windows, uint8_t window) {
  (void)indices;
  return _mm512_cmpeq_epi8_mask((__m512i)windows, _mm512_set1_epi8((char)window));
}

RETT_ALWAYS_INLINE picked pick(picked so_far, picked from, picked indices, picker which) {
  return (picked)_mm512_mask_permutexvar_epi8((__m512i)so_far, which, (__m512i)indices,
                                              (__m512i)from);
}

#else

#if VECTOR_BYTES == 32

RETT_ALWAYS_INLINE vector load_lanes(const char *base, const int64_t *offsets, int step) {
  return (vector)_mm256_set_m128i((__m128i)load_piece(base + offsets[step]),
                                  (__m128i)load_piece(base + offsets[0]));
}

RETT_ALWAYS_INLINE void store_lanes(char *base, const int64_t *offsets, int step, vector value) {
  store_piece(base + offsets[0], (piece)_mm256_castsi256_si128((__m256i)value));
  store_piece(base + offsets[step], (piece)_mm256_extracti128_si256((__m256i)value, 1));
}

RETT_ALWAYS_INLINE vector deal_lanes(vector a, vector b, bool odd) {
  return (vector)(odd ? _mm256_permute2x128_si256((__m256i)a, (__m256i)b, 0x31)
                      : _mm256_permute2x128_si256((__m256i)a, (__m256i)b, 0x20));
}

RETT_ALWAYS_INLINE vector permute_lanes(vector value, piece indices) {
  return (vector)_mm256_shuffle_epi8((__m256i)value, _mm256_broadcastsi128_si256((__m128i)indices));
}

RETT_ALWAYS_INLINE void store_joined_lanes(char *to, vector value) {
  const __m256i joined =
      _mm256_permutevar8x32_epi32((__m256i)value, _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 0, 0));
  store_piece(to, (piece)_mm256_castsi256_si128(joined));
  _mm_storeu_si64(to + RETT_PIECE, _mm256_extracti128_si256(joined, 1));
}

RETT_ALWAYS_INLINE void stream_vector(void *to, vector value) {
  _mm256_stream_si256(to, (__m256i)value);
}

#else

RETT_ALWAYS_INLINE vector load_lanes(const char *base, const int64_t *offsets, int step) {
  (void)step;
  return load_vector(base + offsets[0]);
}

RETT_ALWAYS_INLINE void store_lanes(char *base, const int64_t *offsets, int step, vector value) {
  (void)step;
  store_vector(base + offsets[0], value);
}

RETT_ALWAYS_INLINE vector deal_lanes(vector a, vector b, bool odd) {
  return odd ? b : a;
}

RETT_ALWAYS_INLINE vector permute_lanes(vector value, piece indices) {
#if defined(__aarch64__)
  return (vector)vqtbl1q_u8((uint8x16_t)value, (uint8x16_t)indices);
#else
  vector permuted = {0};
  for (int i = 0; i < RETT_PIECE; i++)
    permuted[i] = value[indices[i]];
  return permuted;
#endif
}

RETT_ALWAYS_INLINE void store_joined_lanes(char *to, vector value) {
  memcpy(to, &value, RETT_PIECE / 4 * 3);
}

/* Arm cores notice stores of whole lines, and stream them unasked. */
RETT_ALWAYS_INLINE void stream_vector(void *to, vector value) {
#if defined(__x86_64__)
  _mm_stream_si128(to, (__m128i)value);
#else
  store_vector(to, value);
#endif
}

#endif

/* These sets permute within one lane, and give zero for an index of 255. */
typedef piece picked;
typedef piece picker;

RETT_ALWAYS_INLINE picker make_picker(picked indices, picked windows, uint8_t window) {
  return indices | (picked)(windows != window);
}

RETT_ALWAYS_INLINE picked pick(picked so_far, picked from, picked indices, picker which) {
  (void)indices;
#if VECTOR_BYTES == 32
  return so_far | (picked)_mm_shuffle_epi8((__m128i)from, (__m128i)which);
#elif defined(__aarch64__)
  return so_far | (picked)vqtbl1q_u8((uint8x16_t)from, (uint8x16_t)which);
#else
  for (int i = 0; i < RETT_PIECE; i++)
    so_far[i] |= which[i] < RETT_PIECE ? from[which[i]] : 0;
  return so_far;
#endif
}

#endif

/* A vector of floats from one half of a vector, and a vector from two of floats. */
#if VECTOR_BYTES > 16 || defined(__aarch64__)
#define CONVERTS_FLOAT16

RETT_ALWAYS_INLINE vector widen_float16s(vector numbers, bool high) {
#if VECTOR_BYTES == 64
  return (vector)_mm512_cvtph_ps(high ? _mm512_extracti64x4_epi64((__m512i)numbers, 1)
                                      : _mm512_castsi512_si256((__m512i)numbers));
#elif VECTOR_BYTES == 32
  return (vector)_mm256_cvtph_ps(high ? _mm256_extracti128_si256((__m256i)numbers, 1)
                                      : _mm256_castsi256_si128((__m256i)numbers));
#else
  return (vector)vcvt_f32_f16(high ? vget_high_f16((float16x8_t)numbers)
                                   : vget_low_f16((float16x8_t)numbers));
#endif
}

RETT_ALWAYS_INLINE vector round_float16s(vector low, vector high) {
#if VECTOR_BYTES == 64
  return (vector)_mm512_inserti64x4(
      _mm512_castsi256_si512(_mm512_cvtps_ph((__m512)low, _MM_FROUND_TO_NEAREST_INT)),
      _mm512_cvtps_ph((__m512)high, _MM_FROUND_TO_NEAREST_INT), 1);
#elif VECTOR_BYTES == 32
  return (vector)_mm256_set_m128i(_mm256_cvtps_ph((__m256)high, _MM_FROUND_TO_NEAREST_INT),
                                  _mm256_cvtps_ph((__m256)low, _MM_FROUND_TO_NEAREST_INT));
#else
  return (vector)vcvt_high_f16_f32(vcvt_f16_f32((float32x4_t)low), (float32x4_t)high);
#endif
}

#endif

RETT_ALWAYS_INLINE void finish_streaming(void) {
#if defined(__x86_64__)
  _mm_sfence();
#endif
}

#endif
