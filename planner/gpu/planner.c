/* Enumerates the GPU candidates, asks for their occupancy, and ranks them by predicted time. */
#include "planner/gpu/box.h"
#include "planner/gpu/trivial.h"

#include <stdio.h>
#include <string.h>

typedef struct {
  const rett_task *task;
  rett_candidate *ranked;
  int count, capacity;
} ranking;

static int estimate_occupancy(const rett_gpu_hardware *hardware, int shared_bytes) {
  enum { REGISTERS = 48 };
  int blocks = hardware->threads_per_processor / RETT_GPU_THREADS;
  const int by_registers = hardware->registers_per_processor / (REGISTERS * RETT_GPU_THREADS);
  const int by_shared =
      hardware->shared_bytes_per_processor / (shared_bytes + RETT_GPU_SHARED_STEP);
  blocks = by_registers < blocks ? by_registers : blocks;
  blocks = by_shared < blocks ? by_shared : blocks;
  return blocks > 1 ? blocks : 1;
}

static int resident_blocks(const rett_task *task, int kind, int unit, int shared_bytes) {
  const rett_gpu_hardware *hardware = task->hardware;
  const int kernel = rett_kernel_number(kind, unit, task->usage.type != RETT_BYTES);
  const int rounded = (int)rett_round_up(shared_bytes, RETT_GPU_SHARED_STEP);
  const int blocks = hardware->occupancy ? hardware->occupancy(hardware, kernel, rounded) : -1;
  return blocks >= 0 ? blocks : estimate_occupancy(hardware, rounded);
}

static void insert(ranking *list, const rett_recipe *recipe, double seconds, int resident) {
  const rett_gpu_hardware *hardware = list->task->hardware;
  int place = list->count < list->capacity ? list->count++ : list->capacity;
  for (; place > 0 && list->ranked[place - 1].seconds > (float)seconds; place--)
    if (place < list->capacity)
      list->ranked[place] = list->ranked[place - 1];
  if (place < list->capacity)
    list->ranked[place] = (rett_candidate){*recipe, (float)seconds,
                                           (float)(resident * RETT_GPU_THREADS) /
                                               (float)hardware->threads_per_processor};
}

static int rank(const rett_task *task, rett_candidate *ranked, int capacity) {
  ranking list = {task, ranked, 0, capacity};
  const rett_trivial_layout layout = rett_lay_out_trivial(task);
  const int resident = resident_blocks(task, RETT_KIND_TRIVIAL, layout.unit, 0);
  if (resident > 0 && layout.blocks <= rett_max_blocks(task->hardware))
    insert(&list, &(rett_recipe){{0}}, rett_shape_volume(task->shape) < (1 << 20) ? 0.1 : 9,
           resident);
  rett_runs runs;
  rett_box_runs(task, &runs);
  uint64_t seen[1024];
  int seen_count = 0;
  for (int row = 128; row <= 2048; row *= 2)
    for (int size = 8192; size <= 32768; size *= 2)
      for (int cut = 0; cut < 2; cut++)
        for (int window = 0; window <= 32; window += 16)
          for (int load = 0; load <= 2; load += 2)
            for (int order = 0; order < 3; order++) {
              if ((load && size != 16384) || (order && (size != 16384 || load)) ||
                  (window == 16 && runs.unit > 2))
                continue;
              const rett_recipe recipe = {{row, size, cut, window, load, order}};
              rett_box box;
              rett_box_split(&runs, &recipe, &box);
              if ((cut && !box.split.cut) || !rett_box_size(task, &recipe, &box))
                continue;
              rett_box_grid grid;
              rett_box_grid_of(&box, &grid);
              uint64_t key =
                  (((((uint64_t)box.columns * 4096 + box.rows) * 4096 + box.lines) * 64 + window) *
                       4 +
                   load) *
                      64 +
                  grid.column_place + 1;
              bool twin = false;
              for (int i = 0; i < seen_count; i++)
                twin |= seen[i] == key;
              if (twin)
                continue;
              seen[seen_count++] = key;
              const int blocks = resident_blocks(task, rett_box_kind(&box), (int)runs.unit,
                                                 rett_box_memory_of(&box).bytes);
              if (blocks > 0)
                insert(&list, &recipe,
                       1 + 100.0 / box.line_bytes + 100.0 / (box.columns * runs.unit) +
                           (size != 16384) + order + load - window * 0.01,
                       blocks);
            }
  return list.count;
}

static size_t build(const rett_task *task, const rett_recipe *recipe, void *plan) {
  if (recipe->settings[RETT_RECIPE_BOX_BYTES] == 0) {
    const rett_trivial_layout layout = rett_lay_out_trivial(task);
    return rett_build_trivial(task, &layout, plan);
  }
  rett_runs runs;
  rett_box box;
  rett_box_runs(task, &runs);
  rett_box_split(&runs, recipe, &box);
  (void)rett_box_size(task, recipe, &box);
  (void)rett_box_avoid_conflicts(&box);
  return rett_build_box(task, &box, plan);
}

static void describe(const void *bytes, char *text, size_t capacity) {
  static const char *const loads[RETT_LOADS] = {"vector", "cover", "units"};
  const rett_gpu_plan *plan = bytes;
  if (plan->kind == RETT_KIND_TRIVIAL) {
    (void)snprintf(text, capacity, "trivial unit=%d blocks=%u", plan->unit, plan->blocks);
    return;
  }
  const rett_box_arguments *box = &plan->box;
  (void)snprintf(
      text, capacity,
      "%s unit=%d rows=%ux%uB lines=%ux%uB load=%s window=%u order=%d cut=%d shared=%uB blocks=%u",
      plan->kind >= RETT_KIND_PACKED ? "packed" : "tiled", plan->unit, box->halo_rows + box->rows,
      box->columns * (uint32_t)plan->unit, box->lines, box->line_bytes,
      loads[(plan->kind - RETT_KIND_TILED) % RETT_LOADS], box->window, plan->order,
      box->cut_columns != 0, plan->shared_bytes, plan->blocks);
}

const rett_planner rett_gpu_planner = {rank, build, describe};
