/* What the GPU planner's files share: recipes, plans, and lists of digits. */
#ifndef RETT_PLANNER_GPU_PLAN_H
#define RETT_PLANNER_GPU_PLAN_H

#include "kernels/gpu/arguments.h"
#include "planner/gpu/planner.h"

/* The places of a recipe. One of all zeros is the trivial plan; the rest are boxes. */
enum {
  RETT_RECIPE_ROW_BYTES, /* aimed at, as is the next */
  RETT_RECIPE_BOX_BYTES,
  RETT_RECIPE_CUT, /* as for rett_split_runs */
  RETT_RECIPE_WINDOW,
  RETT_RECIPE_COLUMNS_FIRST, /* neighbouring blocks continue rows, not lines */
  RETT_RECIPE_READS_AHEAD
};

typedef struct {
  int kind, unit;
  bool arithmetic;
  bool joins_batch;
  uint32_t blocks, shared_bytes;
  union {
    rett_box_arguments box;
    rett_trivial_arguments trivial;
    struct { /* the same, with room for the digits of any rank */
      uint32_t skipped_blocks;
      rett_trivial_job job;
      rett_digit digits[RETT_MAX_RANK];
    } long_trivial;
  };
} rett_gpu_plan;

_Static_assert(sizeof(rett_gpu_plan) <= RETT_MAX_PLAN_BYTES, "a plan fits its buffer");

enum { RETT_MAX_GRID = INT32_MAX }; /* blocks, since kernels divide numbers of 31 bits */

/* Of no use for a number of 2^31 or more, by which the kernels divide in full. */
static inline rett_divisor rett_divisor_of(int64_t number) {
  if (number <= 1 || number > INT32_MAX)
    return (rett_divisor){0, 0};
  const uint64_t divisor = (uint64_t)number;
  const uint32_t shift = 64 - (uint32_t)__builtin_clzll(divisor - 1);
  return (rett_divisor){(uint32_t)((((UINT64_C(1) << shift) - divisor) << 32) / divisor + 1),
                        shift};
}

static inline rett_digit rett_digit_of(int64_t extent, int64_t in, int64_t out) {
  return (rett_digit){in, out, (uint64_t)extent, rett_divisor_of(extent)};
}

#endif
