/* Writes rows past the caches. Streaming stores are fast only for whole lines, so the last line's
 * worth of a row is carried until the row goes on. */
#ifndef RETT_KERNELS_HOST_STREAM_H
#define RETT_KERNELS_HOST_STREAM_H

#include "kernels/host/copy.h"
#include "kernels/host/kernels.h"

RETT_ALWAYS_INLINE void stream_line(char *out, const char *from) {
  RETT_UNROLL
  for (int at = 0; at < RETT_LINE; at += VECTOR_BYTES)
    stream_vector(out + at, load_vector(from + at));
}

/* Streams whole lines, and reports the work of all but the last stretch. */
RETT_ALWAYS_INLINE void stream_run(char *out, const char *from, int64_t bytes, rett_fetch *fetch) {
  for (; bytes > RETT_STRETCH; bytes -= RETT_STRETCH, out += RETT_STRETCH, from += RETT_STRETCH) {
    rett_fetch_ahead(fetch, RETT_STRETCH);
    RETT_UNROLL
    for (int at = 0; at < RETT_STRETCH; at += RETT_LINE)
      stream_line(out + at, from + at);
  }
  RETT_UNROLL
  for (int at = 0; at < RETT_STRETCH; at += RETT_LINE)
    if (at < bytes)
      stream_line(out + at, from + at);
}

/* The bytes that stream_run leaves unreported. */
RETT_ALWAYS_INLINE int64_t run_work(int64_t bytes) {
  return bytes < RETT_LINE ? bytes : (bytes - RETT_LINE) % RETT_STRETCH + RETT_LINE;
}

/* And that stream_piece does. */
RETT_ALWAYS_INLINE int64_t piece_work(int64_t bytes) {
  return run_work(bytes - RETT_LINE) + RETT_LINE;
}

/* Bytes `first` up to `end` of the line at `out`, spliced from two others. An ordinary store must
 * first read its line, and would hold up the streaming stores behind it. */
RETT_ALWAYS_INLINE void defer_scrap(rett_scraps *scraps, char *out, int64_t first, int64_t end,
                                    const char *before, const char *after, int64_t kept) {
  const uint64_t made = scraps->made++;
  rett_scrap *scrap = &scraps->ring[made % RETT_SCRAPS];
  char *line = scraps->lines[made % RETT_SCRAPS];
  if (made >= RETT_SCRAPS)
    copy_part_of_line(scrap->out, line, scrap->first, scrap->end);
  __builtin_prefetch(out);
  *scrap = (rett_scrap){out, (int32_t)first, (int32_t)end};
  RETT_UNROLL
  for (int at = 0; at < RETT_LINE; at += VECTOR_BYTES)
    store_vector(line + at, splice(before, after, kept, at));
}

/* Writes `bytes` of a row. The line before `from + bytes` holds the row's data, even if the piece
 * is shorter. A piece that opens its row and is shorter than a line also closes it. */
RETT_ALWAYS_INLINE void stream_piece(rett_scraps *scraps, char *carried, char *start,
                                     const char *from, int64_t bytes, bool opens, bool closes,
                                     rett_fetch *fetch) {
  const int64_t kept = place_in_line(start);
  const bool fills_line = bytes >= RETT_LINE || kept + bytes >= RETT_LINE;
  const char *last = from + bytes - RETT_LINE;
  char *out = start - kept;
  if (opens && kept) {
    defer_scrap(scraps, out, kept, fills_line ? RETT_LINE : kept + bytes, from, from, kept);
    if (!fills_line)
      return;
  } else if (fills_line) {
    RETT_UNROLL
    for (int at = 0; at < RETT_LINE; at += VECTOR_BYTES)
      stream_vector(out + at, splice(carried, from, kept, at));
  }
  const int64_t whole = bytes & -RETT_LINE;
  stream_run(out + RETT_LINE, from - kept + RETT_LINE, whole - RETT_LINE, fetch);
  if (whole && kept + bytes % RETT_LINE >= RETT_LINE)
    stream_line(out + whole, from - kept + whole);
  const int64_t rest = place_in_line(start + bytes);
  if (!closes)
    copy_line(carried, last);
  else if (rest)
    defer_scrap(scraps, start + bytes - rest, 0, rest, last, last, rest);
}

RETT_ALWAYS_INLINE void stream_rows_of(rett_context *context, const rett_rows *rows, int64_t bytes,
                                       bool ragged, bool opens, bool closes) {
  const int64_t *offsets = context->tables[RETT_ROWS_OUT];
  const int64_t pitch = context->plan->row_bytes;
  const int64_t work = ragged ? piece_work(bytes) : run_work(bytes);
  char *const out = rows->out;
  char *const carried = context->carried;
  const char *from = rows->buffer + rows->first * pitch;
  rett_fetch fetch = context->fetch;
  for (int64_t row = rows->first, end = rows->end; row < end; row++, from += pitch) {
    rett_fetch_ahead(&fetch, work);
    if (ragged)
      stream_piece(context->scraps, carried + row * RETT_LINE, out + offsets[row], from, bytes,
                   opens, closes, &fetch);
    else
      stream_run(out + offsets[row], from, bytes, &fetch);
  }
  context->fetch = fetch;
}

/* Most tiles of a long chain have rows of one stretch, for which the loops unroll. */
static void stream_rows(rett_context *context, const rett_rows *rows) {
  if (!context->plan->ragged)
    stream_rows_of(context, rows, rows->bytes, false, true, true);
  else if (context->opens || context->closes)
    stream_rows_of(context, rows, rows->bytes, true, context->opens, context->closes);
  else if (rows->bytes == RETT_STRETCH)
    stream_rows_of(context, rows, RETT_STRETCH, true, false, false);
  else
    stream_rows_of(context, rows, rows->bytes, true, false, false);
}

static void drain_scraps(const rett_scraps *scraps) {
  for (uint64_t i = 0; i < scraps->made && i < RETT_SCRAPS; i++)
    copy_part_of_line(scraps->ring[i].out, scraps->lines[i], scraps->ring[i].first,
                      scraps->ring[i].end);
  finish_streaming();
}

#endif
