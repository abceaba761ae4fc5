/* Predicts the time of a host plan on one core, by counting what it does. */
#ifndef RETT_PLANNER_HOST_COST_H
#define RETT_PLANNER_HOST_COST_H

#include "planner/host/moves.h"

/* The two parts add up to the plan's time. */
float rett_mover_seconds(const rett_tensor *tensor, const rett_tile *tile, const rett_moves *moves);
float rett_memory_seconds(const rett_tensor *tensor, const rett_tile *tile, const rett_block *block,
                          rett_route route);

#endif
