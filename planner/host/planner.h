/* Plans for the CPU. The task's hardware is a rett_cpu, and the plan a rett_host_plan. */
#ifndef RETT_PLANNER_HOST_PLANNER_H
#define RETT_PLANNER_HOST_PLANNER_H

#include "kernels/host/plan.h"
#include "planner/planner.h"

typedef struct {
  rett_isa isa;
  bool permutes_bytes;   /* by run-time indices, which SSE2 cannot */
  int64_t private_cache; /* bytes in a core's second level */
  int64_t shared_cache;  /* the most bytes of a tensor that stay in the last level */
  int threads;           /* that are expected to share a tensor; any number can */
  rett_fetching fetching;
} rett_cpu;

/* How many of `most` threads are worth waking. */
static inline int rett_threads_for(double bytes, int most) {
  const double useful = bytes / (128 << 10);
  return useful < 2 ? 1 : useful < most ? (int)useful : most;
}

extern const rett_planner rett_host_planner;

#endif
