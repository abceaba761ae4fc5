/* What the planner hands to each kernel: plain data, passed by value. */
#ifndef RETT_KERNELS_GPU_ARGUMENTS_H
#define RETT_KERNELS_GPU_ARGUMENTS_H

#include "kernels/gpu/launch.h"

enum {
  RETT_VECTOR = 16,     /* bytes in the widest load or store */
  RETT_UNIT_SIZES = 5,  /* a kernel moves units of 1, 2, 4, 8 or 16 bytes */
  RETT_THREAD_ROWS = 4, /* rows of a box that a thread loads at once */
  RETT_TRIVIAL_DIGITS = 12,
  RETT_SECTOR = 32, /* bytes; writing less than a whole one is slow */
  RETT_BATCH_JOBS = 24,
  RETT_BATCH_DIGITS = 68,
  RETT_BOX_DIGITS = 44,
  RETT_NO_SWIZZLE = 24,
  RETT_STAGE_MARGIN = 128 /* shared bytes before the first line; a window may start in them */
};

/* How a box kernel reads 16 bytes of a row. */
typedef enum {
  RETT_LOAD_VECTOR, /* they are aligned */
  RETT_LOAD_COVER,  /* as the two aligned vectors that cover them */
  RETT_LOAD_UNITS   /* packed only: unit by unit, from a view that skips or reverses them */
} rett_load;

typedef enum {
  RETT_KIND_TRIVIAL,
  RETT_KIND_BATCH,
  RETT_KIND_TILED, /* plus a rett_load, as is the next */
  RETT_KIND_PACKED = RETT_KIND_TILED + RETT_LOAD_UNITS,
  RETT_KINDS = RETT_KIND_PACKED + RETT_LOAD_UNITS + 1
} rett_kind;

static inline int rett_kernel_number(int kind, int unit, bool arithmetic) {
  return (kind * RETT_UNIT_SIZES + __builtin_ctz((unsigned)unit)) * 2 + arithmetic;
}

/* Units that each thread of a trivial kernel moves. */
#define RETT_TRIVIAL_UNITS(unit) ((unit) == RETT_VECTOR ? 2 : 4)

/* The address bits that a swizzle changes. It moves whole vectors; for narrow units, which need
 * every bank, it moves the words inside them too. */
#define RETT_SWIZZLE_BITS(unit) ((unit) < 4 ? 0x7cU : 0x70U)

/* Divides numbers below 2^31 by a multiplication and a shift. */
typedef struct {
  uint32_t magic, shift;
} rett_divisor;

/* One place of a mixed-radix index, and the bytes that a step in it moves. The last digit of a list
 * takes whatever is left of the index, whatever its extent. */
typedef struct {
  int64_t in, out;
  uint64_t extent;
  rett_divisor divisor;
} rett_digit;

typedef struct {
  uint8_t first, count; /* at least one */
} rett_digit_list;

typedef struct {
  uint64_t units;
  rett_digit_list digits;
  bool wide;   /* an index or an offset needs more than 31 bits */
  bool ragged; /* the first digit runs along rows of a view, whose ends lie inside sectors */
  bool halves; /* a unit is one complex number, aligned only as its parts are */
} rett_trivial_job;

/* Every kernel's arguments start with `skipped_blocks`: those of the grid that earlier launches
 * ran. */
typedef struct {
  uint32_t skipped_blocks;
  rett_trivial_job job;
  rett_digit digits[RETT_TRIVIAL_DIGITS];
} rett_trivial_arguments;

/* With the first parameter, this fits the 4 KiB that every runtime allows. */
typedef struct {
  uint32_t skipped_blocks;
  uint32_t count;
  uint32_t first_block[RETT_BATCH_JOBS];
  rett_trivial_job jobs[RETT_BATCH_JOBS];
  rett_operands operands[RETT_BATCH_JOBS];
  rett_digit digits[RETT_BATCH_DIGITS];
} rett_batch_arguments;

/* A box is read as rows, each a piece of an input run, and written as lines, each a piece of an
 * output run. Shared memory holds it line by line. */
typedef struct {
  uint32_t skipped_blocks;
  int64_t all_columns, all_rows, all_lines, all_line_bytes; /* over all boxes along each */
  int64_t step;                                             /* input bytes from column to column */
  int64_t in_origin, out_origin;                            /* of the first box */
  int64_t span_begin, span_end;                             /* of the input */

  uint32_t columns, rows, lines, line_bytes; /* from one box to the next */
  uint32_t halo_rows, halo_bytes;            /* loaded ahead of those, for the windows */
  uint32_t window; /* lines move back to start on multiples of this; zero: they stay */

  /* Packed only. When a whole output run leaves room, a box stacks layers along a further axis,
   * which is then the last digit of a row. `rows` and `lines` count those of all its layers. */
  uint32_t layers, layer_lines;
  rett_divisor by_layer_lines;
  int64_t all_layers, layer_out;

  uint32_t lanes, groups; /* threads along a row, and such groups in the block */
  uint32_t slots;         /* output vectors that a line can touch */
  rett_divisor by_lanes, by_slots;

  uint32_t pitch; /* shared bytes from line to line */
  uint32_t
      swizzle_shift; /* packed only: the swizzle XORs address bits with those this much higher */
  bool reads_ahead;  /* the neighbours of a row are read soon after it */
  bool has_gaps;     /* the output is a view that skips bytes */
  bool realign;      /* output vectors are not aligned in shared memory */

  uint32_t row_entries;                         /* whole passes of the block */
  uint32_t row_table, line_table, column_table; /* shared offsets, as is the next */
  uint32_t old_values;                          /* when accumulating: a vector for each slot */

  uint8_t column_digit, row_digit; /* the places of the walk that count boxes along each */
  rett_digit_list walk;            /* block number to both tensors */
  rett_digit_list row_source;   /* row to the input; `out` counts the columns cut off before it */
  rett_digit_list line_target;  /* line to the output */
  rett_digit_list row_stage;    /* packed only: row of the box to shared memory, in `out` */
  rett_digit_list column_stage; /* likewise for a column */
  rett_digit digits[RETT_BOX_DIGITS];
} rett_box_arguments;

enum { RETT_TABLE_ENTRY = 16 }; /* bytes for a row or a line; a column takes a uint16_t */

#endif
