/* Scales a tile's rows on their way out of the buffer. */
#ifndef RETT_KERNELS_HOST_SCALE_H
#define RETT_KERNELS_HOST_SCALE_H

#include "kernels/host/arithmetic.h"
#include "kernels/host/copy.h"
#include "kernels/host/kernels.h"

/* Passes a kernel whether to accumulate, as a constant after its other arguments. */
#define WITH_ACCUMULATE(kernel, context, ...)                                                      \
  ((context)->scaling->accumulate ? kernel(context, __VA_ARGS__, true)                             \
                                  : kernel(context, __VA_ARGS__, false))

RETT_ALWAYS_INLINE vector scale_at(const char *out, const char *in, int64_t at, const factors *by,
                                   rett_type type, bool accumulate) {
  return scale_vector(load_vector(in + at), accumulate ? load_vector(out + at) : (vector){0}, by,
                      type, accumulate);
}

RETT_ALWAYS_INLINE vector scale_start_at(const char *out, const char *in, int64_t at, int width,
                                         const factors *by, rett_type type, bool accumulate) {
  return scale_vector(load_start(in + at, width),
                      accumulate ? load_start(out + at, width) : (vector){0}, by, type, accumulate);
}

/* As scale_row, in narrower steps. A masked vector would wait for the store to the row before. */
RETT_ALWAYS_INLINE void scale_short_row(char *out, const char *in, int64_t bytes, const factors *by,
                                        rett_type type, bool accumulate) {
  const int width = (int)rett_smaller(RETT_PIECE, 1 << (31 - __builtin_clz((unsigned)bytes)));
  const int64_t last_start = bytes - width;
  const vector last = scale_start_at(out, in, last_start, width, by, type, accumulate);
  for (int64_t at = 0; at < last_start; at += width)
    store_start(out + at, scale_start_at(out, in, at, width, by, type, accumulate), width);
  store_start(out + last_start, last, width);
}

/* `out` is `in`, or apart from it. The last vector overlaps the one before, so it is worked out
 * while its old values are there. */
RETT_ALWAYS_INLINE void scale_row(char *out, const char *in, int64_t bytes, const factors *by,
                                  rett_type type, bool accumulate, rett_fetch *fetch) {
  const int64_t last_start = bytes - VECTOR_BYTES;
  if (last_start < 0) {
    rett_fetch_ahead(fetch, bytes);
    scale_short_row(out, in, bytes, by, type, accumulate);
    return;
  }
  const vector last = scale_at(out, in, last_start, by, type, accumulate);
  for (int64_t at = 0; at < bytes;) {
    const int64_t end = rett_smaller(at + 2 * RETT_STRETCH, bytes);
    rett_fetch_ahead(fetch, end - at);
    for (const int64_t stop = rett_smaller(end, last_start); at < stop; at += VECTOR_BYTES)
      store_vector(out + at, scale_at(out, in, at, by, type, accumulate));
    at = end;
  }
  store_vector(out + last_start, last);
}

RETT_ALWAYS_INLINE void scale_rows_of(rett_context *context, const rett_rows *rows, rett_type type,
                                      bool accumulate) {
  const factors by = make_factors(context->scaling, type);
  const int64_t *offsets = context->tables[RETT_ROWS_OUT];
  const int64_t pitch = context->plan->row_bytes;
  const int64_t bytes = rows->bytes;
  char *const out = rows->out;
  const char *from = rows->buffer + rows->first * pitch;
  rett_fetch fetch = context->fetch;
  for (int64_t row = rows->first, end = rows->end; row < end; row++, from += pitch)
    scale_row(out + offsets[row], from, bytes, &by, type, accumulate, &fetch);
  context->fetch = fetch;
}

static void scale_rows(rett_context *context, const rett_rows *rows) {
  switch (context->scaling->type) { ALL_CASES(WITH_ACCUMULATE, scale_rows_of, context, rows); }
}

RETT_ALWAYS_INLINE void scale_buffer_of(const rett_context *context, char *buffer, rett_type type) {
  const factors by = make_factors(context->scaling, type);
  scale_row(buffer, buffer, context->plan->tile_bytes, &by, type, false, &(rett_fetch){0});
}

static void scale_buffer(rett_context *context, char *buffer) {
  switch (context->scaling->type) { ALL_CASES(scale_buffer_of, context, buffer); }
}

#endif
