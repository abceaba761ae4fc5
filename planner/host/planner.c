#include "planner/host/planner.h"
#include "planner/host/build.h"
#include "planner/host/cost.h"

#include <stdio.h>

enum { AIM, ROUTE, MOVER }; /* a recipe's settings */

/* Small tiles suit tensors in memory, and long input rows suit those in cache. */
static const rett_tile_aim aims[] = {{128, 64, 2048},  {256, 64, 4096},  {512, 64, 4096},
                                     {1024, 64, 4096}, {2048, 64, 4096}, {128, 256, 8192},
                                     {256, 128, 8192}, {512, 256, 16384}};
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

static void offer_tile(ranking *list, const rett_tensor *tensor, const rett_tile *tile, int aim) {
  float memory[RETT_ROUTE_COUNT];
  rett_block block;
  for (rett_route route = 0; route < RETT_ROUTE_COUNT; route++) {
    if (route != RETT_STAGED) /* which has the blocks of a direct plan */
      rett_group_tiles(tensor, tile, route, &block);
    memory[route] = rett_memory_seconds(tensor, tile, &block, route);
  }
  for (rett_mover mover = 0; mover < RETT_MOVER_COUNT; mover++) {
    rett_moves moves;
    if (tensor->usage.type == RETT_BYTES && rett_plan_moves(tensor, tile, true, mover, &moves))
      offer(list, (rett_recipe){{aim, RETT_DIRECT, mover}},
            memory[RETT_DIRECT] + rett_mover_seconds(tensor, tile, &moves));
    if (!rett_plan_moves(tensor, tile, false, mover, &moves))
      continue;
    const float moving = rett_mover_seconds(tensor, tile, &moves);
    offer(list, (rett_recipe){{aim, RETT_STAGED, mover}}, memory[RETT_STAGED] + moving);
    if (!tensor->usage.accumulate && tile->row_bytes >= RETT_LINE)
      offer(list, (rett_recipe){{aim, RETT_STREAMED, mover}}, memory[RETT_STREAMED] + moving);
  }
}

static bool repeats_a_tile(const rett_tile *tiles, int count) {
  for (int i = 0; i < count; i++)
    if (tiles[i].bytes == tiles[count].bytes && tiles[i].row_bytes == tiles[count].row_bytes)
      return true;
  return false;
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
  return list.count;
}

static size_t build(const rett_task *task, const rett_recipe *recipe, void *plan) {
  const rett_route route = recipe->settings[ROUTE];
  rett_tensor tensor;
  rett_tile tile;
  rett_block block;
  rett_moves moves;
  rett_open_tensor(task, &tensor);
  rett_cut_tile(&tensor, aims[recipe->settings[AIM]], &tile);
  rett_group_tiles(&tensor, &tile, route, &block);
  rett_plan_moves(&tensor, &tile, route == RETT_DIRECT, recipe->settings[MOVER], &moves);
  return rett_build_host_plan(&tensor, &tile, &block, &moves, route, plan);
}

static void describe(const void *bytes, char *text, size_t capacity) {
  static const char *const movers[] = {"gather",     "shuffle", "wide-load",
                                       "wide-store", "square",  "half-lane"};
  static const char *const routes[] = {"direct", "staged", "streamed"};
  const rett_host_plan *plan = bytes;
  (void)snprintf(text, capacity, "%s %s vector=%d element=%d row=%d tile=%d block=%d",
                 movers[plan->mover], routes[plan->route],
                 rett_mover_bytes(plan->mover, plan->mover_isa), plan->element_bytes,
                 plan->row_bytes, plan->tile_bytes, plan->tile_bytes * plan->block_tiles);
}

const rett_planner rett_host_planner = {rank, build, describe};
