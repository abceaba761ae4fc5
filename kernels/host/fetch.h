/* Prefetches the next block, run by run, at the pace of the work on this one. Hardware prefetchers
 * cannot follow a tile's many short runs, and without this a transpose runs at half the speed. */
#ifndef RETT_KERNELS_HOST_FETCH_H
#define RETT_KERNELS_HOST_FETCH_H

#include "kernels/host/plan.h"

#define RETT_ALWAYS_INLINE static inline __attribute__((always_inline))
#define RETT_UNROLL _Pragma("GCC unroll 16")

enum { RETT_FETCH_UNIT = 256 }; /* the rate at which a byte of work fetches a byte */

/* Addresses. A list of runs ends with one whose `end` is zero. */
typedef struct {
  uintptr_t at, end;
} rett_run;

typedef struct {
  rett_run run;
  const rett_run *next;
  int64_t rate, credit;
} rett_fetch;

/* Reports `bytes` of work. */
RETT_ALWAYS_INLINE void rett_fetch_ahead(rett_fetch *fetch, int64_t bytes) {
  fetch->credit += bytes * fetch->rate;
  while (fetch->credit > 0) {
    __builtin_prefetch((const void *)fetch->run.at);
    fetch->credit -= RETT_LINE * RETT_FETCH_UNIT;
    fetch->run.at += RETT_LINE;
    if (__builtin_expect(fetch->run.at >= fetch->run.end, 0)) {
      fetch->run = *fetch->next++;
      if (!fetch->run.end)
        fetch->rate = fetch->credit = 0;
    }
  }
}

RETT_ALWAYS_INLINE void rett_fetch_burst(rett_fetch *fetch, int64_t bytes) {
  rett_fetch local = *fetch;
  rett_fetch_ahead(&local, bytes);
  *fetch = local;
}

#endif
