#include "planner/host/planner.h"
#include "planner/host/build.h"
#include "planner/host/cost.h"

#include "planner/host/strips.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

_Static_assert(sizeof(rett_host_plan) <= RETT_MAX_PLAN_BYTES, "a host plan must fit");

/* A recipe's settings. Plans in strips have columns, and plans in tiles have none. */
enum { AIM, ROUTE, MOVER, COLUMNS, BAND_LINES, PANEL_COLUMNS };

/* Small tiles suit tensors in memory, and long input rows suit those in cache. */
static const rett_tile_aim aims[] = {{128, 64, 2048},  {256, 64, 4096},   {512, 64, 4096},
                                     {1024, 64, 4096}, {2048, 64, 4096},  {128, 256, 8192},
                                     {256, 128, 8192}, {512, 256, 16384}, {256, 32, 2048},
                                     {512, 128, 8192}, {512, 512, 32768}};
enum { AIM_COUNT = sizeof aims / sizeof aims[0] };

typedef struct {
  rett_candidate *ranked;
  int count, capacity;
} ranking;

static void offer(ranking *list, rett_recipe recipe, float seconds) {
  int place = list->count;
  if (list->count < list->capacity)
    list->count++;
  for (; place > 0 && list->ranked[place - 1].seconds > seconds; place--)
    if (place < list->capacity)
      list->ranked[place] = list->ranked[place - 1];
  if (place < list->capacity)
    list->ranked[place] = (rett_candidate){recipe, seconds, 1};
}

static bool can_stream(const rett_tensor *tensor) {
  return tensor->distant_output && !tensor->usage.accumulate;
}

static void offer_tile(ranking *list, const rett_tensor *tensor, const rett_tile *tile, int aim) {
  const rett_route routes =
      can_stream(tensor) && tile->row_bytes >= RETT_LINE ? RETT_ROUTE_COUNT : RETT_STREAMED;
  float walks[RETT_ROUTE_COUNT];
  float tiles[RETT_ROUTE_COUNT];
  rett_block block;
  for (rett_route route = 0; route < routes; route++) {
    if (route != RETT_STAGED) /* which has the blocks of a direct plan */
      rett_group_tiles(tensor, tile, route, &block);
    rett_tally walk = {tensor, 1, 0, NULL};
    rett_count_walk(&walk, tile, &block, route);
    walks[route] = walk.nanoseconds;
    tiles[route] = tile->count * rett_busiest_share(tensor, block.count);
  }
  for (rett_mover mover = 0; mover < RETT_MOVER_COUNT; mover++) {
    rett_tally moving;
    for (rett_route route = 0; route < routes; route++) {
      if (route != RETT_STREAMED) { /* which has the moves of a staged plan */
        rett_moves moves;
        moving = (rett_tally){tensor, 0, 0, NULL};
        if (rett_plan_moves(tensor, tile, route == RETT_DIRECT, mover, &moves)) {
          moving.repeats = 1;
          rett_count_moves(&moving, tile, &moves);
        }
      }
      if (moving.repeats > 0)
        offer(list, (rett_recipe){{aim, route, mover}},
              (walks[route] + moving.nanoseconds) * tiles[route] * 1e-9F);
    }
  }
}

static bool repeats_a_tile(const rett_tile *tiles, int count) {
  for (int i = 0; i < count; i++)
    if (tiles[i].bytes == tiles[count].bytes && tiles[i].row_bytes == tiles[count].row_bytes)
      return true;
  return false;
}

static void offer_strips(ranking *list, const rett_task *task, const rett_tensor *tensor) {
  rett_runs runs;
  rett_find_runs(task->shape, task->shape->element_bytes, false, &runs);
  rett_strip_plan plan;
  int64_t offered = 0;
  for (int columns = 1024; columns >= 4; columns /= 4) {
    if (!rett_find_matrix(tensor, &runs, columns, &plan) || plan.columns == offered)
      continue;
    offered = plan.columns;
    for (rett_mover mover = 0; mover < RETT_MOVER_COUNT; mover++)
      for (int lines = 1; lines <= 4 && (lines == 1 || lines * RETT_LINE > plan.element_bytes);
           lines *= 2)
        for (int widest = 1280, cut = 0; widest >= 320; widest /= 2) {
          if (!rett_cut_strips(tensor, mover, lines, widest, &plan) || plan.panel_columns == cut)
            continue;
          cut = plan.panel_columns;
          rett_tally tally = {tensor, 1, 0, NULL};
          rett_count_strips(&tally, &plan);
          offer(list, (rett_recipe){{0, RETT_STREAMED, mover, columns, lines, widest}},
                tally.nanoseconds * 1e-9F);
        }
  }
}

