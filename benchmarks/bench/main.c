/* librett-bench: times transposes beside a baseline in the same run, and checks every element. */
#include "benchmarks/bench/bench.h"

#include "examples/support/cli.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "Usage: librett-bench [CASE_FILE | --seed N] [OPTION]...\n"
    "Times transposes beside a baseline, checks every element, and prints their speed as a\n"
    "fraction of the baseline's. A case file has one case a line, such as: mine 8 64,32,16 2,0,1\n"
    "\n"
    "  --seed N            generate the cases (the default, with seed 1)\n"
    "  --suite LIST        only these suites. A seed gives " SPEED_SUITES "\n"
    "                      and on request " BATCH_SUITES " and sweep (1 KiB to 16 GiB)\n"
    "  --max-size SIZE     leave out larger cases, such as 64M (default: what fits in memory)\n"
    "  --print-cases       print the cases and stop\n"
    "  --backend NAME      auto, gpu or host\n"
    "  --mode LIST         what to time, and its baseline (default: plain):\n"
    "      plain             the model's choice; a copy\n"
    "      candidates        every candidate, with the model's regret; a copy\n"
    "      scale, conjugate  the plain transpose\n"
    "      accumulate        a streaming kernel that moves the same bytes\n"
    "      accumulate-all    the same for every candidate, in the CSV file\n"
    "      read-block, write-block   a sub-block with rows of 256 bytes or more; a copy\n"
    "      batch             each suite in one call; a loop of single calls\n"
    "      measured          the choice of librettMeasure; a copy\n"
    "  --candidates N      time only the model's best N (implies --mode candidates)\n"
    "  --input-offset N    move the input pointer by N elements\n"
    "  --output-offset N   move the output pointer by N elements\n"
    "  --repeats N         take the median of N runs (default: 7)\n"
    "  --csv FILE          write a row for each timing\n"
    "  --quiet             print only the summary\n"
    "  --help, --version\n";

/* In this order, since measuring changes the plans that follow it. */
static const struct {
  const char *name;
  case_mode *run; /* NULL: the batch mode */
} modes[] = {{"plain", bench_plain},
             {"candidates", bench_candidates},
             {"scale", bench_scale},
             {"conjugate", bench_conjugate},
             {"accumulate", bench_accumulate},
             {"accumulate-all", bench_accumulate_all},
             {"read-block", bench_read_block},
             {"write-block", bench_write_block},
             {"batch", NULL},
             {"measured", bench_measured}};

struct request {
  const char *case_file, *suites, *modes, *csv;
  int64_t seed, max_size; /* -1 where not given */
  int print_cases, quiet;
  librettBackend backend;
  struct settings settings;
};

static void apply_option(struct request *request, int option) {
  struct settings *settings = &request->settings;
  // clang-format off
  switch (option) {
  case 's': request->seed = parse_integer("--seed", optarg, 0, MAX_SEED); break;
  case 'u': request->suites = optarg; break;
  case 'x': request->max_size = parse_size("--max-size", optarg); break;
  case 'p': request->print_cases = 1; break;
  case 'b': request->backend = parse_backend(optarg); break;
  case 'm': request->modes = optarg; break;
  case 'n': settings->candidates = (int)parse_integer("--candidates", optarg, 1, INT32_MAX); break;
  case 'i': settings->input_offset = parse_integer("--input-offset", optarg, 0, MIB); break;
  case 'o': settings->output_offset = parse_integer("--output-offset", optarg, 0, MIB); break;
  case 'r': settings->repeats = (int)parse_integer("--repeats", optarg, 1, MAX_REPEATS); break;
  case 'c': request->csv = optarg; break;
  default: request->quiet = 1;
  }
  // clang-format on
}

static void require_known_modes(const char *list) {
  int named = 0, known = 0;
  for (const char *at = list; *(at += strspn(at, ", ")); at += strcspn(at, ", "))
    named++;
  for (int i = 0; i < COUNT_OF(modes); i++)
    known += list_holds(list, modes[i].name);
  if (known == 0 || known != named)
    fail("--mode is '%s'; --help lists the modes, and each may be named once", list);
}

