#include "planner/host/planner.h"
#include "planner/host/family.h"

#include <string.h>

_Static_assert(sizeof(rett_host_plan) <= RETT_MAX_PLAN_BYTES, "a host plan must fit");

static const rett_family *const families[] = {
    [RETT_IN_TILES] = &rett_tile_family, [RETT_IN_STRIPS] = &rett_strip_family};

static int rank(const rett_task *task, rett_candidate *ranked, int capacity) {
  rett_ranking list = {ranked, 0, capacity};
  rett_tensor tensor;
  rett_open_tensor(task, &tensor);
  rett_tile_family.offer(&tensor, &list);
  rett_strip_family.offer(&tensor, &list);
  return list.count;
}

static size_t build(const rett_task *task, const rett_recipe *recipe, void *bytes) {
  const size_t header = offsetof(rett_host_plan, tiles);
  rett_host_plan *plan = memset(bytes, 0, header);
  rett_tensor tensor;
  rett_open_tensor(task, &tensor);
  plan->volume = tensor.volume;
  plan->in_strips = recipe->settings[0] == RETT_IN_STRIPS;
  return header + families[recipe->settings[0]]->build(&tensor, recipe->settings, plan);
}

static void describe(const void *bytes, char *text, size_t capacity) {
  const rett_host_plan *plan = bytes;
  families[plan->in_strips ? RETT_IN_STRIPS : RETT_IN_TILES]->describe(plan, text, capacity);
}

const rett_planner rett_host_planner = {rank, build, describe};

const char *rett_mover_name(rett_mover mover) {
  static const char *const names[RETT_MOVER_COUNT] = {
      "gather", "shuffle", "wide-load", "wide-store", "square", "two-pass", "half-lane"};
  return names[mover];
}

void rett_count_recipe(const rett_task *task, const rett_recipe *recipe,
                       float counts[RETT_EVENTS][RETT_LEVELS]) {
  rett_tensor tensor;
  rett_open_tensor(task, &tensor);
  families[recipe->settings[0]]->count(&tensor, recipe->settings, counts);
}
