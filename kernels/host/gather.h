/* The mover that takes any tile, one element at a time. */
#ifndef RETT_KERNELS_HOST_GATHER_H
#define RETT_KERNELS_HOST_GATHER_H

#include "kernels/host/copy.h"
#include "kernels/host/kernels.h"

/* Elements from a line long are copied in halves of lines, fewer of which are split between two.
 * From LONG_ELEMENT on, it pays to align whole ones. */
enum { HALF_LINE = RETT_LINE / 2, LONG_ELEMENT = 8 * RETT_LINE };

RETT_ALWAYS_INLINE void copy_halves(char *to, const char *from, int64_t bytes, int halves) {
  int64_t at = 0;
  if (halves == 0)
    for (; at < bytes - 2 * RETT_LINE; at += 2 * RETT_LINE) {
      RETT_UNROLL
      for (int half = 0; half < 2 * RETT_LINE; half += HALF_LINE)
        copy_fixed(to + at + half, from + at + half, HALF_LINE);
    }
  const int most = halves ? halves - 1 : 3;
  RETT_UNROLL
  for (int half = 0; half < most; half++, at += HALF_LINE)
    if (halves || at < bytes - HALF_LINE)
      copy_fixed(to + at, from + at, HALF_LINE);
  copy_fixed(to + bytes - HALF_LINE, from + bytes - HALF_LINE, HALF_LINE);
}

typedef enum {
  ONE_MOVE,  /* of `size` bytes */
  TWO_MOVES, /* that may overlap */
  HALVES,    /* `size` of them, or any number for 0 */
  LINES
} element_copy;

RETT_ALWAYS_INLINE void gather_tile(rett_context *context, const char *in, char *to,
                                    element_copy how, int size) {
  const rett_tile_plan *plan = context->plan;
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
    if (how >= HALVES) {
      for (int64_t i = first; i < length; i++) {
        rett_fetch_ahead(&fetch, bytes);
        if (how == HALVES)
          copy_halves(target + i * step, source + along[i], bytes, size);
        else if (bytes >= RETT_VERY_LONG_ELEMENT)
          memcpy(target + i * step, source + along[i], bytes);
        else
          copy_long(target + i * step, source + along[i], bytes);
      }
      continue;
    }
    rett_fetch_ahead(&fetch, length * bytes);
#pragma GCC unroll 4
    for (int64_t i = first; i < length; i++)
      if (how == TWO_MOVES)
        copy_ends(target + i * step, source + along[i], bytes, size);
      else
        copy_fixed(target + i * step, source + along[i], size);
  }
  context->fetch = fetch;
}

static void gather_long(rett_context *context, const char *in, char *to) {
  enum { MOST_UNROLLED = 8 };
  const int bytes = context->plan->element_bytes;
  const int halves = (int)rett_steps(bytes, HALF_LINE);
  RETT_UNROLL
  for (int count = 3; count <= MOST_UNROLLED; count++)
    if (halves == count)
      gather_tile(context, in, to, HALVES, count);
  if (bytes >= LONG_ELEMENT)
    gather_tile(context, in, to, LINES, 0);
  else if (halves > MOST_UNROLLED)
    gather_tile(context, in, to, HALVES, 0);
}

/* The buffer is filled in order, so there a move may be longer than its element. */
static void move_gather(rett_context *context, const char *in, char *to) {
  const int bytes = context->plan->element_bytes;
  if (bytes > RETT_LINE) {
    gather_long(context, in, to);
    return;
  }
  const bool odd = bytes & (bytes - 1);
  const bool overrun = odd && context->plan->route != RETT_DIRECT && rett_can_overread(context, in);
  const int size_log = 31 - __builtin_clz(bytes) + overrun;
  RETT_UNROLL
  for (int log = 0; log <= __builtin_ctz(RETT_LINE); log++) {
    if (log == size_log && odd && !overrun)
      gather_tile(context, in, to, TWO_MOVES, 1 << log);
    else if (log == size_log)
      gather_tile(context, in, to, ONE_MOVE, 1 << log);
  }
}

#endif
