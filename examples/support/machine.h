/* Memory, copies, checks and timing on the host or the GPU, behind one table. None of it uses
 * librett, so it can judge librett. GPU work is queued on `stream`; the calls that return a figure
 * wait for it. */
#ifndef LIBRETT_SUPPORT_MACHINE_H
#define LIBRETT_SUPPORT_MACHINE_H

#include "examples/support/pattern.h"

#include <librett.h>

#define MAX_REPEATS 1000

typedef void task_function(const void *context);

struct machine {
  librettBackend backend;
  librett_gpuStream_t stream;
  char name[256];
  int64_t memory_bytes;
  int threads; /* that do the work on the host; 0 for a GPU */

  /* Aligned to 256 bytes or more, and rounded up to a multiple of that. */
  char *(*allocate)(int64_t bytes);
  void (*release)(char *memory);
  void (*poison)(char *memory, int64_t bytes);
  /* On the GPU, either side may be host memory. */
  void (*copy)(char *to, const char *from, int64_t bytes);
  /* to = 2 * from - to on floats: the traffic of an accumulation, without the permutation. */
  void (*stream_add)(char *to, const char *from, int64_t bytes);
  void (*fill)(char *buffer, const struct walk *walk);
  /* The number of the walk's units that differ from the pattern. */
  int64_t (*count_wrong)(const char *buffer, const struct walk *walk);
  /* Both come from `allocate`; `bytes` is a multiple of 16. */
  int (*differ)(const char *left, const char *right, int64_t bytes);
  /* Median seconds of `repeats` runs after a warm-up; on the GPU, device time alone. */
  double (*time)(task_function *task, const void *context, int repeats);
  void (*launch_nothing)(void);
  void (*wait)(void);
};

/* LIBRETT_BACKEND_DEFAULT picks the GPU, or says why not and picks the host. */
struct machine open_machine(librettBackend backend);

double time_copy(const struct machine *machine, char *to, const char *from, int64_t bytes,
                 int repeats);
double time_stream_add(const struct machine *machine, char *to, const char *from, int64_t bytes,
                       int repeats);
/* Wall-clock seconds per call over `calls` calls and one wait: the median of `repeats` rounds. */
double time_calls(const struct machine *machine, task_function *task, const void *context,
                  int calls, int repeats);

struct machine host_machine(void);
struct machine gpu_machine(void);

#endif
