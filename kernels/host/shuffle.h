/* The mover for short axes and interleaved channels. Each origin yields one vector, whose unused
 * end the next origin's vector overwrites; so it writes only to the buffer. */
#ifndef RETT_KERNELS_HOST_SHUFFLE_H
#define RETT_KERNELS_HOST_SHUFFLE_H

#include "kernels/host/kernels.h"
#include "kernels/host/vector.h"

enum { SHUFFLED_TOGETHER = 4 };

RETT_ALWAYS_INLINE picked load_picked(const void *from) {
  picked value;
  memcpy(&value, from, sizeof value);
  return value;
}

RETT_ALWAYS_INLINE void shuffle_vectors(const rett_shuffle *shuffle, const picker *pickers,
                                        const char *in, const int64_t *origins_in, char *to,
                                        const int64_t *origins_to, int count) {
  const picked indices = load_picked(shuffle->pick);
  picked results[SHUFFLED_TOGETHER] = {{0}};
  const char *sources[SHUFFLED_TOGETHER];
  RETT_UNROLL
  for (int i = 0; i < count; i++)
    sources[i] = in + origins_in[i];
  for (int window = 0; window < shuffle->windows; window++) {
    const int64_t offset = shuffle->offsets[window];
    RETT_UNROLL
    for (int i = 0; i < count; i++)
      results[i] = pick(results[i], load_picked(sources[i] + offset), indices, pickers[window]);
  }
  RETT_UNROLL
  for (int i = 0; i < count; i++) {
    const picked result = results[i];
    memcpy(to + origins_to[i], &result, sizeof result);
  }
}

/* For an origin whose vectors would pass the end of the input. */
static void shuffle_bytes(const rett_shuffle *shuffle, const char *in, char *to) {
  for (int i = 0; i < shuffle->bytes; i++)
    to[i] = in[shuffle->offsets[shuffle->window[i]] + shuffle->pick[i]];
}

static void move_shuffle(rett_context *context, const char *in, char *to) {
  const rett_shuffle *shuffle = &context->plan->shuffle;
  const int64_t *origins_in = context->tables[RETT_ORIGINS_IN];
  const int64_t *origins_to = context->tables[RETT_ORIGINS_TO];
  const int64_t origins = context->plan->nests[RETT_ORIGINS_IN].length;
  const int64_t room =
      context->in_end - in - shuffle->offsets[shuffle->windows - 1] - (int64_t)sizeof(picked);
  picker pickers[RETT_MAX_WINDOWS];
  for (int window = 0; window < shuffle->windows; window++)
    pickers[window] = make_picker(load_picked(shuffle->pick), load_picked(shuffle->window), window);

  int64_t at = 0;
  if (rett_can_overread(context, in)) {
    rett_fetch fetch = context->fetch;
    for (; at + SHUFFLED_TOGETHER <= origins; at += SHUFFLED_TOGETHER) {
      rett_fetch_ahead(&fetch, SHUFFLED_TOGETHER * shuffle->bytes);
      shuffle_vectors(shuffle, pickers, in, origins_in + at, to, origins_to + at,
                      SHUFFLED_TOGETHER);
    }
    context->fetch = fetch;
  }
  for (; at < origins; at++)
    if (origins_in[at] <= room)
      shuffle_vectors(shuffle, pickers, in, origins_in + at, to, origins_to + at, 1);
    else
      shuffle_bytes(shuffle, in + origins_in[at], to + origins_to[at]);
}

#endif
