/* librett-bench-mpi: times the distributed transpose beside its peers, on host memory. */
#include "benchmarks/suites/draw.h"
#include "examples/support/cli.h"
#include "mpi/programs/peers.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const char usage[] =
    "Usage: mpirun -n N librett-bench-mpi (CASES | --seed N) [OPTION...]\n"
    "\n"
    "Transposes each case from slabs to slabs, checks every result, and prints librett's time and\n"
    "its speed as a multiple of each peer's. \"messages\" is librett without shared memory.\n"
    "  CASES          a file in the form that librett-bench reads\n"
    "  --seed N       draw the suites matrix, tensor and small instead\n"
    "  --suite LIST   only these suites\n"
    "  --repeats N    samples of each method, taken in turn (default: 5)\n"
    "  --chunk SIZE   librett's chunk size\n"
    "  --no-peers     leave out MPI_Alltoallw and FFTW\n"
    "\n"
    "Also: --help, --version.\n";

enum { SEED, SUITE, REPEATS, CHUNK, NO_PEERS, OPTIONS };

static const struct option options[] = {
    {"seed", required_argument, NULL, SEED},       {"suite", required_argument, NULL, SUITE},
    {"repeats", required_argument, NULL, REPEATS}, {"chunk", required_argument, NULL, CHUNK},
    {"no-peers", no_argument, NULL, NO_PEERS},     STANDARD_OPTIONS};

/* A peer with two variants is given the time of the faster. */
enum { SHARED, MESSAGES, OWN_ROUTES };
enum { ALLTOALLW = OWN_ROUTES, FFTW, ALLTOALL, COPY, CONTENDERS };
enum { VARIANTS = 2 };

struct settings {
  int repeats, with_peers;
  size_t chunk_bytes;
};

struct summary {
  double log_sum, worst;
  int count;
};

static struct case_list draw_cases(uint64_t seed) {
  static const int element_sizes[] = {8, 16, 8, 4};
  struct case_list list = {0};
  struct dice dice = {seed};
  for (int i = 0; i < 4; i++) {
    struct tensor tensor = draw_tensor(&dice, 2, 8 << i % 2, 128.0 * MIB, 3);
    add_case(&list, "matrix", &tensor);
  }
  for (int i = 0; i < 12; i++) {
    struct tensor tensor = draw_tensor(&dice, 3 + i / 3, element_sizes[i % 4], 128.0 * MIB, 2);
    add_case(&list, "tensor", &tensor);
  }
  for (int i = 0; i < 12; i++) {
    struct tensor tensor = draw_tensor(&dice, 2 + i % 2, 8, (double)(16 * KIB << i / 2 * 2), 2);
    add_case(&list, "small", &tensor);
  }
  return list;
}

static void close_own(void *context) {
  require_together(librettMpiDestroy(((struct planned_trial *)context)->plan));
  free(context);
}

static struct method open_method(const struct trial *trial, int contender, int variant,
                                 const struct settings *settings) {
  if (contender == ALLTOALLW && settings->with_peers)
    return open_alltoallw(trial, variant);
  if (contender == FFTW && settings->with_peers)
    return open_fftw(trial, variant);
  if (contender == ALLTOALL && variant == 0)
    return open_alltoall(trial);
  if (contender == COPY && variant == 0)
    return open_copy(trial);
  if (contender >= OWN_ROUTES || variant > 0)
    return (struct method){0};
  librettMpiProblem problem = trial->problem;
  problem.chunkBytes = settings->chunk_bytes;
  problem.noSharedMemory = contender == MESSAGES;
  struct planned_trial *planned = resize_array(NULL, 1, sizeof *planned);
  *planned = plan_trial(trial, &problem);
  return (struct method){run_planned, planned, close_own, 1};
}

/* Leaves INFINITY for a contender that cannot do the trial. */
static void time_contenders(const struct trial *trial, const struct settings *settings,
                            double seconds[CONTENDERS]) {
  enum { METHODS = CONTENDERS * VARIANTS };
  static double samples[METHODS][MAX_REPEATS];
  struct method methods[METHODS];
  int calls[METHODS];
  for (int m = 0; m < METHODS; m++) {
    methods[m] = open_method(trial, m / VARIANTS, m % VARIANTS, settings);
    seconds[m / VARIANTS] = INFINITY;
    if (!methods[m].run)
      continue;
    reset_trial(trial);
    methods[m].run(methods[m].context);
    if (methods[m].transposes && !trial_is_right(trial))
      fail("the result of method %d is WRONG", m);
    calls[m] = calls_per_sample(methods[m].run, methods[m].context);
  }
  for (int repeat = 0; repeat < settings->repeats; repeat++)
    for (int m = 0; m < METHODS; m++)
      if (methods[m].run)
        samples[m][repeat] = time_together(methods[m].run, methods[m].context, calls[m]);
  for (int m = 0; m < METHODS; m++) {
    if (!methods[m].run)
      continue;
    seconds[m / VARIANTS] =
        fmin(seconds[m / VARIANTS], quantile(samples[m], (size_t)settings->repeats, 0.5));
    methods[m].close(methods[m].context);
  }
}

