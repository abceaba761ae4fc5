/* Prefetches the next block at the pace of the work on this one. Hardware prefetchers
 * cannot follow a tile's many short runs, and without this a transpose runs at half the speed. */
#ifndef RETT_KERNELS_HOST_FETCH_H
#define RETT_KERNELS_HOST_FETCH_H

#include "kernels/host/basics.h"

#define RETT_ALWAYS_INLINE static inline __attribute__((always_inline))
#define RETT_UNROLL _Pragma("GCC unroll 16")

enum { RETT_FETCH_UNIT = 1 << 16 }; /* the credit that fetches one stretch */

typedef struct {
  const int64_t *next, *end; /* addresses of stretches */
  int64_t rate, credit;
  rett_fetching style;
} rett_fetch;

/* Paces a list to end with `work` bytes of work. It needs room for as many entries again. */
rett_fetch rett_pace_fetch(int64_t *list, int64_t length, int64_t work, rett_fetching style);

RETT_ALWAYS_INLINE void rett_fetch_next(rett_fetch *fetch) {
  enum { SECOND_LEVEL = 2, FIRST_LEVEL = 3 };
  const uintptr_t stretch = (uintptr_t)*fetch->next++;
  if (fetch->style == RETT_FETCH_SPREAD) {
    RETT_UNROLL
    for (int at = 0; at < RETT_STRETCH; at += RETT_LINE)
      __builtin_prefetch((const void *)(stretch + at), 0, SECOND_LEVEL);
  } else {
    RETT_UNROLL
    for (int at = 0; at < RETT_STRETCH; at += RETT_LINE)
      __builtin_prefetch((const void *)(stretch + at), 0, FIRST_LEVEL);
  }
}

/* Reports `bytes` of work. */
RETT_ALWAYS_INLINE void rett_fetch_ahead(rett_fetch *fetch, int64_t bytes) {
  for (fetch->credit += bytes * fetch->rate; fetch->credit > 0 && fetch->next < fetch->end;
       fetch->credit -= RETT_FETCH_UNIT)
    rett_fetch_next(fetch);
}

/* Makes up for work that was less than expected. */
RETT_ALWAYS_INLINE void rett_fetch_rest(rett_fetch *fetch) {
  while (fetch->next < fetch->end)
    rett_fetch_next(fetch);
  fetch->credit = 0;
}

RETT_ALWAYS_INLINE void rett_fetch_burst(rett_fetch *fetch, int64_t bytes) {
  rett_fetch local = *fetch;
  rett_fetch_ahead(&local, bytes);
  *fetch = local;
}

#endif
