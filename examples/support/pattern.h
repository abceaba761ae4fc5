/* Test data that is a function of its position, so that a check needs no second copy of the input.
 * Compiles for the host and for the GPU. */
#ifndef LIBRETT_SUPPORT_PATTERN_H
#define LIBRETT_SUPPORT_PATTERN_H

#include <stdint.h>

#if defined(__CUDACC__) || defined(__HIPCC__)
#define PATTERN_FUNCTION static inline __device__
#else
#define PATTERN_FUNCTION static inline
#endif

/* Never a byte of the pattern, and a NaN in every floating-point type. */
#define POISON_BYTE 0xFF
#define WALK_MAX_AXES 65 /* a tensor's, and one across the units of an element */

/* What exact arithmetic does to the pattern's 8-byte words. Zero: nothing. */
struct pattern_effect {
  uint64_t add;                 /* one step of each exponent doubles every value */
  uint64_t flip_even, flip_odd; /* the sign bits of the imaginary parts */
};

struct walk_axis {
  int64_t extent;
  int64_t pattern_stride, buffer_stride; /* in bytes */
};

/* Says which position in the pattern belongs at each place in a buffer. Axis 0 is the fastest. */
struct walk {
  int rank;
  int unit;       /* bytes handled at once: 1, 2, 4 or 8, and a divisor of all that follows */
  int64_t origin; /* the position that belongs at the buffer's start */
  int64_t units;  /* the product of the extents */
  struct pattern_effect effect;
  struct walk_axis axes[WALK_MAX_AXES];
};

struct walk_place {
  int64_t position, offset;
};

/* The bytes from `position` to the end of its word. Each is x01xxxxx in binary, so any run of them
 * is a normal number that can be doubled, whatever its floating-point type. */
PATTERN_FUNCTION uint64_t pattern_at(int64_t position, struct pattern_effect effect) {
  uint64_t word = ((uint64_t)position / 8 + 1) * 0x9E3779B97F4A7C15U;
  word = (word ^ word >> 32) * 0xD6E8FEB86659FD93U;
  word = ((word ^ word >> 32) & 0x9F9F9F9F9F9F9F9FU) | 0x2020202020202020U;
  word = (word + effect.add) ^ (position & 8 ? effect.flip_odd : effect.flip_even);
  return word >> 8 * (position & 7);
}

PATTERN_FUNCTION struct walk_place walk_locate(const struct walk *walk, uint64_t index) {
  struct walk_place place = {walk->origin, 0};
  for (int i = 0; i < walk->rank; i++) {
    uint64_t rest = index / (uint64_t)walk->axes[i].extent;
    int64_t coordinate = (int64_t)(index - rest * (uint64_t)walk->axes[i].extent);
    place.position += coordinate * walk->axes[i].pattern_stride;
    place.offset += coordinate * walk->axes[i].buffer_stride;
    index = rest;
  }
  return place;
}

#endif
