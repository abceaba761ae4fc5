/* Caches, TLBs and memory channels are split into sets, which rows a power of two apart share. */
#ifndef RETT_PLANNER_HOST_CROWDING_H
#define RETT_PLANNER_HOST_CROWDING_H

#include "kernels/host/basics.h"

#include <math.h>
#include <stdlib.h>

/* The first-level cache and TLB of current cores, at their smallest. */
enum { RETT_FIRST_CACHE_BYTES = 32768, RETT_NEAR_PAGES = 64 };

enum { RETT_MAX_LATTICE_AXES = 16 };

/* About how many page tables an axis reaches. */
static inline float rett_regions(int64_t extent, int64_t stride) {
  const int64_t region = 2 << 20;
  return 1 + (float)((extent - 1) * rett_smaller(stride, region)) / (float)region;
}

/* The starts of rows that are in use together, by their fastest axes. */
typedef struct {
  int rank;
  int64_t rows;
  struct {
    int64_t stride, extent;
  } axes[RETT_MAX_LATTICE_AXES];
} rett_lattice;

static inline void rett_empty_lattice(rett_lattice *lattice) {
  lattice->rank = 0;
  lattice->rows = 1;
}

static inline void rett_extend_lattice(rett_lattice *lattice, int64_t stride, int64_t extent) {
  if (lattice->rank == RETT_MAX_LATTICE_AXES || extent == 1)
    return;
  lattice->axes[lattice->rank].stride = llabs(stride);
  lattice->axes[lattice->rank++].extent = extent;
  lattice->rows *= extent;
}

typedef struct {
  int entry_bytes, sets, ways;
} rett_store;

/* Those of current cores, at their smallest. The second-level cache is indexed by physical address,
 * so all its sets for one place in a page count as one. */
static const rett_store rett_first_cache = {RETT_LINE, 64, 8};
static const rett_store rett_second_cache = {RETT_LINE, 64, 128};
static const rett_store rett_second_tlb = {RETT_PAGE, 256, 8};

/* How many times over the first `rows` rows fill the sets that they fall in. Rows that come back to
 * nearly the same place, as with extents of 511 or 513, are as slow as those that share a set. */
static inline float rett_overload(const rett_lattice *lattice, int64_t rows, rett_store store) {
  const int64_t cycle = (int64_t)store.entry_bytes * store.sets;
  float entries = 1;
  float sets = 1;
  int64_t seen = 1;
  for (int i = 0; i < lattice->rank && seen < rows; seen *= lattice->axes[i++].extent) {
    const int64_t stride = lattice->axes[i].stride;
    const int64_t extent = rett_smaller(lattice->axes[i].extent, rett_steps(rows, seen));
    if (stride < store.entry_bytes) {
      const float touched = 1 + (float)((extent - 1) * stride) / (float)store.entry_bytes;
      entries *= touched;
      sets *= touched;
      continue;
    }
    int64_t period = 1;
    for (int64_t turn = stride % cycle;
         period < extent && rett_smaller(turn, cycle - turn) >= store.entry_bytes / 4;
         turn = 2 * turn % cycle)
      period *= 2;
    entries *= (float)extent;
    sets *= (float)rett_smaller(period, extent);
  }
  return entries / ((sets < (float)store.sets ? sets : (float)store.sets) * (float)store.ways);
}

/* The share of entries that are evicted while in use. */
static inline float rett_evicted(float overload) {
  return overload > 1 ? 1 - 0.5F / overload : 0;
}

static inline float rett_doublings(float overload) {
  return overload > 1 ? log2f(overload) : 0;
}

/* How badly rows that are visited in turn lose their pages from both TLBs between visits. */
static inline float rett_lost_pages(const rett_lattice *lattice, int64_t rows) {
  return rows < RETT_NEAR_PAGES ? 0
                                : rett_doublings(2 * rett_overload(lattice, rows, rett_second_tlb));
}

#endif
