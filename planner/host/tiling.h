/* Cuts a tensor into the tiles and blocks of kernels/host/tile_plan.h. */
#ifndef RETT_PLANNER_HOST_TILING_H
#define RETT_PLANNER_HOST_TILING_H

#include "planner/host/tensor.h"
#include "planner/split.h"

enum { RETT_MAX_TILE_AXES = 16 };

/* Bytes to aim at. */
typedef struct {
  int32_t row, in_row, tile;
} rett_tile_aim;

typedef struct {
  int32_t bytes, element_bytes, row_bytes, in_row_bytes;
  float count;
  bool is_large; /* too large for a buffer, and so only for the direct route */
  int row_axes;  /* the tensor's first so many axes make a row */
  int rank;      /* of the axes, besides the element, on which the tile is longer than 1 */
  uint8_t in_buffer[RETT_MAX_TILE_AXES]; /* those axes, in the buffer's order */
  int32_t extents[RETT_HOST_MAX_AXES];
} rett_tile;

/* A block as one side's memory sees it. */
typedef struct {
  int64_t start, bytes, count;
  float regions; /* of 2 MiB, each with a page table of its own */
  uint64_t axes; /* a bit for each that leads from run to run */
} rett_footprint;

typedef struct {
  int32_t tiles;
  float count; /* of such blocks in the tensor */
  int32_t groups[RETT_HOST_MAX_AXES];
  rett_footprint in, out;
  uint64_t chain;      /* a bit for each axis along which the next tile continues the rows */
  int64_t chain_bytes; /* how long the rows become in that way */
} rett_block;

/* Returns false if the tile is too large for the buffer, unless it was meant to be and is in cache.
 * It never is for rows of two lines and input rows of one. */
bool rett_cut_tile(const rett_tensor *tensor, rett_tile_aim aim, rett_tile *tile);

/* Whether every row, and every part of one that a last tile adds, is whole lines of the output. */
bool rett_rows_are_lines(const rett_tensor *tensor, const rett_tile *tile);

void rett_group_tiles(const rett_tensor *tensor, const rett_tile *tile, rett_route route,
                      rett_block *block);

static inline int32_t rett_block_extent(const rett_tensor *tensor, const rett_tile *tile,
                                        const rett_block *block, int axis) {
  const int64_t extent = (int64_t)tile->extents[axis] * block->groups[axis];
  return (int32_t)(extent < tensor->axes[axis].extent ? extent : tensor->axes[axis].extent);
}

#endif
