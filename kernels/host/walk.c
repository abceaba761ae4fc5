#include "kernels/host/walk.h"

void rett_fill_table(const rett_tile_plan *plan, const rett_nest *nest, int64_t origin,
                     int64_t *table) {
  if (nest->length == 0)
    return;
  const rett_loop *loop = &plan->loops[nest->first_loop];
  const rett_loop *const end = loop + nest->loops;
  const int64_t base = origin + nest->base;
  const rett_loop first = loop < end ? *loop++ : (rett_loop){0, 1, 1};
  const int64_t last = first.extent - first.step;
  int64_t length = 0;
  for (int64_t at = 0; at < last; at += first.step)
    table[length++] = base + at * first.stride;
  table[length++] = base + last * first.stride;
  for (; loop < end; loop++) {
    const rett_loop outer = *loop;
    const int64_t inner = length;
    for (int64_t at = outer.step; at < outer.extent; at += outer.step) {
      const int64_t offset = rett_smaller(at, outer.extent - outer.step) * outer.stride;
      for (int64_t j = 0; j < inner; j++)
        table[length++] = table[j] + offset;
    }
  }
}

/* Blocks are numbered along the plan's axes, the first fastest. Where the last two along an axis
 * overlap, they take turns instead, so blocks that write the same bytes have adjacent numbers. */
int rett_find_block(const rett_tile_plan *plan, int64_t number, int64_t *block) {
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

static rett_tile_place step_to(const rett_tile_plan *plan, rett_tile_place place,
                               const rett_host_axis *axis, int64_t index) {
  const int64_t start = rett_smaller(index, axis->extent - axis->tile);
  place.in += start * axis->in;
  place.out += start * axis->out;
  place.continued |= axis->chained && start < axis->extent - axis->tile;
  if (start < index)
    place.repeated[axis->repeats] = (int32_t)(index - start) * plan->repeat_unit[axis->repeats];
  return place;
}

int rett_list_tiles(const rett_tile_plan *plan, const int64_t *block, rett_tile_place *tiles) {
  rett_tile_place first = {0};
  for (int i = 0; i < plan->rank; i++)
    if (plan->axes[i].group == 1)
      first = step_to(plan, first, &plan->axes[i], block[i]);
  tiles[0] = first;
  int count = 1;
  for (int i = 0; i < plan->inner_rank; i++) {
    const rett_host_axis *axis = &plan->axes[plan->inner[i]];
    const int64_t start = block[plan->inner[i]];
    const int steps = (int)rett_smaller(axis->group, rett_steps(axis->extent - start, axis->tile));
    for (int step = steps - 1; step >= 0; step--)
      for (int j = 0; j < count; j++) {
        rett_tile_place place = step_to(plan, tiles[j], axis, start + (int64_t)step * axis->tile);
        place.carried += step * axis->row_step;
        tiles[step * count + j] = place;
      }
    count *= steps;
  }
  return count;
}

/* Appends a block's stretches on one side, and returns the end of the list. */
static int64_t *list_stretches(const rett_tile_plan *plan, rett_table table, const char *origin,
                               int64_t *list) {
  rett_fill_table(plan, &plan->nests[table], (int64_t)(uintptr_t)origin, list);
  return list + plan->nests[table].length;
}

rett_fetch rett_aim_fetch(const rett_tile_job *job, const int64_t *block, int64_t work,
                          int64_t stretches[RETT_FETCH_ROOM]) {
  const rett_tile_plan *plan = job->plan;
  if (!plan || !(plan->nests[RETT_RUNS_IN].length || plan->nests[RETT_RUNS_OUT].length))
    return (rett_fetch){0};
  const char *in = job->operands->in;
  const char *out = job->operands->out;
  for (int i = 0; block && i < plan->rank; i++) {
    const rett_host_axis *axis = &plan->axes[i];
    const int64_t size = rett_smaller((int64_t)axis->tile * axis->group, axis->extent);
    in += rett_smaller(block[i], axis->extent - size) * axis->in;
    out += rett_smaller(block[i], axis->extent - size) * axis->out;
  }
  int64_t *end = stretches;
  if (job->cold || plan->distant_input)
    end = list_stretches(plan, RETT_RUNS_IN, in, end);
  if (job->cold || plan->distant_output)
    end = list_stretches(plan, RETT_RUNS_OUT, out, end);
  return rett_pace_fetch(stretches, end - stretches, work, plan->fetching);
}
