/* What a candidate asks of the memory system. Either tensor, taken in address order, is a chain of
 * runs. What a break between two runs costs depends on how long it is until the next is touched,
 * and time is counted in the bytes that the whole grid moves meanwhile. */
#include "planner/gpu/cost.h"

#include <math.h>
#include <stdlib.h>

/* Scales of the memory that no runtime reports. */
#define BURST_BYTES 64.0F   /* what a miss fetches */
#define AHEAD_BYTES 256.0F  /* what it fetches when it reads ahead */
#define AHEAD_WASTE 0.15F   /* of the input, at most, is read ahead in vain */
#define QUEUE_BYTES 0x1p16F /* traffic within which accesses share an open page */
#define PAGE_BYTES 0x1p21F  /* of address translation */
#define HELD_SHARE 0.7F     /* of the L2 cache, which keeps some lines twice, holds both tensors */
#define REUSED_SHARE 0.2F   /* of it passes in each direction before a line is evicted */
#define LONG_RUN (1 << 16)  /* breaks rarer than this cost nothing */
#define NEVER 0x1p40F

/* Breaks for each byte of the tensor. */
typedef struct {
  float pieces;   /* all but those inside a block */
  float late;     /* where the next run comes after the queue has moved on */
  float split;    /* those of them inside a sector */
  float evicted;  /* bytes of bursts that two runs share, and that are fetched twice */
  float stranded; /* where the next run comes after the cache has moved on */
} breaks;

typedef struct {
  breaks sum;
  int64_t run;  /* bytes */
  int grain;    /* the alignment of runs */
  float cache;  /* traffic that evicts a line */
  float sector; /* bytes */
} chain;

static float share_beyond(float delay, float scale) {
  return delay / (delay + scale);
}

/* Runs join into ones of `longer` bytes. At `share` of the joints the next comes `delay` later; at
 * the others it is in the same block. */
static void join(chain *runs, int64_t longer, float share, float delay) {
  const float count = rett_most(1 / (float)runs->run - 1 / (float)longer, 0);
  const float grain = (float)rett_alignment(runs->run | runs->grain, (int64_t)BURST_BYTES);
  const float split = grain < runs->sector ? count * (1 - grain / runs->sector) : 0;
  const float near = rett_least((float)longer / BURST_BYTES, 1); /* several breaks share a burst */
  const float late = near * share * share_beyond(delay, QUEUE_BYTES);
  const float evicted = near * share * share_beyond(delay * delay, runs->cache * runs->cache);
  runs->sum.pieces += count * near * share;
  runs->sum.late += count * late;
  runs->sum.split += split * late;
  runs->sum.evicted += count * (BURST_BYTES - grain) * evicted;
  runs->sum.stranded += count * evicted;
  runs->run = longer;
}

static chain start_chain(const rett_task *task, int64_t run, int grain) {
  const rett_gpu_hardware *hardware = task->hardware;
  return (chain){.run = run,
                 .grain = grain,
                 .cache = (float)hardware->l2_bytes * REUSED_SHARE,
                 .sector = (float)hardware->sector_bytes};
}

/* The runs that are left have no neighbour: a view skips it, or the tensor ends. */
static breaks end_chain(chain *runs) {
  if (runs->run < LONG_RUN)
    join(runs, INT64_MAX, 1, NEVER);
  return runs->sum;
}

float rett_missed_share(const rett_task *task) {
  const rett_gpu_hardware *hardware = task->hardware;
  const float fill =
      2 * (float)rett_shape_volume(task->shape) / ((float)hardware->l2_bytes * HELD_SHARE);
  return share_beyond(fill * fill * fill * fill, 1);
}

/* For each byte of the tensor. */
typedef struct {
  breaks in, out;
  float pages;
  bool reads_ahead;
} traffic;

static void set_memory_terms(const rett_task *task, const traffic *counts, rett_cost *cost) {
  const breaks *in = &counts->in, *out = &counts->out;
  const float passes = task->usage.accumulate ? 3 : 2;
  const float pass = rett_pass_seconds(task), missed = pass * rett_missed_share(task);
  const float burst = missed * BURST_BYTES;
  float *terms = cost->terms;
  terms[RETT_TERM_STREAMED] = passes * missed;
  terms[RETT_TERM_CACHED] = passes * (pass - missed);
  terms[RETT_TERM_REFETCHED] = missed * in->evicted;
  terms[RETT_TERM_READ_PIECES] = burst * in->pieces;
  terms[RETT_TERM_WRITE_PIECES] = burst * out->pieces;
  terms[RETT_TERM_OLD_PIECES] = burst * out->pieces * (passes - 2);
  terms[RETT_TERM_READ_BREAKS] = counts->reads_ahead ? 0 : burst * in->late;
  terms[RETT_TERM_WRITE_BREAKS] = burst * out->late * (passes - 1);
  terms[RETT_TERM_WRITE_STRANDED] = burst * out->stranded;
  terms[RETT_TERM_PARTIAL_SECTORS] = burst * out->split;
  terms[RETT_TERM_PAGES] = burst * counts->pages;
}