static struct request read_request(int argc, char **argv) {
  static const struct option options[] = {{"seed", required_argument, NULL, 's'},
                                          {"suite", required_argument, NULL, 'u'},
                                          {"max-size", required_argument, NULL, 'x'},
                                          {"print-cases", no_argument, NULL, 'p'},
                                          {"backend", required_argument, NULL, 'b'},
                                          {"mode", required_argument, NULL, 'm'},
                                          {"candidates", required_argument, NULL, 'n'},
                                          {"input-offset", required_argument, NULL, 'i'},
                                          {"output-offset", required_argument, NULL, 'o'},
                                          {"repeats", required_argument, NULL, 'r'},
                                          {"csv", required_argument, NULL, 'c'},
                                          {"quiet", no_argument, NULL, 'q'},
                                          STANDARD_OPTIONS};
  struct request request = {.seed = -1, .max_size = -1, .settings = {.repeats = 7}};
  for (int option; (option = next_option(argc, argv, options, usage)) != -1;)
    apply_option(&request, option);
  request.case_file = argv[optind];
  if (argc - optind + (request.seed >= 0) > 1)
    fail("give one case file or --seed, but '%s' is a second source of cases", argv[argc - 1]);
  if (!request.modes)
    request.modes = request.settings.candidates ? "candidates" : "plain";
  if (!request.settings.candidates)
    request.settings.candidates = LIBRETT_MAX_CANDIDATES;
  if (!request.suites && !request.case_file)
    request.suites = list_holds(request.modes, "batch") ? BATCH_SUITES : SPEED_SUITES;
  require_known_modes(request.modes);
  return request;
}

static struct case_list load_cases(const struct request *request) {
  struct case_list list = request->case_file
                              ? read_cases(request->case_file)
                              : generate_cases(request->seed < 0 ? 1 : (uint64_t)request->seed);
  if (request->suites)
    keep_suites(&list, request->suites);
  if (request->max_size >= 0)
    drop_larger_than(&list, request->max_size);
  return list;
}

static void reserve_for_all(struct workspace *space, struct case_list *list, int buffers) {
  int dropped = drop_larger_than(list, space->machine.memory_bytes * 3 / 4 / buffers);
  if (dropped)
    note("leaving out %d cases that do not fit in memory", dropped);
  if (list->count == 0)
    fail("no case is left to run");
  int64_t largest = 0;
  for (int i = 0; i < list->count; i++)
    if (tensor_bytes(&list->cases[i].tensor) > largest)
      largest = tensor_bytes(&list->cases[i].tensor);
  reserve(space, largest);
}

static void run_mode(struct workspace *space, const struct case_list *list, case_mode *run) {
  for (int first = 0, end = 1; first < list->count; first = end++) {
    const struct bench_case *subject = &list->cases[first];
    report_progress(first, list->count);
    if (run) {
      struct tensor_text text = format_tensor(&subject->tensor);
      set_subject("%s %" PRId64 " %s %s", subject->suite, subject->tensor.element_size,
                  text.extents, text.permutation);
      run(space, subject);
    } else {
      while (end < list->count && strcmp(list->cases[end].suite, subject->suite) == 0)
        end++;
      set_subject("%s", subject->suite);
      bench_batch(space, subject, end - first);
    }
  }
  report_progress(list->count, list->count);
  set_subject("%s", "");
}

static int run_modes(const struct request *request, struct case_list *list) {
  struct workspace space = {.machine = open_machine(request->backend),
                            .settings = request->settings};
  open_report(request->csv, request->quiet, &space);
  printf("Device: %s\n", space.machine.name);
  reserve_for_all(&space, list, list_holds(request->modes, "candidates") ? 3 : 2);
  for (int i = 0; i < COUNT_OF(modes); i++)
    if (list_holds(request->modes, modes[i].name))
      run_mode(&space, list, modes[i].run);
  close_workspace(&space);
  return close_report();
}

int main(int argc, char **argv) {
  struct request request = read_request(argc, argv);
  struct case_list list = load_cases(&request);
  int wrong = 0;
  if (request.print_cases)
    print_cases(&list);
  else
    wrong = run_modes(&request, &list);
  free(list.cases);
  return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
