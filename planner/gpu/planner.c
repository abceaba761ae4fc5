/* Enumerates the GPU candidates, asks for their occupancy, and ranks them by predicted time. */
#include "planner/gpu/candidate.h"
#include "planner/ranking.h"

/* The bytes that boxes aim at, doubling from the least to the most. */
typedef struct {
  int shortest_row, longest_row, smallest_box, largest_box;
  bool both_orders;
} search;

/* A tensor that stays in the cache moves in microseconds, so planning it must be as quick, and the
 * order in which memory is touched hardly matters. */
static const search quick_search = {128, 512, 8192, 16384, false};
static const search full_search = {32, 2048, 8192, 32768, true};
#define QUICK_SEARCH_MISSES 0.06F

enum { MAX_BOXES = 7 * 3 * 2 * 2 }; /* rows, sizes, cuts and windows of the full search */

typedef struct {
  const rett_task *task;
  const search *scope;
  rett_ranking best;
  uint64_t seen[MAX_BOXES]; /* different recipes often lead to one box */
  int boxes;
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

static void insert(ranking *list, const rett_recipe *recipe, float seconds, int resident) {
  const rett_gpu_hardware *hardware = list->task->hardware;
  const float occupancy =
      (float)(resident * RETT_GPU_THREADS) / (float)hardware->threads_per_processor;
  rett_rank(&list->best, (rett_candidate){*recipe, seconds, occupancy});
}

static void offer_trivial(ranking *list) {
  const rett_task *task = list->task;
  const rett_trivial_layout layout = rett_lay_out_trivial(task);
  const int resident = resident_blocks(
      task, task->usage.batched ? RETT_KIND_BATCH : RETT_KIND_TRIVIAL, layout.unit, 0);
  if (resident == 0 || layout.blocks > RETT_MAX_GRID)
    return;
  rett_cost cost;
  rett_trivial_traffic(task, &layout, &cost);
  rett_trivial_work(task, &layout, resident, &cost);
  if (task->usage.batched)
    cost.terms[RETT_TERM_LAUNCH] /= RETT_BATCH_JOBS;
  insert(list, &(rett_recipe){{0}}, rett_cost_seconds(&cost), resident);
}

static bool is_new(ranking *list, const rett_box *box) {
  const uint64_t key = (uint64_t)box->columns << 48 | (uint64_t)box->lines << 32 |
                       (uint64_t)box->line_bytes << 16 | (uint64_t)box->rows << 1 |
                       (box->window != 0);
  for (int i = 0; i < list->boxes; i++)
    if (list->seen[i] == key)
      return false;
  list->seen[list->boxes++] = key;
  return true;
}

/* Bank conflicts take longest to count, so they are counted only for a box that could rank. */
static void offer_box(ranking *list, rett_recipe *recipe, rett_box *box) {
  const rett_task *task = list->task;
  if (!rett_box_size(task, recipe, box) || !is_new(list, box))
    return;
  const int resident =
      resident_blocks(task, rett_box_kind(box), (int)box->runs->unit, box->memory.bytes);
  if (resident == 0)
    return;
  rett_cost cost;
  float conflicts = 0;
  rett_box_work(task, box, resident, 1, &cost);
  const bool two_orders = list->scope->both_orders && box->boxes_along_columns > 1 &&
                          box->blocks > box->boxes_along_columns;
  for (int columns_first = 0; columns_first <= two_orders; columns_first++) {
    recipe->settings[RETT_RECIPE_COLUMNS_FIRST] = box->columns_first = columns_first;
    rett_box_traffic(task, box, &cost);
    recipe->settings[RETT_RECIPE_READS_AHEAD] = box->reads_ahead;
    if (!rett_would_rank(&list->best, rett_cost_seconds(&cost)))
      continue;
    if (conflicts == 0) {
      conflicts = rett_box_avoid_conflicts(box);
      rett_box_work(task, box, resident, conflicts, &cost);
    }
    insert(list, recipe, rett_cost_seconds(&cost), resident);
  }
}

static void offer_boxes(ranking *list, const rett_runs *runs, int row_bytes, int box_bytes) {
  const rett_gpu_hardware *hardware = list->task->hardware;
  rett_recipe recipe = {{[RETT_RECIPE_ROW_BYTES] = row_bytes, [RETT_RECIPE_BOX_BYTES] = box_bytes}};
  rett_box box = {.split.could_cut = false};
  for (int cut = 0; cut <= box.split.could_cut; cut++) {
    recipe.settings[RETT_RECIPE_CUT] = cut;
    rett_box_split(runs, &recipe, &box);
    for (int window = 0; window <= hardware->sector_bytes; window += hardware->sector_bytes) {
      recipe.settings[RETT_RECIPE_WINDOW] = window;
      offer_box(list, &recipe, &box);
    }
  }
}

static int rank(const rett_task *task, rett_candidate *ranked, int capacity) {
  ranking list;
  list.task = task;
  const search *scope = list.scope =
      rett_missed_share(task) < QUICK_SEARCH_MISSES ? &quick_search : &full_search;
  list.best = (rett_ranking){ranked, 0, capacity};
  list.boxes = 0;
  offer_trivial(&list);
  rett_runs runs;
  rett_box_runs(task, &runs);
  for (int box_bytes = scope->smallest_box; box_bytes <= scope->largest_box; box_bytes *= 2)
    for (int row_bytes = scope->shortest_row; row_bytes <= scope->longest_row; row_bytes *= 2)
      offer_boxes(&list, &runs, row_bytes, box_bytes);
  return list.best.count;
}

const rett_planner rett_gpu_planner = {rank, rett_gpu_build, rett_gpu_describe};
