#include "planner/gpu/candidate.h"

#include <stdio.h>

static bool is_trivial(const rett_recipe *recipe) {
  return recipe->settings[RETT_RECIPE_BOX_BYTES] == 0;
}

/* Returns the bank conflicts. */
static float make_box(const rett_task *task, const rett_recipe *recipe, rett_runs *runs,
                      rett_box *box) {
  rett_box_runs(task, runs);
  rett_box_split(runs, recipe, box);
  (void)rett_box_size(task, recipe, box);
  box->columns_first = recipe->settings[RETT_RECIPE_COLUMNS_FIRST];
  box->reads_ahead = recipe->settings[RETT_RECIPE_READS_AHEAD];
  return rett_box_avoid_conflicts(box);
}

size_t rett_gpu_build(const rett_task *task, const rett_recipe *recipe, void *plan) {
  if (is_trivial(recipe)) {
    const rett_trivial_layout layout = rett_lay_out_trivial(task);
    return rett_build_trivial(task, &layout, plan);
  }
  rett_runs runs;
  rett_box box;
  (void)make_box(task, recipe, &runs, &box);
  return rett_build_box(task, &box, plan);
}

rett_cost rett_gpu_recipe_cost(const rett_task *task, const rett_recipe *recipe, int resident) {
  rett_cost cost;
  if (is_trivial(recipe)) {
    const rett_trivial_layout layout = rett_lay_out_trivial(task);
    rett_trivial_traffic(task, &layout, &cost);
    rett_trivial_work(task, &layout, resident, &cost);
  } else {
    rett_runs runs;
    rett_box box;
    const float conflicts = make_box(task, recipe, &runs, &box);
    rett_box_traffic(task, &box, &cost);
    rett_box_work(task, &box, resident, conflicts, &cost);
  }
  return cost;
}

void rett_gpu_describe(const void *bytes, char *text, size_t capacity) {
  static const char *const loads[] = {"vector", "cover", "units"};
  const rett_gpu_plan *plan = bytes;
  if (plan->kind == RETT_KIND_TRIVIAL) {
    (void)snprintf(text, capacity, "trivial unit=%d blocks=%u", plan->unit, plan->blocks);
    return;
  }
  const rett_box_arguments *box = &plan->box;
  const bool packed = plan->kind >= RETT_KIND_PACKED;
  (void)snprintf(text, capacity,
                 "%s unit=%d rows=%ux%uB lines=%ux%uB load=%s window=%u along=%s ahead=%d "
                 "shared=%uB blocks=%u",
                 packed ? "packed" : "tiled", plan->unit, box->halo_rows + box->rows,
                 box->columns * (uint32_t)plan->unit, box->lines, box->line_bytes,
                 loads[plan->kind - (packed ? RETT_KIND_PACKED : RETT_KIND_TILED)], box->window,
                 box->column_digit == 0 ? "rows" : "lines", box->reads_ahead, plan->shared_bytes,
                 plan->blocks);
}
