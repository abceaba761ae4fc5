/* What the GPU and host planners have in common: each ranks recipes, and builds a plan from one. */
#ifndef RETT_PLANNER_PLANNER_H
#define RETT_PLANNER_PLANNER_H

#include "kernels/operands.h"
#include "planner/shape.h"

enum {
  RETT_MAX_CANDIDATES = 256,
  RETT_MAX_PLAN_BYTES = 4096,
  RETT_RECIPE_SETTINGS = 8,
  RETT_IN_ALIGNMENT = 16, /* more alignment than these changes no plan */
  RETT_OUT_ALIGNMENT = 64
};

/* How a shape is about to be run. Known only at execute time, so a shape has a plan for each. */
typedef struct {
  uint8_t in_alignment, out_alignment; /* of the operands: powers of two, up to the limits above */
  uint8_t type;                        /* as in rett_scaling */
  bool accumulate;
  bool batched; /* one of many jobs submitted together */
} rett_usage;

/* The few numbers that tell one candidate from another. Only its planner knows their meaning. */
typedef struct {
  int32_t settings[RETT_RECIPE_SETTINGS];
} rett_recipe;

typedef struct {
  rett_recipe recipe;
  float seconds; /* predicted */
  float occupancy;
} rett_candidate;

/* A shape that is not empty and whose output does not overlap itself, and where it is to run. */
typedef struct {
  const rett_shape *shape;
  rett_usage usage;
  const void *hardware; /* the planner's own description of the device */
} rett_task;

/* A plan is plain bytes with no pointers, aligned as max_align_t. No entry allocates memory. */
typedef struct {
  /* Lists the best `capacity` candidates, best first, and returns how many. Zero means that the
   * device can run none. */
  int (*rank)(const rett_task *task, rett_candidate *ranked, int capacity);
  /* Builds a recipe that `rank` listed for this task, and returns the size of the plan. */
  size_t (*build)(const rett_task *task, const rett_recipe *recipe, void *plan);
  /* One line: the family, a space, then the settings. */
  void (*describe)(const void *plan, char *text, size_t capacity);
} rett_planner;

typedef struct {
  const void *plan;
  rett_operands operands;
} rett_job;

#endif
