/* Moves a tile's rows from the buffer to the output. */
#ifndef RETT_KERNELS_HOST_ROWS_H
#define RETT_KERNELS_HOST_ROWS_H

#include "kernels/host/kernels.h"
#include "kernels/host/vector.h"

enum { BURST = 4 * RETT_LINE };

static void store_rows(rett_context *context, const rett_rows *span) {
  const rett_rows rows = *span;
  const int64_t *offsets = context->tables[RETT_ROWS_OUT];
  const int64_t pitch = context->plan->row_bytes;
  rett_fetch fetch = context->fetch;
  for (int64_t row = rows.first; row < rows.end; row++) {
    rett_fetch_ahead(&fetch, rows.bytes);
    if (rows.bytes >= RETT_LINE)
      copy_long(rows.out + offsets[row], rows.buffer + row * pitch, rows.bytes);
    else
      copy_short(rows.out + offsets[row], rows.buffer + row * pitch, rows.bytes);
  }
  context->fetch = fetch;
}

RETT_ALWAYS_INLINE int64_t place_in_line(const char *address) {
  return (int64_t)((uintptr_t)address % RETT_LINE);
}

/* Part `at` of the line made of the first `kept` bytes of `carried` and the rest of `fresh`. */
RETT_ALWAYS_INLINE vector splice(const char *carried, const char *fresh, int64_t kept, int at) {
  static const int64_t edge[2 * RETT_LINE / sizeof(int64_t)] = {-1, -1, -1, -1, -1, -1, -1, -1};
  const vector mask = load_vector((const char *)edge + RETT_LINE - kept + at);
  return (load_vector(carried + at) & mask) | (load_vector(fresh + at) & ~mask);
}

/* A line that the row shares with other data gets ordinary stores. */
static void write_carried(const char *line, char *end) {
  if (end)
    copy_short(end - place_in_line(end), line, place_in_line(end));
}

RETT_ALWAYS_INLINE void stream_row(char *out, const char *from, int64_t bytes, char *carried,
                                   char **carried_end, rett_fetch *fetch) {
  const int64_t kept = place_in_line(out);
  char *const end = out + bytes;
  if (*carried_end == out) {
    out -= kept;
    from -= kept;
    if (end - out < RETT_LINE) {
      memcpy(carried + kept, from + kept, bytes);
      *carried_end = end;
      return;
    }
    RETT_UNROLL
    for (int at = 0; at < RETT_LINE; at += VECTOR_BYTES)
      stream_vector(out + at, splice(carried, from, kept, at));
    out += RETT_LINE;
    from += RETT_LINE;
  } else {
    if (*carried_end)
      write_carried(carried, *carried_end);
    *carried_end = NULL;
    if (kept) {
      const int64_t head = bytes < RETT_LINE - kept ? bytes : RETT_LINE - kept;
      copy_short(out, from, head);
      out += head;
      from += head;
    }
  }
  for (; end - out >= BURST; out += BURST, from += BURST, bytes -= BURST) {
    rett_fetch_ahead(fetch, BURST);
    RETT_UNROLL
    for (int at = 0; at < BURST; at += VECTOR_BYTES)
      stream_vector(out + at, load_vector(from + at));
  }
  rett_fetch_ahead(fetch, bytes);
  for (; end - out >= RETT_LINE; out += RETT_LINE, from += RETT_LINE) {
    RETT_UNROLL
    for (int at = 0; at < RETT_LINE; at += VECTOR_BYTES)
      stream_vector(out + at, load_vector(from + at));
  }
  if (out < end)
    copy_line(carried, from);
  *carried_end = out < end ? end : NULL;
}

/* Streaming stores are fast only for whole lines, so each row's last bytes wait in the carry. */
static void stream_rows(rett_context *context, const rett_rows *span) {
  const rett_rows rows = *span;
  const rett_carry carry = context->carry;
  const int64_t *offsets = context->tables[RETT_ROWS_OUT];
  const int64_t pitch = context->plan->row_bytes;
  rett_fetch fetch = context->fetch;
  for (int64_t row = rows.first; row < rows.end; row++)
    stream_row(rows.out + offsets[row], rows.buffer + row * pitch, rows.bytes,
               carry.lines[rows.carried + row], &carry.ends[rows.carried + row], &fetch);
  context->fetch = fetch;
}

static void drain_rows(rett_context *context) {
  for (int row = 0; row < context->plan->carried_rows; row++)
    write_carried(context->carry.lines[row], context->carry.ends[row]);
  finish_streaming();
}

#endif
