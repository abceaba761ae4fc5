/* The calls of run.h, for plans in tiles. */
#ifndef RETT_KERNELS_HOST_RUN_TILES_H
#define RETT_KERNELS_HOST_RUN_TILES_H

#include "kernels/host/walk.h"

size_t rett_tile_scratch_bytes(const rett_tile_plan *plan);

void rett_run_tiles(rett_tile_job job, int64_t first, int64_t end, rett_tile_job next,
                    char *scratch);

#endif
