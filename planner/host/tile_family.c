/* The candidates in tiles: each shape of tile, with each mover and route that suits it. */
#include "planner/host/build.h"
#include "planner/host/family.h"

#include <stdio.h>

enum { AIM = 1, ROUTE, MOVER }; /* a recipe's settings */

/* Small tiles suit tensors in memory, and large ones those in cache. */
static const rett_tile_aim aims[] = {{128, 64, 2048},     {256, 64, 4096},     {512, 64, 4096},
                                     {1024, 64, 4096},    {2048, 64, 4096},    {128, 256, 8192},
                                     {256, 128, 8192},    {512, 256, 16384},   {256, 32, 2048},
                                     {512, 128, 8192},    {512, 512, 32768},   {1024, 1024, 131072},
                                     {512, 4096, 196608}, {4096, 256, 131072}, {65536, 64, 65536}};
enum { AIM_COUNT = sizeof aims / sizeof aims[0] };

static void offer_tile(rett_ranking *list, const rett_tensor *tensor, const rett_tile *tile,
                       int aim) {
  const bool streams = rett_can_stream(tensor) && tile->row_bytes >= RETT_LINE;
  const rett_route routes = tile->is_large ? RETT_STAGED
                            : streams      ? RETT_ROUTE_COUNT
                                           : RETT_STREAMED;
  float walks[RETT_ROUTE_COUNT];
  float tiles[RETT_ROUTE_COUNT];
  rett_block block;
  for (rett_route route = 0; route < routes; route++) {
    if (route != RETT_STAGED) /* which has the blocks of a direct plan */
      rett_group_tiles(tensor, tile, route, &block);
    rett_tally walk = rett_start_tally(tensor, route);
    rett_count_walk(&walk, tile, &block, route);
    walks[route] = walk.nanoseconds;
    tiles[route] = tile->count * rett_busiest_share(tensor, block.count);
  }
  for (rett_mover mover = 0; mover < RETT_MOVER_COUNT; mover++) {
    rett_moves moves;
    bool can_move = false;
    for (rett_route route = 0; route < routes; route++) {
      if (route != RETT_STREAMED) /* which has the moves of a staged plan */
        can_move = rett_plan_moves(tensor, tile, route == RETT_DIRECT, mover, &moves);
      if (!can_move)
        continue;
      rett_tally moving = rett_start_tally(tensor, route);
      rett_count_moves(&moving, tile, &moves);
      rett_offer(list, (rett_recipe){{RETT_IN_TILES, aim, route, mover}},
                 (walks[route] + moving.nanoseconds) * tiles[route]);
    }
  }
}

static bool repeats_a_tile(const rett_tile *tiles, int count) {
  for (int i = 0; i < count; i++)
    if (tiles[i].bytes == tiles[count].bytes && tiles[i].row_bytes == tiles[count].row_bytes)
      return true;
  return false;
}

static void offer(const rett_tensor *tensor, rett_ranking *list) {
  rett_tile tiles[AIM_COUNT];
  int count = 0;
  for (int aim = 0; aim < AIM_COUNT; aim++)
    if (rett_cut_tile(tensor, aims[aim], &tiles[count]) && !repeats_a_tile(tiles, count))
      offer_tile(list, tensor, &tiles[count++], aim);
}

typedef struct {
  rett_tile tile;
  rett_block block;
  rett_moves moves;
} tiling;

static void follow(const rett_tensor *tensor, const int32_t *settings, tiling *cut) {
  rett_cut_tile(tensor, aims[settings[AIM]], &cut->tile);
  rett_group_tiles(tensor, &cut->tile, settings[ROUTE], &cut->block);
  rett_plan_moves(tensor, &cut->tile, settings[ROUTE] == RETT_DIRECT, settings[MOVER], &cut->moves);
}

static size_t build(const rett_tensor *tensor, const int32_t *settings, rett_host_plan *plan) {
  tiling cut;
  follow(tensor, settings, &cut);
  return rett_build_tile_plan(tensor, &cut.tile, &cut.block, &cut.moves, settings[ROUTE],
                              &plan->tiles);
}

static void describe(const rett_host_plan *whole, char *text, size_t capacity) {
  static const char *const routes[] = {"direct", "staged", "streamed"};
  const rett_tile_plan *plan = &whole->tiles;
  (void)snprintf(text, capacity, "%s %s vector=%d element=%d row=%d tile=%d block=%d",
                 rett_mover_name(plan->mover), routes[plan->route],
                 rett_mover_bytes(plan->mover, plan->mover_isa), plan->element_bytes,
                 plan->row_bytes, plan->tile_bytes, plan->tile_bytes * plan->block_tiles);
}

static void count_events(const rett_tensor *tensor, const int32_t *settings,
                         float counts[RETT_EVENTS][RETT_LEVELS]) {
  tiling cut;
  follow(tensor, settings, &cut);
  rett_tally tally = rett_start_tally(tensor, settings[ROUTE]);
  tally.counts = counts;
  tally.repeats = cut.tile.count * rett_busiest_share(tensor, cut.block.count);
  rett_count_walk(&tally, &cut.tile, &cut.block, settings[ROUTE]);
  rett_count_moves(&tally, &cut.tile, &cut.moves);
}

const rett_family rett_tile_family = {offer, build, describe, count_events};
