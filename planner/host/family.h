/* What the planner asks of each family of plans. */
#ifndef RETT_PLANNER_HOST_FAMILY_H
#define RETT_PLANNER_HOST_FAMILY_H

#include "planner/host/cost.h"
#include "planner/ranking.h"

/* A recipe's first setting is its family. The others are the family's own. */
enum { RETT_IN_TILES, RETT_IN_STRIPS };

static inline void rett_offer(rett_ranking *list, rett_recipe recipe, float nanoseconds) {
  rett_rank(list, (rett_candidate){recipe, nanoseconds * 1e-9F, 1});
}

typedef struct {
  void (*offer)(const rett_tensor *tensor, rett_ranking *list);
  /* Returns the bytes in use of the family's part of the plan. */
  size_t (*build)(const rett_tensor *tensor, const int32_t *settings, rett_host_plan *plan);
  void (*describe)(const rett_host_plan *plan, char *text, size_t capacity);
  /* Adds up the events that `offer` weighed. */
  void (*count)(const rett_tensor *tensor, const int32_t *settings,
                float counts[RETT_EVENTS][RETT_LEVELS]);
} rett_family;

extern const rett_family rett_tile_family, rett_strip_family;

const char *rett_mover_name(rett_mover mover);

/* For refitting the weights. */
void rett_count_recipe(const rett_task *task, const rett_recipe *recipe,
                       float counts[RETT_EVENTS][RETT_LEVELS]);

#endif
