/* A task as the host's planner sees it: its axes, and where its data is likely to be. */
#ifndef RETT_PLANNER_HOST_TENSOR_H
#define RETT_PLANNER_HOST_TENSOR_H

#include "planner/host/planner.h"

typedef enum {
  RETT_IN_PRIVATE_CACHE,
  RETT_IN_SHARED_CACHE,
  RETT_IN_MEMORY,
  RETT_STREAMED_FROM_CACHE, /* these two are for all that a streaming plan does */
  RETT_STREAMED_FROM_MEMORY,
  RETT_LEVELS
} rett_level;

/* The normal form with its element as axis 0, so that a long one can be cut like any other. */
typedef struct {
  const rett_shape *shape;
  const rett_cpu *cpu;
  rett_usage usage;
  int64_t volume;
  int64_t in_end;
  bool distant_input, distant_output; /* it spans too much to be in cache */
  rett_level in_level, out_level, stream_level;
  int threads;
  int rank;
  uint8_t by_input[RETT_HOST_MAX_AXES], by_output[RETT_HOST_MAX_AXES];
  rett_axis axes[RETT_HOST_MAX_AXES];
} rett_tensor;

void rett_open_tensor(const rett_task *task, rett_tensor *tensor);

static inline bool rett_can_stream(const rett_tensor *tensor) {
  return tensor->distant_output && !tensor->usage.accumulate;
}

static inline bool rett_may_fetch(const rett_tensor *tensor, bool input) {
  return tensor->usage.batched || (input ? tensor->distant_input : tensor->distant_output);
}

#endif
