/* librett-plan-bench: what a call costs on the host, and how well the plan cache works. */
#include "benchmarks/suites/draw.h"
#include "examples/support/cli.h"
#include "examples/support/workspace.h"

#include <inttypes.h>
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

static const char usage[] =
    "Usage: librett-plan-bench [CASE_FILE] [OPTION]...\n"
    "Times planning: new and cached shapes, a stream of shapes, many threads, and the whole call\n"
    "beside an empty launch. The whole call uses the small suite of CASE_FILE, or a generated "
    "one.\n"
    "\n"
    "  --backend NAME  auto, gpu or host. Without a GPU, auto plans for a described one\n"
    "  --device NAME   plan for this described GPU; 'list' names them\n"
    "  --seed N        the seed of the shapes (default: 1)\n"
    "  --calls N       calls in each measurement of cached plans (default: 200000)\n"
    "  --threads N     the most threads to try (default: OpenMP's)\n"
    "  --help, --version\n";

enum {
  WARM_SHAPES = 64,
  CALLS_PER_NEW_SHAPE = 100, /* new shapes are slow to draw and to plan, so there are fewer */
  LARGEST_SMALL_BYTES = 16 << 20,
  ROUNDS = 7,
  CALLS_PER_ROUND = 100
};

struct bench {
  struct workspace space;
  struct dice dice;
  int calls, threads;
  int can_run; /* plans for a described device cannot */
};

struct shapes {
  struct tensor *tensors;
  struct job *jobs;
  int count;
};

static struct shapes draw_shapes(struct bench *bench, int count) {
  struct shapes shapes = {resize_array(NULL, (size_t)count, sizeof *shapes.tensors),
                          resize_array(NULL, (size_t)count, sizeof *shapes.jobs), count};
  for (int i = 0; i < count; i++) {
    shapes.tensors[i] = draw_small(&bench->dice, i);
    shapes.jobs[i] = place_tensor(&bench->space, &shapes.tensors[i]);
  }
  return shapes;
}

static void free_shapes(const struct shapes *shapes) {
  free(shapes->tensors);
  free(shapes->jobs);
}

static void plan_and_destroy(const void *context) {
  require(librettDestroy(plan_job(context)));
}

static void do_nothing(const void *context) {
  (void)context;
}

static librettCacheCounters read_counters(void) {
  librettCacheCounters counters;
  librettInspectCache(&counters);
  return counters;
}

static double percent_hits_since(librettCacheCounters before) {
  librettCacheCounters now = read_counters();
  double hits = (double)(now.hits - before.hits);
  return 100 * hits / fmax(1, hits + (double)(now.misses - before.misses));
}

struct latency {
  double median, p99;
};

static struct latency time_each(const struct bench *bench, task_function *task,
                                const struct shapes *shapes, int calls) {
  double *samples = resize_array(NULL, (size_t)calls, sizeof *samples);
  for (int i = 0; i < calls; i++) {
    const struct job *job = &shapes->jobs[i % shapes->count];
    double start = seconds_now();
    task(job);
    samples[i] = seconds_now() - start;
    if (task == call_job && i % CALLS_PER_ROUND == 0) /* a full queue would hold up the launches */
      bench->space.machine.wait();
  }
  struct latency latency = {quantile(samples, (size_t)calls, 0.5),
                            quantile(samples, (size_t)calls, 0.99)};
  free(samples);
  return latency;
}

static void print_latency(struct bench *bench, const char *name, task_function *task, int cached,
                          int calls) {
  struct shapes shapes = draw_shapes(bench, cached ? WARM_SHAPES : calls);
  if (cached)
    time_each(bench, task, &shapes, shapes.count);
  double clock = time_each(bench, do_nothing, &shapes, calls).median;
  librettCacheCounters before = read_counters();
  struct latency latency = time_each(bench, task, &shapes, calls);
  printf("  %-42s %10.0f %10.0f %7.1f%%\n", name, 1e9 * (latency.median - clock),
         1e9 * (latency.p99 - clock), percent_hits_since(before));
  free_shapes(&shapes);
}

