#include "kernels/host/run.h"
#include "kernels/host/kernels.h"
#include "kernels/host/run_strips.h"
#include "kernels/host/run_tiles.h"

#if defined(__x86_64__)

#include <cpuid.h>

const rett_kernels *const rett_kernel_sets[RETT_ISA_COUNT] = {
    &rett_baseline_kernels, &rett_avx2_kernels, &rett_avx512_kernels};

rett_isa rett_widest_isa(void) {
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512vl"))
    return RETT_AVX512;
  return __builtin_cpu_supports("avx2") ? RETT_AVX2 : RETT_BASELINE;
}

/* Zen 5 reaches the speed of a copy in order. */
rett_fetching rett_best_fetching(void) {
  enum { ZEN_5 = 0x1A - 0xF }; /* its extended family */
  unsigned version, unused[3];
  __builtin_cpu_init();
  __cpuid(1, version, unused[0], unused[1], unused[2]);
  return __builtin_cpu_is("amd") && (version >> 20 & 0xFF) >= ZEN_5 ? RETT_FETCH_IN_ORDER
                                                                    : RETT_FETCH_SPREAD;
}

#else

const rett_kernels *const rett_kernel_sets[RETT_ISA_COUNT] = {&rett_baseline_kernels};

rett_isa rett_widest_isa(void) {
  return RETT_BASELINE;
}

rett_fetching rett_best_fetching(void) {
  return RETT_FETCH_SPREAD;
}

#endif

size_t rett_scratch_bytes(const rett_host_plan *plan) {
  return plan->in_strips ? rett_strip_scratch_bytes(&plan->strips)
                         : rett_tile_scratch_bytes(&plan->tiles);
}

void rett_fetch_plan(const rett_host_plan *plan) {
  for (size_t at = 0; at < offsetof(rett_host_plan, tiles.axes) + RETT_LINE; at += RETT_LINE)
    __builtin_prefetch((const void *)((uintptr_t)plan + at));
}

static rett_tile_job as_tile_job(rett_host_job job) {
  return (rett_tile_job){job.plan && !job.plan->in_strips ? &job.plan->tiles : NULL, job.operands,
                         job.cold};
}

void rett_run_blocks(rett_host_job job, int64_t first, int64_t end, rett_host_job next,
                     char *scratch) {
  if (job.plan->in_strips)
    rett_run_strips(&job.plan->strips, job.operands, first, end, scratch);
  else
    rett_run_tiles(as_tile_job(job), first, end, as_tile_job(next), scratch);
}
