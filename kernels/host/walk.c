#include "kernels/host/walk.h"

void rett_fill_table(const rett_host_plan *plan, const rett_nest *nest, int64_t *table) {
  if (nest->length == 0)
    return;
  int64_t length = 1;
  table[0] = nest->base;
  for (int i = 0; i < nest->loops; i++) {
    const rett_loop loop = plan->loops[nest->first_loop + i];
    const int64_t inner = length;
    for (int64_t at = loop.step; at < loop.extent; at += loop.step) {
      const int64_t offset = rett_smaller(at, loop.extent - loop.step) * loop.stride;
      for (int64_t j = 0; j < inner; j++)
        table[length++] = table[j] + offset;
    }
  }
}

/* Blocks are numbered along the plan's axes, the first fastest. Where the last two along an axis
 * overlap, they take turns instead, so blocks that write the same bytes have adjacent numbers. */
int rett_find_block(const rett_host_plan *plan, int64_t number, int64_t *block) {
  int64_t slab = plan->blocks;
  int place = 0;
  for (int i = plan->rank - 1, pairs = 0; i >= 0; i--) {
    const rett_host_axis *axis = &plan->axes[i];
    const int64_t step = (int64_t)axis->tile * axis->group;
    const int64_t count = rett_steps(axis->extent, step);
    slab /= count;
    int64_t index = number / slab;
    if (axis->overlaps && index >= count - 2) {
      number -= (count - 2) * slab;
      index = count - 2 + number % 2;
      place += (int)(number % 2) << pairs++;
      number /= 2;
    } else {
      number %= slab;
    }
    block[i] = index * step;
  }
  return place;
}

static rett_tile_place step_to(rett_tile_place place, const rett_host_axis *axis, int64_t index) {
  const int64_t start = rett_smaller(index, axis->extent - axis->tile);
  place.in += start * axis->in;
  place.out += start * axis->out;
  if (start < index)
    place.repeated[axis->repeats] = (int32_t)(index - start);
  return place;
}

int rett_list_tiles(const rett_host_plan *plan, const int64_t *block, rett_tile_place *tiles) {
  rett_tile_place first = {0};
  for (int i = 0; i < plan->rank; i++)
    if (plan->axes[i].group == 1)
      first = step_to(first, &plan->axes[i], block[i]);
  tiles[0] = first;
  int count = 1;
  for (int i = 0; i < plan->inner_rank; i++) {
    const rett_host_axis *axis = &plan->axes[plan->inner[i]];
    const int64_t start = block[plan->inner[i]];
    const int steps = (int)rett_smaller(axis->group, rett_steps(axis->extent - start, axis->tile));
    for (int step = steps - 1; step >= 0; step--)
      for (int j = 0; j < count; j++) {
        rett_tile_place place = step_to(tiles[j], axis, start + (int64_t)step * axis->tile);
        place.carried += step * axis->row_step;
        tiles[step * count + j] = place;
      }
    count *= steps;
  }
  return count;
}

/* Appends a block's runs on one side at *end, and returns the bytes of their lines. */
static int64_t list_runs(const rett_host_plan *plan, rett_table table, const char *origin,
                         int64_t *offsets, rett_run **end) {
  const int64_t bytes = table == RETT_RUNS_IN ? plan->in_run_bytes : plan->out_run_bytes;
  int64_t lines = 0;
  rett_fill_table(plan, &plan->nests[table], offsets);
  for (int i = 0; i < plan->nests[table].length; i++) {
    const uintptr_t first = (uintptr_t)(origin + offsets[i]);
    const uintptr_t last = first + bytes - 1;
    /* Fetching every run's ends at once overlaps their page walks. */
    __builtin_prefetch((const void *)first, 0, 2);
    __builtin_prefetch((const void *)last, 0, 2);
    *(*end)++ = (rett_run){first / RETT_LINE * RETT_LINE, last + 1};
    lines += (int64_t)(last / RETT_LINE - first / RETT_LINE + 1);
  }
  return lines * RETT_LINE;
}

rett_fetch rett_aim_fetch(const rett_host_job *job, const int64_t *block, float work,
                          rett_run_list *list) {
  const rett_host_plan *plan = job->plan;
  if (!plan || !(plan->in_run_bytes || plan->out_run_bytes))
    return (rett_fetch){0};
  const char *in = job->operands->in;
  const char *out = job->operands->out;
  for (int i = 0; block && i < plan->rank; i++) {
    const rett_host_axis *axis = &plan->axes[i];
    const int64_t size = rett_smaller((int64_t)axis->tile * axis->group, axis->extent);
    in += rett_smaller(block[i], axis->extent - size) * axis->in;
    out += rett_smaller(block[i], axis->extent - size) * axis->out;
  }
  rett_run *end = list->runs;
  int64_t bytes = 0;
  if (job->cold || plan->distant_input)
    bytes += list_runs(plan, RETT_RUNS_IN, in, list->offsets, &end);
  if (job->cold || plan->distant_output)
    bytes += list_runs(plan, RETT_RUNS_OUT, out, list->offsets, &end);
  if (bytes == 0)
    return (rett_fetch){0};
  *end = (rett_run){0, 0};
  const int64_t rate = (int64_t)((float)bytes * RETT_FETCH_UNIT / work) + 1;
  return (rett_fetch){list->runs[0], list->runs + 1, rate, 0};
}