static int rank(const rett_task *task, rett_candidate *ranked, int capacity) {
  ranking list = {ranked, 0, capacity};
  rett_tensor tensor;
  rett_open_tensor(task, &tensor);
  rett_tile tiles[AIM_COUNT];
  int count = 0;
  for (int aim = 0; aim < AIM_COUNT; aim++)
    if (rett_cut_tile(&tensor, aims[aim], &tiles[count]) && !repeats_a_tile(tiles, count))
      offer_tile(&list, &tensor, &tiles[count++], aim);
  if (can_stream(&tensor) && tensor.cpu->isa == RETT_AVX512)
    offer_strips(&list, task, &tensor);
  return list.count;
}

static size_t build_strips(const rett_task *task, const rett_tensor *tensor,
                           const int32_t *settings, rett_strip_plan *plan) {
  rett_runs runs;
  rett_find_runs(task->shape, task->shape->element_bytes, false, &runs);
  memset(plan, 0, offsetof(rett_strip_plan, digits));
  rett_find_matrix(tensor, &runs, settings[COLUMNS], plan);
  rett_cut_strips(tensor, settings[MOVER], settings[BAND_LINES], settings[PANEL_COLUMNS], plan);
  return offsetof(rett_strip_plan, digits) + plan->rank * sizeof plan->digits[0];
}

static size_t build_tiles(const rett_tensor *tensor, const int32_t *settings,
                          rett_tile_plan *plan) {
  const rett_route route = settings[ROUTE];
  rett_tile tile;
  rett_block block;
  rett_moves moves;
  rett_cut_tile(tensor, aims[settings[AIM]], &tile);
  rett_group_tiles(tensor, &tile, route, &block);
  rett_plan_moves(tensor, &tile, route == RETT_DIRECT, settings[MOVER], &moves);
  return rett_build_tile_plan(tensor, &tile, &block, &moves, route, plan);
}

static size_t build(const rett_task *task, const rett_recipe *recipe, void *bytes) {
  const size_t header = offsetof(rett_host_plan, tiles);
  rett_host_plan *plan = memset(bytes, 0, header);
  rett_tensor tensor;
  rett_open_tensor(task, &tensor);
  plan->volume = tensor.volume;
  plan->in_strips = recipe->settings[COLUMNS] != 0;
  return header + (plan->in_strips ? build_strips(task, &tensor, recipe->settings, &plan->strips)
                                   : build_tiles(&tensor, recipe->settings, &plan->tiles));
}

static void describe(const void *bytes, char *text, size_t capacity) {
  static const char *const movers[] = {"gather", "shuffle",  "wide-load", "wide-store",
                                       "square", "two-pass", "half-lane"};
  static const char *const routes[] = {"direct", "staged", "streamed"};
  const rett_host_plan *plan = bytes;
  const rett_tile_plan *tiles = &plan->tiles;
  const rett_strip_plan *strips = &plan->strips;
  if (plan->in_strips)
    (void)snprintf(text, capacity,
                   "%s strips element=%d matrix=%" PRId64 "x%" PRId64 " band=%d block=%dx%d",
                   movers[strips->mover], strips->element_bytes, strips->rows, strips->columns,
                   strips->band_rows, strips->block_rows, strips->panel_columns);
  else
    (void)snprintf(text, capacity, "%s %s vector=%d element=%d row=%d tile=%d block=%d",
                   movers[tiles->mover], routes[tiles->route],
                   rett_mover_bytes(tiles->mover, tiles->mover_isa), tiles->element_bytes,
                   tiles->row_bytes, tiles->tile_bytes, tiles->tile_bytes * tiles->block_tiles);
}

const rett_planner rett_host_planner = {rank, build, describe};

void rett_count_recipe(const rett_task *task, const rett_recipe *recipe,
                       float counts[RETT_EVENTS][RETT_LEVELS]) {
  const int32_t *settings = recipe->settings;
  rett_tensor tensor;
  rett_open_tensor(task, &tensor);
  rett_tally tally = {&tensor, 1, 0, counts};
  if (settings[COLUMNS]) {
    rett_strip_plan plan;
    build_strips(task, &tensor, settings, &plan);
    rett_count_strips(&tally, &plan);
    return;
  }
  const rett_route route = settings[ROUTE];
  rett_tile tile;
  rett_block block;
  rett_moves moves;
  rett_cut_tile(&tensor, aims[settings[AIM]], &tile);
  rett_group_tiles(&tensor, &tile, route, &block);
  rett_plan_moves(&tensor, &tile, route == RETT_DIRECT, settings[MOVER], &moves);
  tally.repeats = tile.count * rett_busiest_share(&tensor, block.count);
  rett_count_walk(&tally, &tile, &block, route);
  rett_count_moves(&tally, &tile, &moves);
}
