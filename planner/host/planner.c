#include "planner/host/planner.h"

#include <stdio.h>
#include <string.h>

static int rank(const rett_task *task, rett_candidate *ranked, int capacity) {
  (void)capacity;
  const float seconds = (float)rett_shape_volume(task->shape) * 1e-9F;
  ranked[0] = (rett_candidate){.seconds = seconds, .occupancy = 1};
  return 1;
}

static size_t build(const rett_task *task, const rett_recipe *recipe, void *plan) {
  (void)recipe;
  memcpy(plan, task->shape, rett_shape_size(task->shape));
  return rett_shape_size(task->shape);
}

static void describe(const void *plan, char *text, size_t capacity) {
  (void)snprintf(text, capacity, "rows rank=%d", (int)((const rett_shape *)plan)->rank);
}

const rett_planner rett_host_planner = {rank, build, describe};
