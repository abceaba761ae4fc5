/* The cost model. A candidate's causes of time are counted, turned into seconds by the device's
 * figures, and weighted. Four limits overlap, so they combine as a smooth maximum. */
#ifndef RETT_PLANNER_GPU_COST_H
#define RETT_PLANNER_GPU_COST_H

#include "planner/gpu/box.h"
#include "planner/gpu/trivial.h"

typedef enum {
  RETT_LIMIT_MEMORY,  /* the L2 cache and what lies behind it */
  RETT_LIMIT_ISSUE,   /* instructions */
  RETT_LIMIT_ACCESS,  /* the load and store unit, with the banks of shared memory */
  RETT_LIMIT_LATENCY, /* waves of blocks, each waiting for its own chain of events */
  RETT_LIMITS,
  RETT_SERIAL = RETT_LIMITS /* overlaps with nothing */
} rett_limit;

typedef enum {
#define RETT_TERM(name, limit, weight) RETT_TERM_##name,
#include "planner/gpu/weights.def"
#undef RETT_TERM
  RETT_TERMS
} rett_term;

/* In seconds, before weighting. */
typedef struct {
  float terms[RETT_TERMS];
} rett_cost;

float rett_cost_seconds(const rett_cost *cost);

/* Unlike fminf and fmaxf, these are one instruction. */
static inline float rett_least(float a, float b) {
  return a < b ? a : b;
}

static inline float rett_most(float a, float b) {
  return a > b ? a : b;
}

/* The time to read the tensor once at the memory's peak rate. */
static inline float rett_pass_seconds(const rett_task *task) {
  const rett_gpu_hardware *hardware = task->hardware;
  return (float)rett_shape_volume(task->shape) / (float)hardware->memory_bytes_per_second;
}

/* The share of that which the L2 cache cannot hold. */
float rett_missed_share(const rett_task *task);

/* These set the terms for traffic. The first also decides whether the box reads ahead. */
void rett_box_traffic(const rett_task *task, rett_box *box, rett_cost *cost);
void rett_trivial_traffic(const rett_task *task, const rett_trivial_layout *layout,
                          rett_cost *cost);

/* These set the others. `resident` counts blocks on a processor; `conflicts` is as
 * rett_box_avoid_conflicts returns. */
void rett_box_work(const rett_task *task, const rett_box *box, int resident, float conflicts,
                   rett_cost *cost);
void rett_trivial_work(const rett_task *task, const rett_trivial_layout *layout, int resident,
                       rett_cost *cost);

/* The pieces of `granule` bytes that the input is read in, for each such piece of output, when
 * `window` neighbouring bytes of the output are gathered together. */
float rett_gather_spread(const rett_shape *shape, int64_t window, int64_t granule);

#endif
