/* A plan for any tensor. It is cut into tiles, and tiles are grouped into blocks:
 *
 *   block   the unit of prefetching. Its runs are long, and it is fetched while the block before it
 *           is worked on.
 *   tile    a few KiB. A mover puts it into a buffer in output order, and its rows go from there to
 *           the output. A direct plan has no buffer: its mover writes the output.
 *
 * Every tile has the same shape, because the last one along an axis steps back over its neighbour.
 * So the tables of offsets are made once a run, and no mover knows of edges. */
#ifndef RETT_KERNELS_HOST_TILE_PLAN_H
#define RETT_KERNELS_HOST_TILE_PLAN_H

#include "kernels/host/basics.h"

enum {
  RETT_MAX_WINDOWS = 16,
  RETT_HOST_MAX_LOOPS = 88,
  RETT_TALLEST_LOOP = 64 /* input rows, whose lines and pages must stay near until the next loop */
};

typedef enum { RETT_DIRECT, RETT_STAGED, RETT_STREAMED, RETT_ROUTE_COUNT } rett_route;

typedef enum {
  RETT_ORIGINS_IN, /* the mover repeats its work at each origin */
  RETT_ORIGINS_TO, /* "to": in the buffer, or in the output if the plan is direct */
  RETT_ALONG_IN,   /* input offsets of the elements of one output run */
  RETT_ACROSS_TO,  /* where the elements of one input run go */
  RETT_ROWS_OUT,   /* output offsets of the buffer's rows */
  RETT_RUNS_IN,    /* the stretches of a block; these two are listed afresh for each */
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
  bool chained : 1;  /* the next tile along it continues the rows */
  bool overlaps : 1; /* the last block may write bytes of the one before it */
} rett_host_axis;

typedef struct {
  int64_t blocks;
  int64_t in_end;        /* one past the last byte of the input */
  int64_t tile_end;      /* and of the first tile's input */
  int64_t along_step;    /* between the destinations of an output run's elements */
  int32_t element_bytes; /* what the mover keeps whole */
  int32_t row_bytes;
  int32_t repeat_unit[RETT_REPEAT_COUNT]; /* entries, bytes or rows for each index stepped back */
  int32_t tile_bytes, block_tiles;
  int32_t carried_rows;
  bool ragged;                        /* streamed rows may start or end inside a line */
  int32_t halfway_bytes;              /* between the passes of the two-pass mover */
  bool distant_input, distant_output; /* fetched even in a job that is not cold */
  uint8_t isa, fetching, route, mover;
  uint8_t mover_isa; /* narrower than `isa` where that suits short runs */
  rett_nest nests[RETT_TABLE_COUNT];
  rett_loop loops[RETT_HOST_MAX_LOOPS];
  rett_shuffle shuffle;
  uint8_t rank, inner_rank;
  uint8_t inner[RETT_HOST_MAX_AXES];       /* the axes that a block spans, fastest first */
  rett_host_axis axes[RETT_HOST_MAX_AXES]; /* in the order that blocks are walked */
} rett_tile_plan;

/* Whether a mover's inner loop follows the input. */
static inline bool rett_goes_across(rett_mover mover) {
  return mover == RETT_WIDE_STORE || mover == RETT_HALF_LANE;
}

/* Vectors from one row to the next between the two-pass mover's passes. Odd, to use every set. */
static inline int64_t rett_halfway_pitch(int64_t along, int vector_elements, int lanes) {
  return rett_steps(along, vector_elements) * lanes + 1;
}

#endif
