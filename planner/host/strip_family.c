/* The candidates in strips: each way to flatten the runs, with each mover, band and panel. */
#include "planner/host/family.h"
#include "planner/host/strips.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { COLUMNS = 1, MOVER, BAND_LINES, PANEL_COLUMNS }; /* a recipe's settings */

/* A panel's pages and carried lines must stay in the second TLB and cache. */
enum { WIDEST_PANEL = 1280, NARROWEST_PANEL = 320, MOST_COLUMNS = 1024 };

static void offer_panels(const rett_tensor *tensor, rett_recipe recipe, rett_strip_plan *plan,
                         rett_ranking *list) {
  int32_t *const settings = recipe.settings;
  int offered = 0;
  for (int widest = WIDEST_PANEL; widest >= NARROWEST_PANEL; widest /= 2) {
    if (!rett_cut_strips(tensor, settings[MOVER], settings[BAND_LINES], widest, plan) ||
        plan->panel_columns == offered)
      continue;
    offered = plan->panel_columns;
    settings[PANEL_COLUMNS] = widest;
    rett_tally tally = rett_start_tally(tensor, RETT_STREAMED);
    rett_count_strips(&tally, plan);
    rett_offer(list, recipe, tally.nanoseconds);
  }
}

static void offer(const rett_tensor *tensor, rett_ranking *list) {
  if (!rett_can_stream(tensor) || tensor->cpu->isa == RETT_BASELINE)
    return;
  rett_strip_plan plan;
  int64_t offered = 0;
  for (int columns = MOST_COLUMNS; columns > 1; columns /= 4) {
    if (!rett_find_matrix(tensor, columns, &plan) || plan.columns == offered)
      continue;
    offered = plan.columns;
    for (rett_mover mover = 0; mover < RETT_MOVER_COUNT; mover++)
      for (int lines = 1; lines <= RETT_MAX_STRIPS; lines *= 2)
        if (lines == 1 || lines * RETT_LINE > plan.element_bytes)
          offer_panels(tensor, (rett_recipe){{RETT_IN_STRIPS, columns, mover, lines}}, &plan, list);
  }
}

static size_t build(const rett_tensor *tensor, const int32_t *settings, rett_host_plan *whole) {
  rett_strip_plan *plan = memset(&whole->strips, 0, offsetof(rett_strip_plan, digits));
  rett_find_matrix(tensor, settings[COLUMNS], plan);
  rett_cut_strips(tensor, settings[MOVER], settings[BAND_LINES], settings[PANEL_COLUMNS], plan);
  return offsetof(rett_strip_plan, digits) + plan->rank * sizeof plan->digits[0];
}

static void describe(const rett_host_plan *whole, char *text, size_t capacity) {
  const rett_strip_plan *plan = &whole->strips;
  (void)snprintf(text, capacity,
                 "%s strips element=%d matrix=%" PRId64 "x%" PRId64 " band=%d block=%dx%d",
                 rett_mover_name(plan->mover), plan->element_bytes, plan->rows, plan->columns,
                 plan->band_rows, plan->block_rows, plan->panel_columns);
}

static void count_events(const rett_tensor *tensor, const int32_t *settings,
                         float counts[RETT_EVENTS][RETT_LEVELS]) {
  rett_host_plan plan;
  build(tensor, settings, &plan);
  rett_tally tally = rett_start_tally(tensor, RETT_STREAMED);
  tally.counts = counts;
  rett_count_strips(&tally, &plan.strips);
}

const rett_family rett_strip_family = {offer, build, describe, count_events};
