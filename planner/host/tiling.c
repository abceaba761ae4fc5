#include "planner/host/tiling.h"
#include "planner/host/crowding.h"

#include <stdlib.h>

enum {
  MAX_ELEMENT = 4096, /* longer ones are cut */
  MAX_TILE = 49152,
  MAX_LARGE_TILE = 384 << 10,
  IN_RUN = 2048,  /* what a block aims at, since shorter runs are fetched more slowly */
  EACH_RUN = 512, /* or on each side, where both are fetched */
  MIN_BLOCK = 65536,
  MIN_BATCHED_BLOCK = 8192, /* one item's last block paces the fetching of the next one's first */
  MIN_SHARED_BLOCK = 16384  /* an eighth of the least that a thread is given */
};

/* The work of covering an axis in parts: movers handle whole lines, and each part has overhead. */
static int64_t work_in_parts(int64_t extent, int64_t part, int64_t unit) {
  return rett_steps(extent, part) *
         (rett_steps(part * unit, RETT_LINE) * RETT_LINE + RETT_LINE / 4);
}

/* How many indices, each of `unit` bytes, to take for a run of about `target` bytes. */
static int32_t choose_part(int64_t extent, int64_t unit, int64_t target) {
  int64_t part = 1;
  while (4 * part * unit < 3 * target)
    part *= 2;
  if (extent < 2 * part)
    return (int32_t)extent;
  if (extent >= 16 * part || part == 1)
    return (int32_t)part;
  const int64_t fewer = (int32_t)extent / (int32_t)part;
  const int64_t even = rett_steps(extent, fewer);
  const int64_t evener =
      fewer > 2 || extent * unit <= 3 * target ? rett_steps(extent, fewer - 1) : even;
  int64_t best = part;
  if (work_in_parts(extent, even, unit) < work_in_parts(extent, best, unit))
    best = even;
  if (work_in_parts(extent, evener, unit) < work_in_parts(extent, best, unit))
    best = evener;
  return (int32_t)best;
}

/* Lengthens the tile on one side until its run there has about `run` bytes and the tile `size`. */
static void lengthen(const rett_tensor *tensor, const uint8_t *order, int64_t run, int64_t size,
                     rett_tile *tile) {
  int64_t unit = tensor->axes[0].in;
  for (int i = 0; i < tensor->rank; i++) {
    const int64_t extent = tensor->axes[order[i]].extent;
    int32_t *part = &tile->extents[order[i]];
    if (*part < extent) {
      const int32_t others = tile->bytes / *part;
      const int64_t for_size = size * unit / others;
      const int64_t target = run > for_size ? run : for_size;
      if (4 * unit * *part >= 3 * target)
        return;
      *part = choose_part(extent, unit, target);
      tile->bytes = others * *part;
      if (*part < extent)
        return;
    }
    unit *= extent;
  }
}

/* The buffer has the row's axes first and those that are cut last, as rett_repeat needs. */
static void arrange_buffer(const rett_tensor *tensor, rett_tile *tile) {
  tile->element_bytes = tile->row_bytes = tile->extents[0] * (int32_t)tensor->axes[0].out;
  tile->rank = 0;
  int axis = 1;
  for (; axis < tensor->rank && tensor->axes[axis].out == tile->row_bytes &&
         tile->extents[axis - 1] == tensor->axes[axis - 1].extent;
       axis++) {
    tile->row_bytes *= tile->extents[axis];
    if (tile->extents[axis] > 1)
      tile->in_buffer[tile->rank++] = (uint8_t)axis;
  }
  tile->row_axes = axis;
  for (int cut = 0; cut < 2; cut++)
    for (axis = tile->row_axes; axis < tensor->rank; axis++)
      if (tile->extents[axis] > 1 && (tile->extents[axis] < tensor->axes[axis].extent) == cut)
        tile->in_buffer[tile->rank++] = (uint8_t)axis;
}

