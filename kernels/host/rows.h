/* Moves a tile's rows from the buffer to the output. */
#ifndef RETT_KERNELS_HOST_ROWS_H
#define RETT_KERNELS_HOST_ROWS_H

#include "kernels/host/copy.h"
#include "kernels/host/kernels.h"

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

#endif
