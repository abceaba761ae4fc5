/* The mover that takes any tile, one element at a time. */
#ifndef RETT_KERNELS_HOST_GATHER_H
#define RETT_KERNELS_HOST_GATHER_H

#include "kernels/host/kernels.h"
#include "kernels/host/vector.h"

enum { LONG_ELEMENT = 2 * RETT_LINE };

/* An element is one move of `size` bytes or, with `ends`, two that may overlap. */
RETT_ALWAYS_INLINE void gather_tile(rett_context *context, const char *in, char *to, int size,
                                    bool ends) {
  const rett_host_plan *plan = context->plan;
  const int64_t *along = context->tables[RETT_ALONG_IN];
  const int64_t first = context->done[RETT_ALONG];
  const int64_t length = plan->nests[RETT_ALONG_IN].length;
  const int64_t bytes = plan->element_bytes;
  const int64_t step = plan->along_step;
  rett_fetch fetch = context->fetch;
  for (int64_t origin = context->done[RETT_ORIGINS]; origin < plan->nests[RETT_ORIGINS_IN].length;
       origin++) {
    const char *source = in + context->tables[RETT_ORIGINS_IN][origin];
    char *target = to + context->tables[RETT_ORIGINS_TO][origin];
    if (size == LONG_ELEMENT) {
      for (int64_t i = first; i < length; i++) {
        rett_fetch_ahead(&fetch, bytes);
        copy_long(target + i * step, source + along[i], bytes);
      }
      continue;
    }
    rett_fetch_ahead(&fetch, length * bytes);
#pragma GCC unroll 4
    for (int64_t i = first; i < length; i++)
      if (ends)
        copy_ends(target + i * step, source + along[i], bytes, size);
      else
        copy_fixed(target + i * step, source + along[i], size);
  }
  context->fetch = fetch;
}

/* The buffer is filled in order, so there a move may be longer than its element. */
static void move_gather(rett_context *context, const char *in, char *to) {
  const int bytes = context->plan->element_bytes;
  if (bytes >= LONG_ELEMENT) {
    gather_tile(context, in, to, LONG_ELEMENT, false);
    return;
  }
  const bool odd = bytes & (bytes - 1);
  const bool overrun = odd && bytes < RETT_LINE && context->plan->route != RETT_DIRECT &&
                       rett_can_overread(context, in);
  const int size_log = 31 - __builtin_clz(bytes) + overrun;
  RETT_UNROLL
  for (int log = 0; log < __builtin_ctz(LONG_ELEMENT); log++) {
    if (log == size_log && odd && !overrun)
      gather_tile(context, in, to, 1 << log, true);
    else if (log == size_log)
      gather_tile(context, in, to, 1 << log, false);
  }
}

#endif
