/* Copies of any length, and parts of vectors and lines. */
#ifndef RETT_KERNELS_HOST_COPY_H
#define RETT_KERNELS_HOST_COPY_H

#include "kernels/host/vector.h"

/* `size` is a constant power of two. GCC would split a memcpy of a vector into narrower moves. */
RETT_ALWAYS_INLINE void copy_fixed(char *to, const char *from, int size) {
  if (size < VECTOR_BYTES) {
    memcpy(to, from, size);
    return;
  }
  RETT_UNROLL
  for (int at = 0; at < size; at += VECTOR_BYTES)
    store_vector(to + at, load_vector(from + at));
}

/* Copies `bytes`, at least `size` and at most twice that, as a head and a tail that may overlap. */
RETT_ALWAYS_INLINE void copy_ends(char *to, const char *from, int64_t bytes, int size) {
  copy_fixed(to, from, size);
  copy_fixed(to + bytes - size, from + bytes - size, size);
}

RETT_ALWAYS_INLINE void copy_line(char *to, const char *from) {
  copy_fixed(to, from, RETT_LINE);
}

RETT_ALWAYS_INLINE int64_t place_in_line(const char *address) {
  return (int64_t)((uintptr_t)address % RETT_LINE);
}

/* Copies a line or more, with every store but the first and last aligned. */
RETT_ALWAYS_INLINE void copy_long(char *to, const char *from, int64_t bytes) {
  copy_line(to, from);
  for (int64_t at = RETT_LINE - place_in_line(to); at < bytes - RETT_LINE; at += RETT_LINE)
    copy_line(to + at, from + at);
  copy_line(to + bytes - RETT_LINE, from + bytes - RETT_LINE);
}

/* Copies at least a byte and less than a line. */
RETT_ALWAYS_INLINE void copy_short(char *to, const char *from, int64_t bytes) {
  RETT_UNROLL
  for (int log = 5; log >= 0; log--)
    if (bytes >= 1 << log) {
      copy_ends(to, from, bytes, 1 << log);
      return;
    }
}

/* The first `width` bytes of a vector: 2, 4, 8 or 16. A load makes the rest zero. */
RETT_ALWAYS_INLINE vector load_start(const char *from, int width) {
  uint64_t words[2];
  uint32_t word;
  uint16_t half_word;
  switch (width) {
  case 2:
    memcpy(&half_word, from, 2);
    return (vector)(half_lanes){half_word};
  case 4:
    memcpy(&word, from, 4);
    return (vector)(half_lanes){word};
  case 8:
    memcpy(words, from, 8);
    return (vector)(half_lanes){words[0]};
  default:
    memcpy(words, from, 16);
    return (vector)(half_lanes){words[0], words[1]};
  }
}

RETT_ALWAYS_INLINE void store_start(char *to, vector value, int width) {
  const uint64_t words[2] = {((half_lanes)value)[0], ((half_lanes)value)[1]};
  RETT_UNROLL
  for (int log = 1; log <= 4; log++)
    if (width == 1 << log)
      memcpy(to, words, 1 << log);
}

/* Copies bytes `first` up to `end`, which are some but not all. */
RETT_ALWAYS_INLINE void copy_part_of_line(char *to, const char *from, int first, int end) {
#if VECTOR_BYTES == 64
  _mm512_mask_storeu_epi8(to, UINT64_MAX << first & UINT64_MAX >> (RETT_LINE - end),
                          (__m512i)load_vector(from));
#else
  copy_short(to + first, from + first, end - first);
#endif
}

/* The first `count` bytes of one vector, and the rest of another. `count` is from a vector less a
 * line, to a line. */
RETT_ALWAYS_INLINE vector keep_start(vector start, vector rest, int64_t count) {
  static const int64_t edge[2 * RETT_LINE / sizeof(int64_t)] = {-1, -1, -1, -1, -1, -1, -1, -1};
  const vector mask = load_vector((const char *)edge + RETT_LINE - count);
  return (start & mask) | (rest & ~mask);
}

/* Part `at` of the line made of the last `kept` bytes of `before` and the first of `after`. The
 * narrower sets read a line either side of the seam, in both. */
RETT_ALWAYS_INLINE vector splice(const char *before, const char *after, int64_t kept, int at) {
#if VECTOR_BYTES == 64
  (void)at;
  return join(load_vector(before), load_vector(after), kept);
#else
  return keep_start(load_vector(before + RETT_LINE - kept + at), load_vector(after - kept + at),
                    kept - at);
#endif
}

#endif
