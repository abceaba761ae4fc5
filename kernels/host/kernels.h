/* The kernels of one instruction set. */
#ifndef RETT_KERNELS_HOST_KERNELS_H
#define RETT_KERNELS_HOST_KERNELS_H

#include "kernels/host/fetch.h"
#include "kernels/host/plan.h"
#include "kernels/operands.h"

/* The unfinished last line of an output row, kept until the next tile completes it. */
typedef struct {
  char (*lines)[RETT_LINE];
  char **ends; /* where the row stopped; NULL if nothing is kept */
} rett_carry;

/* What the kernels of one run share. */
typedef struct {
  const rett_host_plan *plan;
  const int64_t *tables[RETT_RUNS_IN];
  const rett_scaling *scaling;
  const char *in_end;
  int64_t done[RETT_ACROSS + 1]; /* entries of the mover's tables that this tile can skip */
  rett_carry carry;
  rett_fetch fetch;
} rett_context;

/* Rows `first` up to `end` of a tile, `bytes` of each. A line before and after the buffer can be
 * read and written. */
typedef struct {
  char *buffer, *out;
  int64_t first, end, bytes;
  int64_t carried; /* the place of row 0 in the carry */
} rett_rows;

/* Whether a vector can be loaded from any element of the tile at `in`. */
static inline bool rett_can_overread(const rett_context *context, const char *in) {
  return context->in_end - in - context->plan->tile_end >= RETT_LINE;
}

typedef void rett_row_kernel(rett_context *context, const rett_rows *rows);

typedef struct {
  void (*move[RETT_MOVER_COUNT])(rett_context *context, const char *in, char *to);
  rett_row_kernel *store, *scale, *stream;
  /* Scales in place, for `stream` to follow. */
  void (*scale_buffer)(rett_context *context, char *buffer);
  /* Writes what `stream` still carries, and waits for its stores. */
  void (*drain)(rett_context *context);
} rett_kernels;

extern const rett_kernels rett_baseline_kernels, rett_avx2_kernels, rett_avx512_kernels;

#endif