static void time_case(const struct tensor *tensor, const struct settings *settings,
                      double seconds[CONTENDERS]) {
  /* Each side cuts its slowest axis; if that is the same one, the output cuts the next. */
  int last = tensor->rank - 1, out_grid[LIBRETT_MAX_RANK];
  int cut = tensor->permutation[last] == last ? last - 1 : last;
  for (int i = 0; i <= last; i++)
    out_grid[i] = i == cut ? processes : 1;
  const librettMpiProblem problem = {.tensor = tensor_problem(tensor, LIBRETT_BACKEND_HOST),
                                     .output.grid = out_grid};
  const struct machine machine = host_machine();
  set_together(0);
  /* The peers may need room for an even share, or for the larger of the two blocks. */
  struct trial trial = open_trial(&machine, &problem, tensor_bytes(tensor));
  time_contenders(&trial, settings, seconds);
  close_trial(&trial);
  set_together(1);
}

static void report_case(const struct bench_case *item, const double seconds[CONTENDERS],
                        struct summary summaries[OWN_ROUTES][CONTENDERS]) {
  printf("%-8s %8.2f", item->suite, (double)tensor_bytes(&item->tensor) / MIB);
  for (int own = 0; own < OWN_ROUTES; own++) {
    printf(" | %9.1f", 1e6 * seconds[own]);
    for (int peer = OWN_ROUTES; peer < CONTENDERS; peer++) {
      double ratio = seconds[peer] / seconds[own];
      struct summary *summary = &summaries[own][peer];
      if (isinf(ratio)) {
        printf(" %9s", "-");
        continue;
      }
      printf(" %9.2f", ratio);
      summary->log_sum += log(ratio);
      summary->worst = summary->count++ ? fmin(summary->worst, ratio) : ratio;
    }
  }
  struct tensor_text text = format_tensor(&item->tensor);
  printf(" | %d %s %s\n", (int)item->tensor.element_size, text.extents, text.permutation);
  fflush(stdout);
}

static void report_summaries(struct summary summaries[OWN_ROUTES][CONTENDERS], int worst) {
  printf("%-17s", worst ? "worst" : "geometric mean");
  for (int own = 0; own < OWN_ROUTES; own++) {
    printf(" | %9s", "");
    for (int peer = OWN_ROUTES; peer < CONTENDERS; peer++) {
      const struct summary *summary = &summaries[own][peer];
      if (summary->count)
        printf(" %9.2f", worst ? summary->worst : exp(summary->log_sum / summary->count));
      else
        printf(" %9s", "-");
    }
  }
  putchar('\n');
}

int main(int argc, char **argv) {
  start_processes(&argc, &argv);
  const char *given[OPTIONS] = {[REPEATS] = "5"};
  for (int option; (option = next_option(argc, argv, options, usage)) != -1;)
    given[option] = optarg ? optarg : "";
  if (argc - optind != !given[SEED])
    fail("give one file of cases, or --seed; --help says more");
  const struct settings settings = {(int)parse_integer("--repeats", given[REPEATS], 1, MAX_REPEATS),
                                    !given[NO_PEERS],
                                    given[CHUNK] ? (size_t)parse_size("--chunk", given[CHUNK]) : 0};
  struct case_list list =
      given[SEED] ? draw_cases((uint64_t)parse_integer("--seed", given[SEED], 0, MAX_SEED))
                  : read_cases(argv[optind]);
  if (given[SUITE])
    keep_suites(&list, given[SUITE]);
  for (int i = 0; i < list.count; i++)
    if (list.cases[i].tensor.rank < 2 || tensor_bytes(&list.cases[i].tensor) > INT_MAX)
      fail("case %d needs at least 2 axes and, for the peers' counts, under 2 GiB", i + 1);

  struct summary summaries[OWN_ROUTES][CONTENDERS] = {0};
  printf("%-8s %8s", "suite", "MiB");
  for (int own = 0; own < OWN_ROUTES; own++)
    printf(" | %9s %9s %9s %9s %9s", own == SHARED ? "us" : "messages", "Alltoallw", "FFTW",
           "Alltoall", "memcpy");
  puts(" | case");
  for (int i = 0; i < list.count; i++) {
    double seconds[CONTENDERS];
    time_case(&list.cases[i].tensor, &settings, seconds);
    report_case(&list.cases[i], seconds, summaries);
  }
  report_summaries(summaries, 0);
  report_summaries(summaries, 1);
  free(list.cases);
  return EXIT_SUCCESS;
}