static void bench_latency(struct bench *bench) {
  int few = bench->calls / CALLS_PER_NEW_SHAPE;
  printf("\n%-44s %10s %10s %8s\n", "Latency, less that of the clock", "median ns", "99th ns",
         "hits");
  print_latency(bench, "new shape: plan + destroy", plan_and_destroy, 0, few);
  print_latency(bench, "cached shape: plan + destroy", plan_and_destroy, 1, bench->calls);
  if (!bench->can_run || bench->space.machine.backend == LIBRETT_BACKEND_HOST)
    return;
  print_latency(bench, "new shape: plan + execute + destroy", call_job, 0, few);
  print_latency(bench, "cached shape: plan + execute + destroy", call_job, 1, few);
}

/* The n-th shape comes up in proportion to 1 / n, as popular tiles do. */
static void print_stream(struct bench *bench, int count) {
  struct shapes shapes = draw_shapes(bench, count);
  int *order = resize_array(NULL, (size_t)bench->calls, sizeof *order);
  for (int i = 0; i < bench->calls; i++)
    order[i] = ((int)(sqrt(count + 1) * draw_factor(&bench->dice, sqrt(count + 1))) - 1) % count;
  librettFinalize();
  librettCacheCounters before = read_counters();
  double start = seconds_now();
  for (int i = 0; i < bench->calls; i++)
    plan_and_destroy(&shapes.jobs[order[i]]);
  double seconds = seconds_now() - start;
  librettCacheCounters after = read_counters();
  printf("  %8d %7.1f%% %10" PRIu64 " %8" PRIu64 " %8.0f %8.0f\n", count,
         percent_hits_since(before), after.evictions - before.evictions, after.records,
         (double)after.bytes / KIB, 1e9 * seconds / bench->calls);
  free(order);
  free_shapes(&shapes);
}

static void bench_streams(struct bench *bench) {
  int capacity = (int)read_counters().capacity;
  printf("\nA stream of %d calls with Zipf's law, from an empty cache of %d records\n",
         bench->calls, capacity);
  printf("  %8s %8s %10s %8s %8s %8s\n", "shapes", "hits", "evictions", "records", "KiB",
         "mean ns");
  print_stream(bench, capacity / 4);
  print_stream(bench, capacity);
  print_stream(bench, capacity * 4);
}

/* The threads take the shapes in turn, so they share them if there are fewer than calls. */
static double plans_per_second(struct bench *bench, int threads, int count, int calls_each) {
  struct shapes shapes = draw_shapes(bench, count);
  double start = 0, end = 0;
#pragma omp parallel num_threads(threads)
  {
    for (int i = 0; i < (count < calls_each ? count : 1); i++) /* the thread's own warm-up */
      plan_and_destroy(&shapes.jobs[i]);
#pragma omp barrier
#pragma omp single
    start = seconds_now();
#pragma omp for schedule(static)
    for (int64_t i = 0; i < (int64_t)threads * calls_each; i++)
      plan_and_destroy(&shapes.jobs[i % count]);
#pragma omp single
    end = seconds_now();
  }
  free_shapes(&shapes);
  return (double)threads * calls_each / (end - start);
}

static void bench_threads(struct bench *bench) {
  int few = bench->calls / CALLS_PER_NEW_SHAPE;
  double cached_alone = 0, new_alone = 0;
  printf("\nMillions of plan + destroy a second\n  %7s %8s %8s %8s %8s\n", "threads", "cached",
         "speedup", "new", "speedup");
  for (int wanted = 1; wanted < 2 * bench->threads; wanted *= 2) {
    int threads = wanted < bench->threads ? wanted : bench->threads;
    double cached = plans_per_second(bench, threads, WARM_SHAPES, bench->calls);
    double fresh = plans_per_second(bench, threads, threads * few, few);
    if (threads == 1) {
      cached_alone = cached;
      new_alone = fresh;
    }
    printf("  %7d %8.2f %7.2fx %8.3f %7.2fx\n", threads, 1e-6 * cached, cached / cached_alone,
           1e-6 * fresh, fresh / new_alone);
  }
}

static void launch_nothing(const void *machine) {
  ((const struct machine *)machine)->launch_nothing();
}

