/* The kernels of one instruction set. */
#ifndef RETT_KERNELS_HOST_KERNELS_H
#define RETT_KERNELS_HOST_KERNELS_H

#include "kernels/host/fetch.h"
#include "kernels/host/tile_plan.h"
#include "kernels/operands.h"

enum { RETT_SCRAPS = 64 };

/* The end of a streamed row, in a line that it shares with other data. */
typedef struct {
  char *out;          /* the line */
  int32_t first, end; /* the row's bytes of it */
} rett_scrap;

/* The latest scraps, which wait here for their lines to be fetched. */
typedef struct {
  char lines[RETT_SCRAPS][RETT_LINE];
  rett_scrap ring[RETT_SCRAPS];
  uint64_t made;
} rett_scraps;

/* A band of strips. */
typedef struct {
  const char *in;
  char *out;
  const int64_t *along;  /* the input offsets of the rows; a short strip repeats earlier ones */
  const int64_t *across; /* the output offsets of the columns */
  char *carried;         /* a line for each column: its last bytes so far */
  int64_t columns, element_bytes;
  int64_t bytes;      /* that each column gains */
  bool opens, closes; /* nothing is carried in, or nothing out; then it has one strip */
  const rett_scaling *scaling;
  rett_scraps *scraps;
  rett_fetch fetch;
} rett_band;

/* What the kernels of one run of tiles share. */
typedef struct {
  const rett_tile_plan *plan;
  const int64_t *tables[RETT_RUNS_IN];
  const rett_scaling *scaling;
  const char *in_end;
  int64_t done[RETT_REPEAT_COUNT]; /* the entries, bytes and rows that this tile can skip */
  char *halfway;                   /* between the passes of the two-pass mover */
  char *carried;                   /* a line for each of this tile's rows, as in rett_band */
  bool opens, closes;
  rett_scraps *scraps;
  rett_fetch fetch;
} rett_context;

/* Rows `first` up to `end` of a tile, `bytes` of each. A line before and after the buffer can be
 * read and written. */
typedef struct {
  char *buffer, *out;
  int64_t first, end, bytes;
} rett_rows;

/* Whether a vector can be loaded from any element of the tile at `in`. */
static inline bool rett_can_overread(const rett_context *context, const char *in) {
  return context->in_end - in - context->plan->tile_end >= RETT_LINE;
}

typedef void rett_move_kernel(rett_context *context, const char *in, char *to);
typedef void rett_band_kernel(rett_band *band);
typedef void rett_row_kernel(rett_context *context, const rett_rows *rows);

typedef struct {
  rett_move_kernel *move[RETT_MOVER_COUNT];
  rett_move_kernel *move_and_scale[RETT_MOVER_COUNT]; /* only some movers can */
  rett_band_kernel *band[RETT_MOVER_COUNT];           /* not for the baseline */
  rett_band_kernel *scale_band;
  rett_row_kernel *store, *scale, *stream;
  /* Scales in place, for `stream` to follow. */
  void (*scale_buffer)(rett_context *context, char *buffer);
  /* Writes the last scraps, and waits for the streaming stores. */
  void (*drain)(const rett_scraps *scraps);
} rett_kernels;

extern const rett_kernels rett_baseline_kernels, rett_avx2_kernels, rett_avx512_kernels;
extern const rett_kernels *const rett_kernel_sets[RETT_ISA_COUNT];

#endif
