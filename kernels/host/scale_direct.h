/* Movers that scale into the output as they go. Accumulating twice would be wrong, so plans use
 * them only where they can skip all that a last tile repeats. */
#ifndef RETT_KERNELS_HOST_SCALE_DIRECT_H
#define RETT_KERNELS_HOST_SCALE_DIRECT_H

#include "kernels/host/patch.h"
#include "kernels/host/scale.h"

/* Leaves the first `done_rows` rows as they are, and the first `done_bytes` of the others. */
RETT_ALWAYS_INLINE void scale_patch(const vector *rows, int count, char *to, const int64_t *across,
                                    int64_t done_rows, int64_t done_bytes, const factors *by,
                                    rett_type type, bool accumulate) {
  RETT_UNROLL
  for (int i = 0; i < count; i++) {
    if (accumulate && i < done_rows)
      continue;
    const vector old = accumulate ? load_vector(to + across[i]) : (vector){0};
    const vector result = scale_vector(rows[i], old, by, type, accumulate);
    store_vector(to + across[i],
                 accumulate && done_bytes ? keep_start(old, result, done_bytes) : result);
  }
}

RETT_ALWAYS_INLINE void scale_squares_of(rett_context *context, const char *in, char *to,
                                         rett_type type, bool accumulate) {
  const int size = rett_type_bytes(type);
  const int side = VECTOR_BYTES / size;
  const factors by = make_factors(context->scaling, type);
  const rett_nest *nests = context->plan->nests;
  const int64_t *along = context->tables[RETT_ALONG_IN];
  const int64_t along_first = context->done[RETT_ALONG];
  const int64_t along_end = nests[RETT_ALONG_IN].length;
  const int64_t across_end = nests[RETT_ACROSS_TO].length;
  rett_fetch fetch = context->fetch;
  for (int64_t origin = context->done[RETT_ORIGINS]; origin < nests[RETT_ORIGINS_IN].length;
       origin++)
    for (int64_t top = along_first; top < along_end; top += RETT_TALLEST_LOOP)
      for (int64_t column = context->done[RETT_ACROSS]; column < across_end; column += side) {
        const int64_t i = rett_smaller(column, across_end - side);
        const int64_t *across = context->tables[RETT_ACROSS_TO] + i;
        const char *source = in + context->tables[RETT_ORIGINS_IN][origin] + i * size;
        char *target = to + context->tables[RETT_ORIGINS_TO][origin];
        for (int64_t row = top; row < rett_smaller(top + RETT_TALLEST_LOOP, along_end);
             row += side) {
          const int64_t j = rett_smaller(row, along_end - side);
          vector turned[RETT_PIECE];
          rett_fetch_ahead(&fetch, side * VECTOR_BYTES);
          turn_patch(source, along + j, turned, size, RETT_SQUARE);
          if (i == column && j == row)
            scale_patch(turned, side, target + j * size, across, 0, 0, &by, type, accumulate);
          else
            scale_patch(turned, side, target + j * size, across, column - i, (row - j) * size, &by,
                        type, accumulate);
        }
      }
  context->fetch = fetch;
}

/* For elements that are single numbers of 4 bytes or more. */
static void scale_squares(rett_context *context, const char *in, char *to) {
  switch (context->scaling->type) {
    WIDE_CASES(WITH_ACCUMULATE, scale_squares_of, context, in, to);
  }
}

/* Elements that are single numbers, as where an output has gaps. */
RETT_ALWAYS_INLINE void scale_numbers(char *out, int64_t step, const char *in, const int64_t *along,
                                      int64_t count, const factors *by, rett_type type,
                                      bool accumulate) {
  const int size = rett_type_bytes(type);
  for (int64_t i = 0; i < count; i++, out += step)
    store_start(out, scale_start_at(out, in + along[i], 0, size, by, type, accumulate), size);
}

RETT_ALWAYS_INLINE void scale_elements_of(rett_context *context, const char *in, char *to,
                                          rett_type type, bool accumulate) {
  const factors by = make_factors(context->scaling, type);
  const rett_tile_plan *plan = context->plan;
  const int64_t *along = context->tables[RETT_ALONG_IN];
  const int64_t first = context->done[RETT_ALONG];
  const int64_t length = plan->nests[RETT_ALONG_IN].length;
  const int64_t skipped = context->done[RETT_IN_ROW];
  const int64_t bytes = plan->element_bytes - skipped;
  const int64_t step = plan->along_step;
  rett_fetch fetch = context->fetch;
  for (int64_t origin = context->done[RETT_ORIGINS]; origin < plan->nests[RETT_ORIGINS_IN].length;
       origin++) {
    const char *source = in + context->tables[RETT_ORIGINS_IN][origin] + skipped;
    char *target = to + context->tables[RETT_ORIGINS_TO][origin] + skipped;
    if (bytes == rett_type_bytes(type)) {
      rett_fetch_ahead(&fetch, length * bytes);
      scale_numbers(target + first * step, step, source, along + first, length - first, &by, type,
                    accumulate);
      continue;
    }
    for (int64_t i = first; i < length; i++)
      scale_row(target + i * step, source + along[i], bytes, &by, type, accumulate, &fetch);
  }
  context->fetch = fetch;
}

static void scale_elements(rett_context *context, const char *in, char *to) {
  switch (context->scaling->type) {
    ALL_CASES(WITH_ACCUMULATE, scale_elements_of, context, in, to);
  }
}

#endif
