/* What both families of host plans are made of. */
#ifndef RETT_KERNELS_HOST_BASICS_H
#define RETT_KERNELS_HOST_BASICS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
  RETT_LINE = 64, /* bytes in a cache line, and in the widest vector */
  RETT_PAGE = 4096,
  RETT_PIECE = 16,               /* bytes in one lane of a vector */
  RETT_STRETCH = 4 * RETT_LINE,  /* bytes that are prefetched together */
  RETT_MAX_STRETCHES = 2048,     /* in a block, on one side; more would be mostly gaps */
  RETT_VERY_LONG_ELEMENT = 4096, /* from here on, memcpy writes lines without reading them */
  RETT_HOST_MAX_AXES = 64
};

/* Each instruction set has twice the vector width of the one before. */
typedef enum { RETT_BASELINE, RETT_AVX2, RETT_AVX512, RETT_ISA_COUNT } rett_isa;

/* How a block is prefetched. Most cores keep memory busy only by following several runs at once. */
typedef enum {
  RETT_FETCH_SPREAD,   /* several runs at once, into the second-level cache */
  RETT_FETCH_IN_ORDER, /* run by run, into the first */
  RETT_FETCHING_COUNT
} rett_fetching;

typedef enum {
  RETT_GATHER,     /* element by element */
  RETT_SHUFFLE,    /* each output vector is picked from a few input vectors */
  RETT_WIDE_LOAD,  /* register transposes that load whole vectors and store lanes */
  RETT_WIDE_STORE, /* register transposes that load lanes and store whole vectors */
  RETT_SQUARE,     /* register transposes that load and store whole vectors */
  RETT_TWO_PASS,   /* the same in two passes, each along the rows of one side */
  RETT_HALF_LANE,  /* squares of 8 bytes, for 1- and 2-byte elements on short axes */
  RETT_MOVER_COUNT
} rett_mover;

/* How many steps cover an extent. Safe up to INT64_MAX. */
static inline int64_t rett_steps(int64_t extent, int64_t step) {
  return (extent - 1) / step + 1;
}

static inline int64_t rett_smaller(int64_t a, int64_t b) {
  return a < b ? a : b;
}

/* Register transposes pad elements of 3, 6 and 12 bytes to a power of two. */
static inline int rett_padded(int element_bytes) {
  return element_bytes % 3 ? element_bytes : element_bytes / 3 * 4;
}

/* Adds whole lines to a layout of scratch memory, and returns where they start. */
static inline size_t rett_reserve(size_t *used, size_t bytes) {
  const size_t start = *used;
  *used += (bytes + RETT_LINE - 1) / RETT_LINE * RETT_LINE;
  return start;
}

#endif
