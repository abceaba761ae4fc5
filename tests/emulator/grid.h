#ifndef RETT_TESTS_EMULATOR_GRID_H
#define RETT_TESTS_EMULATOR_GRID_H

#include "kernels/gpu/launch.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Runs every block of a launch. False if there is no such kernel. */
bool rett_emulate_grid(const rett_gpu_launch *launch, int warp_size);

#ifdef __cplusplus
}
#endif

#endif