static void measure_tile(const rett_tensor *tensor, rett_tile *tile) {
  tile->count = 1;
  tile->in_row_bytes = (int32_t)tensor->axes[0].in;
  for (int i = 0; i < tensor->rank; i++) {
    const rett_axis *axis = &tensor->axes[tensor->by_input[i]];
    const int32_t part = tile->extents[tensor->by_input[i]];
    tile->count *= (float)(part == 1 ? axis->extent : rett_steps(axis->extent, part));
    if (llabs(axis->in) == tile->in_row_bytes)
      tile->in_row_bytes *= part;
  }
}

static bool can_be_large(const rett_tensor *tensor, rett_tile_aim aim, const rett_tile *tile) {
  int rank = 0;
  int32_t longest = 0;
  for (int axis = 0; axis < tensor->rank; axis++) {
    rank += axis > 0 && tile->extents[axis] > 1;
    longest = tile->extents[axis] > longest ? tile->extents[axis] : longest;
  }
  return aim.tile > MAX_TILE && tile->bytes <= MAX_LARGE_TILE && rank <= RETT_MAX_TILE_AXES &&
         longest <= UINT16_MAX && !rett_may_fetch(tensor, true) && !rett_may_fetch(tensor, false);
}

bool rett_cut_tile(const rett_tensor *tensor, rett_tile_aim aim, rett_tile *tile) {
  const rett_axis *element = &tensor->axes[0];
  for (int i = 0; i < tensor->rank; i++)
    tile->extents[i] = 1;
  tile->extents[0] = choose_part(element->extent, element->in, MAX_ELEMENT);
  tile->bytes = tile->extents[0] * (int32_t)element->in;
  lengthen(tensor, tensor->by_output, aim.row, 0, tile);
  lengthen(tensor, tensor->by_input, aim.in_row, aim.tile, tile);
  if (tile->bytes > MAX_TILE && aim.row * aim.in_row > 2 * RETT_LINE * RETT_LINE &&
      !can_be_large(tensor, aim, tile))
    return false;
  tile->is_large = tile->bytes > MAX_TILE && aim.tile > MAX_TILE;
  arrange_buffer(tensor, tile);
  measure_tile(tensor, tile);
  return true;
}

bool rett_rows_are_lines(const rett_tensor *tensor, const rett_tile *tile) {
  const rett_axis *last = &tensor->axes[tile->row_axes - 1];
  int64_t addresses = tensor->usage.out_alignment | tile->row_bytes | last->extent * last->out;
  for (int axis = tile->row_axes; axis < tensor->rank; axis++)
    addresses |= tensor->axes[axis].out;
  return addresses % RETT_LINE == 0;
}

/* Adds tiles along one side until the block's run there has `run` bytes and the block `size`. */
static void widen(const rett_tensor *tensor, const rett_tile *tile, const uint8_t *order,
                  int64_t run, int64_t size, int64_t limit, rett_block *block) {
  int64_t unit = tensor->axes[0].in;
  for (int i = 0; i < tensor->rank; i++) {
    const int64_t extent = tensor->axes[order[i]].extent;
    const int64_t part = tile->extents[order[i]];
    int32_t *group = &block->groups[order[i]];
    if (part * *group < extent) {
      const int32_t others = block->tiles / *group;
      const int64_t slice = (int64_t)others * tile->bytes;
      const int64_t for_run = rett_steps(run, unit * part);
      const int64_t for_size = size / slice;
      int64_t wanted = for_run > for_size ? for_run : for_size;
      wanted = wanted < limit / slice ? wanted : limit / slice;
      if (wanted <= *group)
        return;
      const int64_t tiles = rett_steps(extent, part);
      *group = (int32_t)rett_piece_length(tiles, wanted + wanted / 4, 1, 1);
      block->tiles = others * *group;
      if (*group < tiles)
        return;
    }
    unit *= extent;
  }
}

