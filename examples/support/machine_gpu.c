#include "examples/support/cli.h"
#include "examples/support/gpu_kernels.h"
#include "examples/support/machine.h"
#include "src/rett_gpu_runtime.h"

#include <inttypes.h>

/* Longer than the host takes to queue one run and its event: some 15 microseconds. */
#define DELAY_CYCLES_PER_RUN 30000

static gpuStream_t stream;
static gpu_counter *counter;
static gpuEvent_t events[MAX_REPEATS + 1];

static void require_gpu(gpuError_t error) {
  if (error != gpuSuccess)
    fail("the GPU runtime failed: %s", gpuGetErrorString(error));
}

static char *allocate(int64_t bytes) {
  void *memory = NULL;
  gpuError_t error = gpuMalloc(&memory, ((size_t)bytes / 256 + 1) * 256);
  if (error != gpuSuccess)
    fail("cannot allocate %" PRId64 " bytes on the GPU: %s", bytes, gpuGetErrorString(error));
  return memory;
}

static void release(char *memory) {
  require_gpu(gpuFree(memory));
}

static void wait_for_stream(void) {
  require_gpu(gpuGetLastError());
  require_gpu(gpuStreamSynchronize(stream));
}

static void poison(char *memory, int64_t bytes) {
  require_gpu(gpuMemsetAsync(memory, POISON_BYTE, (size_t)bytes, stream));
}

static void copy(char *to, const char *from, int64_t bytes) {
  require_gpu(gpuMemcpyAsync(to, from, (size_t)bytes, gpuMemcpyDefault, stream));
}

static void stream_add(char *to, const char *from, int64_t bytes) {
  launch_stream_add(to, from, bytes, stream);
}

static void fill(char *buffer, const struct walk *walk) {
  launch_fill(buffer, walk, stream);
}

static void clear_counter(void) {
  require_gpu(gpuMemsetAsync(counter, 0, sizeof *counter, stream));
}

static int64_t read_counter(void) {
  gpu_counter value = 0;
  copy((char *)&value, (const char *)counter, sizeof value);
  wait_for_stream();
  return (int64_t)value;
}

static int64_t count_wrong(const char *buffer, const struct walk *walk) {
  clear_counter();
  launch_count_wrong(buffer, walk, counter, stream);
  return read_counter();
}

static int differ(const char *left, const char *right, int64_t bytes) {
  clear_counter();
  launch_differ(left, right, bytes, counter, stream);
  return read_counter() != 0;
}

static void record(gpuEvent_t *event) {
  if (!*event)
    require_gpu(gpuEventCreate(event));
  require_gpu(gpuEventRecord(*event, stream));
}

/* The delay holds the stream while the runs are queued, so that the device never waits for the
 * host between two events. */
static double time_task(task_function *task, const void *context, int repeats) {
  task(context);
  launch_delay((int64_t)repeats * DELAY_CYCLES_PER_RUN, stream);
  record(&events[0]);
  for (int i = 0; i < repeats; i++) {
    task(context);
    record(&events[i + 1]);
  }
  wait_for_stream();

  double samples[MAX_REPEATS];
  for (int i = 0; i < repeats; i++) {
    float milliseconds = 0;
    require_gpu(gpuEventElapsedTime(&milliseconds, events[i], events[i + 1]));
    samples[i] = 1e-3 * milliseconds;
  }
  return quantile(samples, (size_t)repeats, 0.5);
}

static void launch_nothing(void) {
  launch_empty(stream);
}

struct machine gpu_machine(void) {
  if (!stream) {
    require_gpu(gpuStreamCreateWithFlags(&stream, gpuStreamNonBlocking));
    counter = (gpu_counter *)allocate(sizeof *counter);
  }
  size_t free_bytes = 0, total_bytes = 0;
  require_gpu(gpuMemGetInfo(&free_bytes, &total_bytes));
  return (struct machine){.backend = LIBRETT_BACKEND_GPU,
                          .stream = stream,
                          .memory_bytes = (int64_t)free_bytes,
                          .allocate = allocate,
                          .release = release,
                          .poison = poison,
                          .copy = copy,
                          .stream_add = stream_add,
                          .fill = fill,
                          .count_wrong = count_wrong,
                          .differ = differ,
                          .time = time_task,
                          .launch_nothing = launch_nothing,
                          .wait = wait_for_stream};
}
