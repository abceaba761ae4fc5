/* The mover that takes any tile, one element at a time. */
#ifndef RETT_KERNELS_HOST_GATHER_H
#define RETT_KERNELS_HOST_GATHER_H

#include "kernels/host/kernels.h"
#include "kernels/host/vector.h"

enum { LONG_ELEMENT = 2 * RETT_LINE };

/* `size` is the largest power of two in `bytes`, up to LONG_ELEMENT; `exact` if they are equal. */
RETT_ALWAYS_INLINE void gather_tile(rett_context *context, const char *in, char *to, int64_t bytes,
                                    int size, bool exact) {
  const rett_host_plan *plan = context->plan;
  const int64_t *along = context->tables[RETT_ALONG_IN];
  const int64_t length = plan->nests[RETT_ALONG_IN].length;
  const int64_t step = plan->along_step;
  rett_fetch fetch = context->fetch;
  for (int origin = 0; origin < plan->nests[RETT_ORIGINS_IN].length; origin++) {
    const char *source = in + context->tables[RETT_ORIGINS_IN][origin];
    char *target = to + context->tables[RETT_ORIGINS_TO][origin];
    if (size == LONG_ELEMENT) {
      for (int64_t i = 0; i < length; i++) {
        rett_fetch_ahead(&fetch, bytes);
        copy_long(target + i * step, source + along[i], bytes);
      }
      continue;
    }
    rett_fetch_ahead(&fetch, length * bytes);
#pragma GCC unroll 4
    for (int64_t i = 0; i < length; i++)
      if (exact)
        copy_fixed(target + i * step, source + along[i], size);
      else
        copy_ends(target + i * step, source + along[i], bytes, size);
  }
  context->fetch = fetch;
}

static void move_gather(rett_context *context, const char *in, char *to) {
  const int64_t bytes = context->plan->element_bytes;
  if (bytes >= LONG_ELEMENT) {
    gather_tile(context, in, to, bytes, LONG_ELEMENT, false);
    return;
  }
  RETT_UNROLL
  for (int log = 0; log <= 6; log++) {
    if (bytes == 1 << log)
      gather_tile(context, in, to, bytes, 1 << log, true);
    else if (bytes >> log == 1)
      gather_tile(context, in, to, bytes, 1 << log, false);
  }
}

#endif
