#include "kernels/host/fetch.h"

enum { STREAMS = 8 };

/* Takes a stretch from each part of the list in turn. */
static void spread(const int64_t *list, int64_t length, int64_t *to) {
  const int64_t each = length / STREAMS;
  for (int64_t at = 0; at < each; at++)
    for (int stream = 0; stream < STREAMS; stream++)
      *to++ = list[stream * each + at];
  for (int64_t at = each * STREAMS; at < length; at++)
    *to++ = list[at];
}

rett_fetch rett_pace_fetch(int64_t *list, int64_t length, int64_t work, rett_fetching style) {
  if (style == RETT_FETCH_SPREAD) {
    spread(list, length, list + length);
    list += length;
  }
  return (rett_fetch){.next = list,
                      .end = list + length,
                      .rate = (length * RETT_FETCH_UNIT + work - 1) / work,
                      .style = style};
}
