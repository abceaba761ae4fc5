/* A host plan. The tensor is cut into tiles, and tiles are grouped into blocks:
 *
 *   block   the unit of prefetching. Its runs are long, and it is fetched while the block before it
 *           is worked on.
 *   tile    a few KiB. A mover puts it into a buffer in output order, and its rows go from there to
 *           the output. A direct plan has no buffer: its mover writes the output.
 *
 * Every tile has the same shape, because the last one along an axis steps back over its neighbour.
 * So the tables of offsets are made once a run, and no mover knows of edges. */
#ifndef RETT_KERNELS_HOST_PLAN_H
#define RETT_KERNELS_HOST_PLAN_H

#include <stdbool.h>
#include <stdint.h>

enum {
  RETT_LINE = 64,  /* bytes in a cache line, and in the widest vector */
  RETT_PIECE = 16, /* bytes in one lane of a vector */
  RETT_MAX_WINDOWS = 16,
  RETT_MAX_RUNS = 1024, /* in a block, on one side; more are too short to be worth fetching */
  RETT_HOST_MAX_AXES = 64,
  RETT_HOST_MAX_LOOPS = 88
};

/* Each instruction set has twice the vector width of the one before. */
typedef enum { RETT_BASELINE, RETT_AVX2, RETT_AVX512, RETT_ISA_COUNT } rett_isa;

typedef enum {
  RETT_GATHER,     /* element by element */
  RETT_SHUFFLE,    /* each output vector is picked from a few input vectors */
  RETT_WIDE_LOAD,  /* register transposes that load whole vectors and store lanes */
  RETT_WIDE_STORE, /* register transposes that load lanes and store whole vectors */
  RETT_SQUARE,     /* register transposes that load and store whole vectors */
  RETT_HALF_LANE,  /* the same with 8 bytes, for 1- and 2-byte elements on short axes */
  RETT_MOVER_COUNT
} rett_mover;

typedef enum { RETT_DIRECT, RETT_STAGED, RETT_STREAMED, RETT_ROUTE_COUNT } rett_route;

typedef enum {
  RETT_ORIGINS_IN, /* the mover repeats its work at each origin */
  RETT_ORIGINS_TO, /* "to": in the buffer, or in the output if the plan is direct */
  RETT_ALONG_IN,   /* input offsets of the elements of one output run */
  RETT_ACROSS_TO,  /* where the elements of one input run go */
  RETT_ROWS_OUT,   /* output offsets of the buffer's rows */
  RETT_RUNS_IN,    /* the runs of a block, to prefetch; these two are listed afresh for each */
  RETT_RUNS_OUT,
  RETT_TABLE_COUNT
} rett_table;

/* Positions 0, step, 2 * step and so on, the last of which steps back to end at `extent`. */
typedef struct {
  int64_t stride;
  int32_t extent, step;
} rett_loop;

/* A table of `length` offsets: `base` plus a nest of loops, the first of them fastest. */
typedef struct {
  int64_t base;
  int32_t length;
  uint8_t first_loop, loops;
} rett_nest;

/* Byte i of an output vector is byte pick[i] of the input vector at offsets[window[i]]. Offsets
 * rise. */
typedef struct {
  int64_t offsets[RETT_MAX_WINDOWS];
  uint8_t pick[RETT_LINE], window[RETT_LINE];
  int32_t windows, bytes;
} rett_shuffle;

/* What a step back along an axis repeats, and so can be skipped: in a direct plan the start of one
 * of the mover's tables, and otherwise the start of each row or some of the rows. */
typedef enum {
  RETT_ORIGINS,
  RETT_ALONG,
  RETT_ACROSS,
  RETT_IN_ROW,
  RETT_INNER_ROWS,
  RETT_OUTER_ROWS,
  RETT_REPEAT_COUNT
} rett_repeat;

/* An axis with more than one tile. */
typedef struct {
  int64_t extent, in, out;
  uint16_t tile;     /* indices in a tile */
  uint16_t group;    /* tiles in a block */
  uint16_t row_step; /* between the carried lines of neighbouring tiles of a block */
  uint8_t repeats;   /* rett_repeat */
  bool overlaps;     /* the last block may write bytes of the one before it */
} rett_host_axis;

typedef struct {
  int64_t volume, blocks;
  int64_t in_end;        /* one past the last byte of the input */
  int64_t tile_end;      /* and of the first tile's input */
  int64_t along_step;    /* between the destinations of an output run's elements */
  int32_t element_bytes; /* what the mover keeps whole */
  int32_t row_bytes;
  int32_t repeat_unit[RETT_REPEAT_COUNT]; /* entries, bytes or rows for each index stepped back */
  int32_t in_run_bytes, out_run_bytes;    /* 0: no prefetching */
  int32_t tile_bytes, block_tiles, carried_rows;
  bool distant_input, distant_output; /* fetched even in a job that is not cold */
  uint8_t isa, route, mover;
  uint8_t mover_isa; /* narrower than `isa` where that suits short runs */
  rett_nest nests[RETT_TABLE_COUNT];
  rett_loop loops[RETT_HOST_MAX_LOOPS];
  rett_shuffle shuffle;
  uint8_t rank, inner_rank;
  uint8_t inner[RETT_HOST_MAX_AXES];       /* the axes that a block spans, fastest first */
  rett_host_axis axes[RETT_HOST_MAX_AXES]; /* in the order that blocks are walked */
} rett_host_plan;

/* How many steps cover an extent. Safe up to INT64_MAX. */
static inline int64_t rett_steps(int64_t extent, int64_t step) {
  return (extent - 1) / step + 1;
}

static inline int64_t rett_smaller(int64_t a, int64_t b) {
  return a < b ? a : b;
}

/* Register transposes pad elements of 3, 6 and 12 bytes to a power of two. */
static inline int rett_padded(int element_bytes) {
  return element_bytes % 3 ? element_bytes : element_bytes / 3 * 4;
}

#endif