/* A gap of less than a line does not end a run. */
static rett_footprint find_footprint(const rett_tensor *tensor, const rett_tile *tile,
                                     const rett_block *block, bool input) {
  rett_footprint runs = {.bytes = tensor->axes[0].in, .count = 1, .regions = 1};
  for (int i = 0; i < tensor->rank; i++) {
    const int axis = input ? tensor->by_input[i] : i;
    const int64_t stride = input ? tensor->axes[axis].in : tensor->axes[axis].out;
    const int64_t extent = rett_block_extent(tensor, tile, block, axis);
    if (llabs(stride) < runs.bytes + RETT_LINE) {
      runs.bytes += (extent - 1) * llabs(stride);
      runs.start += stride < 0 ? (extent - 1) * stride : 0;
    } else if (extent > 1) {
      runs.count *= extent;
      runs.regions *= rett_regions(extent, llabs(stride));
      runs.axes |= UINT64_C(1) << axis;
    }
  }
  return runs;
}

/* An axis joins the chain if it continues the rows, and the walk reaches the end of the chain's
 * earlier axes before it steps along this one. */
static void find_chain(const rett_tensor *tensor, const rett_tile *tile, rett_block *block) {
  int axis = tile->row_axes - 1;
  block->chain = UINT64_C(1) << axis;
  block->chain_bytes = tensor->axes[axis].out * tensor->axes[axis].extent;
  bool within_block = true;
  for (axis++; axis < tensor->rank; axis++) {
    within_block &=
        rett_block_extent(tensor, tile, block, axis - 1) == tensor->axes[axis - 1].extent;
    if (tensor->axes[axis].out != block->chain_bytes || tile->extents[axis] > 1 ||
        (block->groups[axis] > 1 && !within_block))
      return;
    block->chain |= UINT64_C(1) << axis;
    block->chain_bytes *= tensor->axes[axis].extent;
  }
}

/* Two blocks stay in the private cache, and threads can share a lone tensor's blocks evenly. */
static int64_t block_limit(const rett_tensor *tensor) {
  const int64_t cached = tensor->cpu->private_cache / 8;
  if (tensor->volume / 128 > MIN_BLOCK)
    return rett_smaller(cached, tensor->volume / 128);
  const int64_t shared =
      tensor->volume / 16 > MIN_SHARED_BLOCK ? tensor->volume / 16 : MIN_SHARED_BLOCK;
  return rett_smaller(MIN_BLOCK, tensor->usage.batched ? cached : shared);
}

void rett_group_tiles(const rett_tensor *tensor, const rett_tile *tile, rett_route route,
                      rett_block *block) {
  block->tiles = 1;
  for (int i = 0; i < tensor->rank; i++)
    block->groups[i] = 1;
  const int64_t limit = block_limit(tensor);
  if (route == RETT_STREAMED) {
    widen(tensor, tile, tensor->by_input, IN_RUN, MIN_BLOCK, limit, block);
  } else if (rett_may_fetch(tensor, true) || rett_may_fetch(tensor, false)) {
    widen(tensor, tile, tensor->by_output, EACH_RUN, 0, limit / 4, block);
    widen(tensor, tile, tensor->by_input, EACH_RUN,
          tensor->usage.batched && tensor->volume < MIN_BLOCK ? MIN_BATCHED_BLOCK : MIN_BLOCK,
          limit, block);
  } else { /* in cache it matters more that each thread has one stretch of the output */
    widen(tensor, tile, tensor->by_output, 0, limit, limit, block);
  }
  block->count = 1;
  for (int i = 0; i < tensor->rank; i++)
    block->count *=
        (float)rett_steps(tensor->axes[i].extent, (int64_t)tile->extents[i] * block->groups[i]);
  block->in = find_footprint(tensor, tile, block, true);
  block->out = find_footprint(tensor, tile, block, false);
  find_chain(tensor, tile, block);
}
