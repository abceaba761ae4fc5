/* The GPU planner. It sees hardware as numbers, so it plans for any device on any machine. */
#ifndef RETT_PLANNER_GPU_PLANNER_H
#define RETT_PLANNER_GPU_PLANNER_H

#include "kernels/gpu/launch.h"
#include "planner/planner.h"

typedef struct rett_gpu_hardware {
  int processors; /* multiprocessors or compute units */
  int warp_size;
  int threads_per_processor;
  int registers_per_processor;
  int shared_bytes_per_processor;
  int shared_bytes_per_block; /* without opting in to more */
  int sector_bytes;           /* the least that the L2 cache reads or writes whole */
  int line_bytes;
  int64_t l2_bytes;
  double clock_hz;
  double memory_bytes_per_second; /* peak */

  /* The resident blocks of a kernel on one processor. Zero drops the candidate; a negative answer
   * means that the query failed, and the planner estimates from the limits above, as it does when
   * this is NULL. It is called for each candidate, from any thread, with shared_bytes a multiple of
   * RETT_GPU_SHARED_STEP, so it should remember its answers. */
  int (*occupancy)(const struct rett_gpu_hardware *hardware, int kernel, int shared_bytes);
} rett_gpu_hardware;

/* Its tasks carry a rett_gpu_hardware. */
extern const rett_planner rett_gpu_planner;

typedef struct {
  const char *name;
  rett_gpu_hardware hardware;
} rett_described_gpu;

/* Devices known by their data sheets; NULL past the last. */
const rett_described_gpu *rett_described_gpu_at(int index);

/* Starts one kernel, and returns zero or a status. The launch is dead once it returns. */
typedef int (*rett_gpu_launcher)(void *context, const rett_gpu_launch *launch);

/* Turns jobs into launches, many batched jobs to each. Stops at the first status and returns it. */
int rett_gpu_submit(const rett_job *jobs, size_t count, rett_gpu_launcher launcher, void *context);

#endif
