/* Predicts the time of a host plan on one core. */
#ifndef RETT_PLANNER_HOST_COST_H
#define RETT_PLANNER_HOST_COST_H

#include "planner/host/moves.h"

bool rett_worth_fetching(const rett_tensor *tensor, const rett_runs *runs);

float rett_host_seconds(const rett_tensor *tensor, const rett_tile *tile, const rett_block *block,
                        const rett_moves *moves, rett_route route);

#endif
