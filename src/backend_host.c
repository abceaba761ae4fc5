/* The OpenMP backend. */
#include "kernels/host/run.h"
#include "planner/host/planner.h"
#include "src/core/backend.h"
#include "src/core/error.h"

#include <math.h>
#include <omp.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#if defined(__x86_64__)
static const char *const isa_names[RETT_ISA_COUNT] = {"sse2", "avx2", "avx512"};
#elif defined(__aarch64__)
static const char *const isa_names[RETT_ISA_COUNT] = {"neon"};
#else
static const char *const isa_names[RETT_ISA_COUNT] = {"generic"};
#endif

static rett_cpu cpu;
static rett_device host = {.backend = &rett_host_backend, .hardware = &cpu};
static char refusal[256]; /* why there is no host device */

static void force_isa(const char *name) {
  char offered[64] = "";
  for (rett_isa isa = RETT_BASELINE; isa < RETT_ISA_COUNT && isa <= cpu.isa; isa++) {
    if (strcasecmp(name, isa_names[isa]) == 0) {
      cpu.isa = isa;
      return;
    }
    const size_t used = strlen(offered);
    (void)snprintf(offered + used, sizeof offered - used, " %s", isa_names[isa]);
  }
  (void)snprintf(refusal, sizeof refusal,
                 "LIBRETT_HOST_ISA is \"%.64s\", but this processor runs only:%s", name, offered);
}

/* Systems report nothing, or the sum over many cores, so neither is believed. */
static int64_t cache_bytes(int level, int64_t most) {
  const int64_t reported = sysconf(level);
  return reported <= 0 ? most / 2 : reported < most ? reported : most;
}

static int count_threads(double bytes) {
  if (rett_threads_for(bytes, 2) == 1 || omp_get_active_level() >= omp_get_max_active_levels())
    return 1;
  return rett_threads_for(bytes, omp_get_max_threads());
}

static void describe_host(void) {
  cpu.isa = rett_widest_isa();
  const char *forced = getenv("LIBRETT_HOST_ISA");
  if (forced && *forced)
    force_isa(forced);
  cpu.permutes_bytes = cpu.isa > RETT_BASELINE || strcmp(isa_names[cpu.isa], "neon") == 0;
  cpu.fetching = rett_best_fetching();
  cpu.threads = count_threads(INFINITY);
  cpu.private_cache = cache_bytes(_SC_LEVEL2_CACHE_SIZE, 2 << 20);
  cpu.shared_cache = cache_bytes(_SC_LEVEL3_CACHE_SIZE, 32 << 20) / 3; /* input, output, the rest */
  (void)snprintf(host.name, sizeof host.name, "host (%s)", isa_names[cpu.isa]);
}

static librettResult device_of(librett_gpuStream_t stream, const rett_device **device) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  (void)stream;
  pthread_once(&once, describe_host);
  if (*refusal)
    return RETT_FAIL(LIBRETT_INVALID_DEVICE, "%s", refusal);
  *device = &host;
  return LIBRETT_SUCCESS;
}

/* The block of a job that lies `bytes` into it. */
static int64_t block_at(const rett_host_plan *plan, double bytes) {
  const int64_t blocks = rett_count_blocks(plan);
  if (bytes >= (double)plan->volume)
    return blocks;
  return bytes <= 0 ? 0 : (int64_t)(bytes / (double)plan->volume * (double)blocks + 0.5);
}

/* With the jobs laid end to end, runs the part from byte `first` to byte `end`. Fixed shares keep
 * each thread on the same memory from call to call. */
static void run_share(const rett_job *jobs, size_t count, double first, double end, bool cold,
                      char *scratch) {
  double start = 0;
  for (size_t i = 0; i < count && start < end; i++) {
    const rett_host_plan *plan = jobs[i].plan;
    const int64_t first_block = block_at(plan, first - start);
    const int64_t end_block = block_at(plan, end - start);
    start += (double)plan->volume;
    if (i + 2 < count)
      rett_fetch_plan(jobs[i + 2].plan);
    rett_host_job next = {0};
    if (i + 1 < count && start < end)
      next = (rett_host_job){jobs[i + 1].plan, &jobs[i + 1].operands, cold};
    if (first_block < end_block)
      rett_run_blocks((rett_host_job){plan, &jobs[i].operands, cold}, first_block, end_block, next,
                      scratch);
  }
}

static librettResult submit(const rett_device *device, const rett_job *jobs, size_t count,
                            librett_gpuStream_t stream) {
  (void)stream;
  const rett_cpu *hardware = device->hardware;
  double bytes = 0;
  size_t scratch_bytes = 0;
  for (size_t i = 0; i < count; i++) {
    const rett_host_plan *plan = jobs[i].plan;
    const size_t needed = rett_scratch_bytes(plan);
    scratch_bytes = needed > scratch_bytes ? needed : scratch_bytes;
    bytes += (double)plan->volume;
  }
  const bool cold = bytes > (double)hardware->shared_cache;
  const int threads = count_threads(bytes);
  scratch_bytes += -scratch_bytes % RETT_PAGE;
  char *memory = malloc(threads * scratch_bytes + RETT_PAGE); /* aligned_alloc is much slower */
  if (!memory)
    return RETT_NO_MEMORY("the threads' tile buffers");
  char *scratch = memory + -(uintptr_t)memory % RETT_PAGE;
  if (threads == 1) {
    run_share(jobs, count, 0, INFINITY, cold, scratch);
  } else {
#pragma omp parallel num_threads(threads)
    {
      const int me = omp_get_thread_num();
      const int team = omp_get_num_threads();
      const int64_t share = (int64_t)(bytes / team);
      run_share(jobs, count, (double)(me * share),
                me + 1 == team ? INFINITY : (double)((me + 1) * share), cold,
                scratch + me * scratch_bytes);
    }
  }
  free(memory);
  return LIBRETT_SUCCESS;
}

static librettResult time_job(const rett_device *device, const rett_job *job, int repeats,
                              librett_gpuStream_t stream, double *seconds) {
  const double start = omp_get_wtime();
  for (int i = 0; i < repeats; i++)
    RETT_TRY(submit(device, job, 1, stream));
  *seconds = (omp_get_wtime() - start) / repeats;
  return LIBRETT_SUCCESS;
}

const rett_backend rett_host_backend = {
    .planner = &rett_host_planner, .device_of = device_of, .submit = submit, .time = time_job};
