/* Turns a plan into offsets: of a tile's parts, of a block's tiles and of its runs. A block is
 * named by the index of its first element on each of the plan's axes. */
#ifndef RETT_KERNELS_HOST_WALK_H
#define RETT_KERNELS_HOST_WALK_H

#include "kernels/host/fetch.h"
#include "kernels/host/tile_plan.h"
#include "kernels/operands.h"

enum { RETT_FETCH_ROOM = 4 * RETT_MAX_STRETCHES }; /* both sides, listed and then reordered */

typedef struct {
  const rett_tile_plan *plan;
  const rett_operands *operands;
  bool cold; /* part of a batch that is too large to be in cache */
} rett_tile_job;

/* Where a tile is, and how much of it repeats the tiles before it. */
typedef struct {
  int64_t in, out;
  int32_t repeated[RETT_REPEAT_COUNT];
  int32_t carried; /* the place of its first row in the carry */
  bool continued;  /* by a later tile of the chain */
} rett_tile_place;

void rett_fill_table(const rett_tile_plan *plan, const rett_nest *nest, int64_t origin,
                     int64_t *table);

/* Returns how many of the blocks just before this one must stay on its thread. */
int rett_find_block(const rett_tile_plan *plan, int64_t number, int64_t *block);

/* Returns how many there are. */
int rett_list_tiles(const rett_tile_plan *plan, const int64_t *block, rett_tile_place *tiles);

/* Paces the fetching of a job's block, or with NULL its first, to end with `work` bytes of work. */
rett_fetch rett_aim_fetch(const rett_tile_job *job, const int64_t *block, int64_t work,
                          int64_t stretches[RETT_FETCH_ROOM]);

#endif