/* When the neighbour along each axis is touched. */
typedef struct {
  float share[RETT_MAX_RANK], delay[RETT_MAX_RANK];
  float next_row, next_line; /* the delays to the box that continues each */
  float pages;               /* that a box touches */
} schedule;

/* Schedules an axis of the rows or of the lines, of which a box has `count`. `apart` of them lie
 * between neighbours along it. Returns the pages that it spreads a box over. */
static float schedule_box_axis(schedule *when, int axis, float extent, float stride, float apart,
                               float count, float next_box) {
  const float boxes = apart / count;
  when->share[axis] = apart * extent <= count ? 0 : rett_least(boxes, 1);
  when->delay[axis] = next_box * rett_most(boxes, 1);
  const float steps = rett_least(extent, rett_most(1 / boxes, 1));
  return 1 + (steps - 1) * rett_least(fabsf(stride) / PAGE_BYTES, 1);
}

static void schedule_box(const rett_box *box, schedule *when) {
  const rett_runs *runs = box->runs;
  const rett_split *split = &box->split;
  rett_box_grid grid;
  rett_box_grid_of(box, &grid);
  when->next_row = when->next_line = 0;
  float delay = (float)box->lines * (float)box->line_bytes;
  for (int place = 0, axis = split->out.axes; place < grid.rank; place++) {
    if (place == grid.column_place) {
      when->next_row = delay;
    } else if (place == grid.row_place) {
      when->next_line = delay;
    } else {
      while (!rett_box_walks(box, axis))
        axis++;
      when->share[axis] = 1;
      when->delay[axis++] = delay;
    }
    delay *= (float)grid.axes[place].extent;
  }

  float in_pages = 1, out_pages = 1, apart = 1;
  for (int axis = 0; axis < split->out.axes; axis++)
    if (!(split->shared_mask >> axis & 1)) {
      const float extent = (float)runs->axes[axis].extent;
      in_pages *= schedule_box_axis(when, axis, extent, (float)runs->axes[axis].in, apart,
                                    (float)box->rows, when->next_line);
      apart *= extent;
    }
  apart = 1;
  for (int i = 0; i < split->in.axes; i++) {
    const int axis = runs->in_order[i];
    if (!(split->shared_mask >> axis & 1)) {
      const float extent = (float)runs->axes[axis].extent;
      out_pages *= schedule_box_axis(when, axis, extent, (float)runs->axes[axis].out, apart,
                                     (float)box->layer_lines, when->next_row);
      apart *= extent;
    }
  }
  if (box->layers > 1) {
    const rett_axis *axis = &runs->axes[box->layer_axis];
    const float extent = (float)axis->extent, layers = (float)box->layers;
    in_pages *= schedule_box_axis(when, box->layer_axis, extent, (float)axis->in, 1, layers,
                                  when->next_line);
    out_pages *= schedule_box_axis(when, box->layer_axis, extent, (float)axis->out, 1, layers,
                                   when->next_line);
  }
  when->pages = in_pages + out_pages;
}

static breaks box_reads(const rett_task *task, const rett_box *box, const schedule *when) {
  const rett_runs *runs = box->runs;
  const rett_split *split = &box->split;
  const int64_t step = llabs(runs->step);
  chain reads = start_chain(task, box->columns * step, box->in_grain);
  if (split->cut)
    join(&reads, split->in.total * step,
         box->line_bytes >= split->out.total * runs->unit
             ? 0
             : (float)(split->out.granule * runs->unit) / (float)box->line_bytes,
         when->next_line);
  else
    join(&reads, split->in.total * step, 1, when->next_row);
  for (int i = split->in.axes; i < runs->in_axes && reads.run < LONG_RUN; i++) {
    const int axis = runs->in_order[i];
    join(&reads, reads.run * runs->axes[axis].extent, when->share[axis], when->delay[axis]);
  }
  return end_chain(&reads);
}

