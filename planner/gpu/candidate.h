/* From a recipe to its plan. */
#ifndef RETT_PLANNER_GPU_CANDIDATE_H
#define RETT_PLANNER_GPU_CANDIDATE_H

#include "planner/gpu/cost.h"

/* The entries of rett_planner. */
size_t rett_gpu_build(const rett_task *task, const rett_recipe *recipe, void *plan);
void rett_gpu_describe(const void *bytes, char *text, size_t capacity);

/* The cost of a listed recipe at a given occupancy, for refitting the weights. */
rett_cost rett_gpu_recipe_cost(const rett_task *task, const rett_recipe *recipe, int resident);

#endif
