/* The OpenMP backend. */
#include "kernels/host/kernels.h"
#include "planner/host/planner.h"
#include "src/core/backend.h"

#include <omp.h>

enum { BLOCK = 4096 };

static const rett_device host = {.backend = &rett_host_backend, .name = "host"};

static librettResult device_of(librett_gpuStream_t stream, const rett_device **device) {
  (void)stream;
  *device = &host;
  return LIBRETT_SUCCESS;
}

static void run_block(const rett_job *job, int64_t first, int64_t count) {
  const rett_shape *shape = job->plan;
  int64_t index[RETT_MAX_RANK];
  int64_t in = 0;
  int64_t out = 0;
  for (int i = 0; i < shape->rank; i++) {
    index[i] = first % shape->axes[i].extent;
    first /= shape->axes[i].extent;
    in += index[i] * shape->axes[i].in;
    out += index[i] * shape->axes[i].out;
  }
  for (; count > 0; count--) {
    rett_host_store(job->operands.out + out, job->operands.in + in, shape->element_bytes,
                    &job->operands.scaling);
    for (int i = 0; i < shape->rank; i++) {
      const int64_t step = index[i] + 1 < shape->axes[i].extent ? 1 : -index[i];
      index[i] += step;
      in += step * shape->axes[i].in;
      out += step * shape->axes[i].out;
      if (step == 1)
        break;
    }
  }
}

static void run(const rett_job *job) {
  const rett_shape *shape = job->plan;
  const int64_t elements = rett_shape_volume(shape) / shape->element_bytes;
#pragma omp parallel for if (elements > 1 << 18)
  for (int64_t first = 0; first < elements; first += BLOCK)
    run_block(job, first, elements - first < BLOCK ? elements - first : BLOCK);
}

static librettResult submit(const rett_device *device, const rett_job *jobs, size_t count,
                            librett_gpuStream_t stream) {
  (void)device;
  (void)stream;
  for (size_t i = 0; i < count; i++)
    run(&jobs[i]);
  return LIBRETT_SUCCESS;
}

static librettResult time_job(const rett_device *device, const rett_job *job, int repeats,
                              librett_gpuStream_t stream, double *seconds) {
  const double start = omp_get_wtime();
  for (int i = 0; i < repeats; i++)
    submit(device, job, 1, stream);
  *seconds = (omp_get_wtime() - start) / repeats;
  return LIBRETT_SUCCESS;
}

const rett_backend rett_host_backend = {
    .planner = &rett_host_planner, .device_of = device_of, .submit = submit, .time = time_job};
