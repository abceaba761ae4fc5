#include "examples/support/machine.h"

#include "examples/support/cli.h"

#include <librett/inspect.h>
#include <stdio.h>

struct machine open_machine(librettBackend backend) {
  struct machine machine = host_machine();
  if (backend != LIBRETT_BACKEND_HOST) {
    librettResult found =
        librettInspectDeviceName(LIBRETT_BACKEND_GPU, machine.name, sizeof machine.name);
    if (backend == LIBRETT_BACKEND_GPU)
      require(found);
    if (found != LIBRETT_SUCCESS)
      note("using the host: %s", librettLastError());
#if defined(LIBRETT_USES_CUDA) || defined(LIBRETT_USES_HIP)
    else
      machine = gpu_machine();
#endif
  }
  require(librettInspectDeviceName(machine.backend, machine.name, sizeof machine.name));
  return machine;
}

struct transfer {
  void (*move)(char *to, const char *from, int64_t bytes);
  char *to;
  const char *from;
  int64_t bytes;
};

static void run_transfer(const void *context) {
  const struct transfer *transfer = context;
  transfer->move(transfer->to, transfer->from, transfer->bytes);
}

double time_copy(const struct machine *machine, char *to, const char *from, int64_t bytes,
                 int repeats) {
  return machine->time(run_transfer, &(struct transfer){machine->copy, to, from, bytes}, repeats);
}

double time_stream_add(const struct machine *machine, char *to, const char *from, int64_t bytes,
                       int repeats) {
  return machine->time(run_transfer, &(struct transfer){machine->stream_add, to, from, bytes},
                       repeats);
}

double time_calls(const struct machine *machine, task_function *task, const void *context,
                  int calls, int repeats) {
  double samples[MAX_REPEATS];
  task(context);
  machine->wait();
  for (int round = 0; round < repeats; round++) {
    double start = seconds_now();
    for (int call = 0; call < calls; call++)
      task(context);
    machine->wait();
    samples[round] = (seconds_now() - start) / calls;
  }
  return quantile(samples, (size_t)repeats, 0.5);
}
