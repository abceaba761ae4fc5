#ifndef RETT_PLANNER_HOST_BUILD_H
#define RETT_PLANNER_HOST_BUILD_H

#include "planner/host/moves.h"

/* Writes the choices down as a plan, and returns its size. */
size_t rett_build_tile_plan(const rett_tensor *tensor, const rett_tile *tile,
                            const rett_block *block, const rett_moves *moves, rett_route route,
                            rett_tile_plan *plan);

#endif
