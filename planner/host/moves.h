/* How each mover would go through a tile. */
#ifndef RETT_PLANNER_HOST_MOVES_H
#define RETT_PLANNER_HOST_MOVES_H

#include "planner/host/tiling.h"

typedef rett_repeat rett_role; /* of an axis: RETT_ORIGINS, RETT_ALONG or RETT_ACROSS */

typedef struct {
  int64_t in, to;
  int32_t extent;
  int32_t step; /* indices done at one origin */
  rett_role role;
} rett_move_axis;

typedef struct {
  rett_mover mover;
  rett_isa isa;
  bool direct;
  int32_t origins, along, across;
  int rank;
  rett_move_axis axes[RETT_MAX_TILE_AXES]; /* in the buffer's order */
  uint8_t across_order[RETT_MAX_TILE_AXES];
  int across_rank;
  rett_shuffle shuffle;
} rett_moves;

/* Returns false if the mover cannot take the tile. The gather takes any. */
bool rett_plan_moves(const rett_tensor *tensor, const rett_tile *tile, bool direct,
                     rett_mover mover, rett_moves *moves);

/* The axis along which a direct mover can skip the start of a table: its slowest, unless that is
 * reversed. -1 if there is none. */
int rett_skipping_axis(const rett_moves *moves, rett_role role);

/* The width of a mover's vectors. */
static inline int rett_mover_bytes(rett_mover mover, rett_isa isa) {
  if (mover == RETT_HALF_LANE)
    return RETT_PIECE / 2;
  return mover == RETT_SHUFFLE && isa < RETT_AVX512 ? RETT_PIECE : RETT_PIECE << isa;
}

#endif
