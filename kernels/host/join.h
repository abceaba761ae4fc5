/* Streams lines from registers to an output of any alignment. A splice through memory would wait
 * for its stores, which wait for the streaming stores before them. */
#ifndef RETT_KERNELS_HOST_JOIN_H
#define RETT_KERNELS_HOST_JOIN_H

#include "kernels/host/copy.h"

enum { PARTS = RETT_LINE / VECTOR_BYTES };

typedef struct {
  vector parts[PARTS];
} whole_line;

/* A tail holds the last `kept` bytes of a line, wherever join_line wants them. That returns them
 * with the first bytes of `next`, whose tail it leaves. */
#if VECTOR_BYTES == 64

RETT_ALWAYS_INLINE whole_line load_tail(const char *line, int64_t kept) {
  (void)kept;
  return (whole_line){{load_vector(line)}};
}

RETT_ALWAYS_INLINE whole_line join_line(whole_line *tail, whole_line next, int64_t kept) {
  const whole_line joined = {{join(tail->parts[0], next.parts[0], kept)}};
  *tail = next;
  return joined;
}

#else

/* Reads into the line that follows, as splice does. */
RETT_ALWAYS_INLINE whole_line load_tail(const char *line, int64_t kept) {
  const char *tail = line + RETT_LINE - kept;
  return (whole_line){{load_vector(tail), load_vector(tail + VECTOR_BYTES)}};
}

RETT_ALWAYS_INLINE whole_line join_line(whole_line *tail, whole_line next, int64_t kept) {
  const vector low = rotate(next.parts[0], kept);
  const vector high = rotate(next.parts[1], kept);
  const whole_line joined = {
      {keep_start(tail->parts[0], low, kept),
       keep_start(tail->parts[1], keep_start(low, high, kept), kept - VECTOR_BYTES)}};
  *tail = (whole_line){{keep_start(low, high, kept - VECTOR_BYTES), high}};
  return joined;
}

#endif

RETT_ALWAYS_INLINE void stream_whole_line(char *out, whole_line value) {
  RETT_UNROLL
  for (int part = 0; part < PARTS; part++)
    stream_vector(out + part * VECTOR_BYTES, value.parts[part]);
}

/* Continues a column with `count` lines that are `step` apart. Where a vector is a line, joining is
 * one instruction, and cheaper than asking whether it is needed. */
RETT_ALWAYS_INLINE void continue_column(char *start, char *carried, const whole_line *lines,
                                        int64_t count, int step, bool ragged) {
  if (PARTS > 1 && !ragged) {
    for (int64_t i = 0; i < count; i++)
      stream_whole_line(start + i * RETT_LINE, lines[i * step]);
    return;
  }
  const int64_t kept = place_in_line(start);
  whole_line tail = load_tail(carried, kept);
  for (int64_t i = 0; i < count; i++)
    stream_whole_line(start - kept + i * RETT_LINE, join_line(&tail, lines[i * step], kept));
  RETT_UNROLL
  for (int part = 0; part < PARTS; part++)
    store_vector(carried + part * VECTOR_BYTES, lines[(count - 1) * step].parts[part]);
}

#endif