static breaks box_writes(const rett_task *task, const rett_box *box, const schedule *when) {
  const rett_runs *runs = box->runs;
  chain writes = start_chain(task, box->line_bytes, box->out_grain);
  join(&writes, box->split.out.total * runs->unit, 1, when->next_line);
  if (box->window >= writes.sector)
    writes.sum.split = 0;
  for (int axis = box->split.out.axes; axis < runs->out_axes && writes.run < LONG_RUN; axis++)
    join(&writes, writes.run * runs->axes[axis].extent, when->share[axis], when->delay[axis]);
  return end_chain(&writes);
}

void rett_box_traffic(const rett_task *task, rett_box *box, rett_cost *cost) {
  schedule when;
  schedule_box(box, &when);
  traffic counts = {.in = box_reads(task, box, &when), .out = box_writes(task, box, &when)};
  counts.reads_ahead = box->reads_ahead = counts.in.stranded * AHEAD_BYTES < AHEAD_WASTE;
  const float halo = (float)box->halo_rows / (float)box->rows;
  const float cache = start_chain(task, 1, 1).cache;
  const float skipped =
      rett_least((float)llabs(box->runs->step), BURST_BYTES) / (float)box->runs->unit - 1;
  counts.in.evicted +=
      halo * share_beyond(when.next_line * when.next_line, cache * cache) + skipped;
  counts.pages = when.pages / (float)(box->lines * box->line_bytes);
  set_memory_terms(task, &counts, cost);
}

/* The output bytes between neighbours along each axis. */
static void list_bytes_before(const rett_shape *shape, float *before) {
  float bytes = (float)shape->element_bytes;
  for (int axis = 0; axis < shape->rank; axis++) {
    before[axis] = bytes;
    bytes *= (float)shape->axes[axis].extent;
  }
}

float rett_gather_spread(const rett_shape *shape, int64_t window, int64_t granule) {
  uint8_t order[RETT_MAX_RANK];
  float before[RETT_MAX_RANK];
  rett_input_order(shape, order);
  list_bytes_before(shape, before);
  float useful = rett_least((float)shape->element_bytes, (float)window), span = useful;
  for (int i = 0; i < shape->rank; i++) {
    const rett_axis *axis = &shape->axes[order[i]];
    const float steps = rett_least((float)axis->extent, (float)window / before[order[i]]);
    if ((float)llabs(axis->in) > span + (float)granule)
      break;
    if (steps > 1) {
      useful *= steps;
      span += (steps - 1) * (float)llabs(axis->in);
    }
  }
  return (span + (float)(granule - rett_alignment(shape->element_bytes, granule))) / useful;
}

void rett_trivial_traffic(const rett_task *task, const rett_trivial_layout *layout,
                          rett_cost *cost) {
  const rett_shape *shape = task->shape;
  uint8_t order[RETT_MAX_RANK];
  float before[RETT_MAX_RANK];
  rett_input_order(shape, order);
  list_bytes_before(shape, before);
  const int block_bytes = RETT_GPU_THREADS * RETT_TRIVIAL_UNITS(layout->unit) * layout->unit;

  chain reads =
      start_chain(task, shape->element_bytes, task->usage.in_alignment % RETT_IN_ALIGNMENT);
  for (int i = 0; i < shape->rank && reads.run < LONG_RUN; i++) {
    const rett_axis *axis = &shape->axes[order[i]];
    if (llabs(axis->in) == reads.run)
      join(&reads, reads.run * axis->extent, rett_least(before[order[i]] / (float)block_bytes, 1),
           before[order[i]]);
  }
  const breaks in = end_chain(&reads);

  int64_t run = shape->element_bytes, starts = task->usage.out_alignment;
  for (int axis = 0; axis < shape->rank; axis++) {
    starts |= shape->axes[axis].out == run ? 0 : shape->axes[axis].out;
    run *= shape->axes[axis].out == run ? shape->axes[axis].extent : 1;
  }
  chain writes = start_chain(task, run, (int)rett_alignment(starts, RETT_OUT_ALIGNMENT));
  const breaks out = end_chain(&writes);

  float pages = 1;
  for (int axis = 0; axis < shape->rank && before[axis] < (float)block_bytes; axis++) {
    const float steps =
        rett_least((float)shape->axes[axis].extent, (float)block_bytes / before[axis]);
    pages *= 1 + (steps - 1) * rett_least((float)llabs(shape->axes[axis].in) / PAGE_BYTES, 1);
  }
  set_memory_terms(task, &(traffic){in, out, (pages + 1) / (float)block_bytes, false}, cost);
}