static void bench_whole_call(struct bench *bench, const struct case_list *small) {
  const struct machine *machine = &bench->space.machine;
  int calls = machine->backend == LIBRETT_BACKEND_GPU ? CALLS_PER_ROUND : CALLS_PER_ROUND / 10;
  double *samples = resize_array(NULL, (size_t)small->count, sizeof *samples);
  for (int i = 0; i < small->count; i++) {
    struct job job = place_tensor(&bench->space, &small->cases[i].tensor);
    machine->poison(bench->space.output, job.span);
    samples[i] = time_calls(machine, call_job, &job, calls, ROUNDS);
    if (!output_is_right(&job))
      fail("wrong result for extents %s", format_tensor(&small->cases[i].tensor).extents);
  }
  printf("\nPlan + execute + destroy on the small suite, with the wait after %d calls\n", calls);
  printf("  median %.2f us", 1e6 * quantile(samples, (size_t)small->count, 0.5));
  printf(", quickest %.2f us, slowest %.2f us", 1e6 * samples[0], 1e6 * samples[small->count - 1]);
  if (machine->backend == LIBRETT_BACKEND_GPU)
    printf("; an empty launch %.2f us",
           1e6 * time_calls(machine, launch_nothing, machine, calls, ROUNDS));
  putchar('\n');
  free(samples);
}

static void open_device(struct bench *bench, librettBackend backend, const char *described) {
  struct machine *machine = &bench->space.machine;
  if (described && backend == LIBRETT_BACKEND_HOST)
    fail("--device names a GPU, but --backend is host");
  if (!described && backend == LIBRETT_BACKEND_DEFAULT &&
      librettInspectDeviceName(LIBRETT_BACKEND_GPU, machine->name, sizeof machine->name)) {
    printf("No GPU: %s\n", librettLastError());
    described = librettInspectDescribedDevice(0);
  }
  bench->can_run = !described;
  *machine = open_machine(described ? LIBRETT_BACKEND_HOST : backend);
  if (described) {
    require(librettInspectUseDescribedDevice(described));
    machine->backend = LIBRETT_BACKEND_GPU;
    printf("Planning for a described device, %s. Nothing is executed.\n", described);
  } else {
    printf("Device: %s\n", machine->name);
  }
  reserve(&bench->space, LARGEST_SMALL_BYTES);
}

static _Noreturn void list_devices(void) {
  for (int i = 0; librettInspectDescribedDevice(i); i++)
    puts(librettInspectDescribedDevice(i));
  exit(EXIT_SUCCESS);
}

int main(int argc, char **argv) {
  static const struct option options[] = {
      {"backend", required_argument, NULL, 'b'}, {"device", required_argument, NULL, 'd'},
      {"seed", required_argument, NULL, 's'},    {"calls", required_argument, NULL, 'c'},
      {"threads", required_argument, NULL, 't'}, STANDARD_OPTIONS};
  struct bench bench = {.dice = {1}, .calls = 200000, .threads = omp_get_max_threads()};
  librettBackend backend = LIBRETT_BACKEND_DEFAULT;
  const char *described = NULL;
  for (int option; (option = next_option(argc, argv, options, usage)) != -1;)
    if (option == 'b')
      backend = parse_backend(optarg);
    else if (option == 'd')
      described = optarg;
    else if (option == 's')
      bench.dice.state = (uint64_t)parse_integer("--seed", optarg, 0, MAX_SEED);
    else if (option == 'c')
      bench.calls = (int)parse_integer("--calls", optarg, 1000, 10000000);
    else
      bench.threads = (int)parse_integer("--threads", optarg, 1, 1024);
  if (argc - optind > 1)
    fail("'%s' is a second case file; give at most one", argv[optind + 1]);
  if (described && list_holds(described, "list"))
    list_devices();
  struct case_list small =
      argv[optind] ? read_cases(argv[optind]) : generate_cases(bench.dice.state);
  keep_suites(&small, "small");

  open_device(&bench, backend, described);
  if (bench.can_run) /* first, since it also loads the kernels */
    bench_whole_call(&bench, &small);
  bench_latency(&bench);
  bench_streams(&bench);
  bench_threads(&bench);
  close_workspace(&bench.space);
  free(small.cases);
  return EXIT_SUCCESS;
}
