#include "planner/host/planner.h"
#include "planner/host/build.h"
#include "planner/host/cost.h"

#include <stdio.h>

enum { ROW_BYTES, ROUTE, MOVER }; /* a recipe's settings */

static const int row_targets[] = {2 * RETT_LINE, 4 * RETT_LINE, 8 * RETT_LINE, 32 * RETT_LINE};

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

static bool can_take(const rett_tensor *tensor, const rett_tile *tile, rett_route route) {
  if (route == RETT_DIRECT)
    return tensor->usage.type == RETT_BYTES;
  return route == RETT_STAGED || (!tensor->usage.accumulate && tile->row_bytes >= RETT_LINE);
}

static void offer_tile(ranking *list, const rett_tensor *tensor, const rett_tile *tile,
                       int target) {
  rett_block cached;
  rett_block streamed;
  rett_group_tiles(tensor, tile, RETT_STAGED, &cached);
  rett_group_tiles(tensor, tile, RETT_STREAMED, &streamed);
  for (rett_mover mover = 0; mover < RETT_MOVER_COUNT; mover++) {
    rett_moves moves;
    for (rett_route route = 0; route < RETT_ROUTE_COUNT; route++) {
      if (!can_take(tensor, tile, route))
        continue;
      /* Streamed plans move as staged ones do. */
      if (route != RETT_STREAMED &&
          !rett_plan_moves(tensor, tile, route == RETT_DIRECT, mover, &moves)) {
        if (route == RETT_STAGED)
          break;
        continue;
      }
      const rett_block *block = route == RETT_STREAMED ? &streamed : &cached;
      offer(list, (rett_recipe){{target, route, mover}},
            rett_host_seconds(tensor, tile, block, &moves, route));
    }
  }
}

static int rank(const rett_task *task, rett_candidate *ranked, int capacity) {
  ranking list = {ranked, 0, capacity};
  rett_tensor tensor;
  rett_open_tensor(task, &tensor);
  int32_t last_bytes = 0;
  int32_t last_row_bytes = 0;
  for (size_t i = 0; i < sizeof row_targets / sizeof row_targets[0]; i++) {
    rett_tile tile;
    if (!rett_cut_tile(&tensor, row_targets[i], &tile) ||
        (tile.bytes == last_bytes && tile.row_bytes == last_row_bytes))
      continue;
    last_bytes = tile.bytes;
    last_row_bytes = tile.row_bytes;
    offer_tile(&list, &tensor, &tile, row_targets[i]);
  }
  return list.count;
}

static size_t build(const rett_task *task, const rett_recipe *recipe, void *plan) {
  const rett_route route = recipe->settings[ROUTE];
  rett_tensor tensor;
  rett_tile tile;
  rett_block block;
  rett_moves moves;
  rett_open_tensor(task, &tensor);
  rett_cut_tile(&tensor, recipe->settings[ROW_BYTES], &tile);
  rett_group_tiles(&tensor, &tile, route, &block);
  rett_plan_moves(&tensor, &tile, route == RETT_DIRECT, recipe->settings[MOVER], &moves);
  return rett_build_host_plan(&tensor, &tile, &block, &moves, route, plan);
}

static void describe(const void *bytes, char *text, size_t capacity) {
  static const char *const movers[] = {"gather", "shuffle", "wide-load", "wide-store"};
  static const char *const routes[] = {"direct", "staged", "streamed"};
  const rett_host_plan *plan = bytes;
  (void)snprintf(text, capacity, "%s %s vector=%d element=%d row=%d tile=%d block=%d",
                 movers[plan->mover], routes[plan->route], rett_vector_bytes(plan->mover_isa),
                 plan->element_bytes, plan->row_bytes, plan->tile_bytes,
                 plan->tile_bytes * plan->block_tiles);
}

const rett_planner rett_host_planner = {rank, build, describe};
