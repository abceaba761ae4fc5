/* Bad arguments on one process, the last. None of them may leave another process waiting. */
#include "tests/mpi/interpose.h"
#include "tests/mpi/spread.h"

#include <stdio.h>

#define TENSOR .tensor.rank = 2, .tensor.backend = LIBRETT_BACKEND_HOST
#define EXTENTS .tensor.extents = extents
#define DOUBLES .tensor.elementSize = 8
#define USUAL TENSOR, EXTENTS, DOUBLES

static const int64_t extents[] = {60, 40};
static const int two_parts[] = {2, 1}, one_part[] = {1, 1};
static const librettMpiProblem usual = {USUAL};

typedef struct {
  librettMpiProblem problem;
  const char *words;
} refusal;

static const refusal invalid[] = {
    {{TENSOR, DOUBLES}, "extents is NULL"},
    {{TENSOR, EXTENTS}, "elementSize is 0"},
    {{TENSOR, DOUBLES, .tensor.extents = (int64_t[]){3, -2}}, "extents[1] is -2"},
    {{TENSOR, DOUBLES, .tensor.extents = (int64_t[]){1L << 40, 1L << 40}}, "extents[1]"},
    {{.tensor.rank = 65, EXTENTS, DOUBLES}, "rank is 65"},
    {{.tensor.backend = 7, DOUBLES}, "backend is 7"},
    {{USUAL, .tensor.permutation = (int[]){1, 1}}, "permutation[1] repeats"},
    {{USUAL, .tensor.outputStrides = (int64_t[]){0, 1}}, "overlap"},
    {{USUAL, .input.grid = (int[]){1, 0}}, "input.grid[1] is 0"},
    {{USUAL, .output.grid = (int[]){1, 99}}, "output.grid[1] = 99 makes 99 blocks"},
    {{USUAL, .input.sizes = (const int64_t *[]){(int64_t[]){59}, NULL}}, "add up to 59"},
    {{USUAL, .input.sizes = (const int64_t *[]){(int64_t[]){61}, NULL}}, "sizes[0][0] is 61"},
    {{USUAL, .output.sizes = (const int64_t *[]){(int64_t[]){-1}, NULL}}, "sizes[0][0] is -1"},
    {{USUAL, .input = {one_part, NULL, (int[]){99}}}, "input.owners[0] is 99"},
    {{USUAL, .workspaceBytes = 255}, "workspaceBytes is 255"},
    {{USUAL, .chunkBytes = 63}, "chunkBytes is 63"},
    {{USUAL, .reserved[3] = 1}, "reserved[3]"}};

/* These need two processes. */
static const refusal differing[] = {
    {{USUAL, .output = {two_parts, NULL, (int[]){1, 1}}}, "output.owners[1] repeats process 1"},
    {{.tensor = {1, extents, .backend = LIBRETT_BACKEND_HOST}, DOUBLES}, "rank is 1, but 2 on"},
    {{TENSOR, DOUBLES, .tensor.extents = (int64_t[]){60, 41}}, "extents[1] is 41, but 40 on"},
    {{TENSOR, EXTENTS, .tensor.elementSize = 4}, "elementSize is 4, but 8 on"},
    {{USUAL, .tensor.permutation = (int[]){1, 0}}, "permutation[0] is 1, but 0 on"},
    {{USUAL, .tensor.type = LIBRETT_FLOAT64}, "type is 4, but 0 on"},
    {{USUAL, .tensor.order = LIBRETT_ROW_MAJOR}, "order is 1, but 0 on"},
    {{USUAL, .input.grid = two_parts}, "input.grid[0] is 2, but 1 on"},
    {{USUAL, .output.grid = two_parts}, "output.grid[0] is 2, but 1 on"},
    {{USUAL, .input.sizes = (const int64_t *[]){NULL, (int64_t[MOST_PROCESSES]){40}}},
     "input.sizes differ"},
    {{USUAL, .output.owners = (int[]){1, 0, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}},
     "output.owners differ"},
    {{USUAL, .chunkBytes = 4096}, "is 4096, but"},
    {{USUAL, .workspaceBytes = 1 << 30}, "workspaceBytes is 1073741824, but"},
    {{USUAL, .noSharedMemory = 1}, "noSharedMemory is 1, but 0 on"}};

static bool is_odd_one(void) {
  return process == processes - 1;
}

static void check_refusal(const librettMpiProblem *odd, const char *words) {
  char culprit[32];
  snprintf(culprit, sizeof culprit, "process %d: ", processes - 1);
  librettMpiPlan plan = (librettMpiPlan)culprit;
  const librettResult status = librettMpiCreate(&plan, is_odd_one() ? odd : &usual, MPI_COMM_WORLD);
  assert_all_fail(status, LIBRETT_INVALID_PARAMETER, words);
  assert_all_fail(status, LIBRETT_INVALID_PARAMETER, culprit);
  assert_everywhere(plan == NULL, "a failed plan is not NULL");
}

START_TEST(invalid_problems) {
  check_refusal(&invalid[_i].problem, invalid[_i].words);
}
END_TEST

START_TEST(differing_problems) {
  check_refusal(&differing[_i].problem, differing[_i].words);
}
END_TEST

START_TEST(defaults_may_be_spelt_out) {
  const librettMpiProblem spelt = {USUAL, .tensor.permutation = (int[]){0, 1},
                                   .input.grid = (int[]){1, processes}};
  librettMpiPlan plan = NULL;
  assert_all_succeed(librettMpiCreate(&plan, is_odd_one() ? &spelt : &usual, MPI_COMM_WORLD));
  assert_all_succeed(librettMpiDestroy(plan));
}
END_TEST

START_TEST(null_arguments) {
  librettMpiPlan plan = NULL;
  char text[8];
  check_refusal(NULL, "the problem is NULL");
  assert_all_fail(librettMpiCreate(is_odd_one() ? NULL : &plan, &usual, MPI_COMM_WORLD),
                  LIBRETT_INVALID_PARAMETER, "the pointer to the plan is NULL");
  assert_all_fail(librettMpiCreate(&plan, &usual, MPI_COMM_NULL), LIBRETT_INVALID_PARAMETER,
                  "MPI_COMM_NULL");
  assert_all_fail(librettMpiRun(NULL, text, text, NULL, NULL, NULL), LIBRETT_INVALID_PLAN, "NULL");
  assert_all_fail(librettMpiDescribe(NULL, text, sizeof text), LIBRETT_INVALID_PLAN, "NULL");
  assert_all_fail(librettMpiGetBlocks(&usual, MPI_COMM_WORLD, -1, NULL, NULL),
                  LIBRETT_INVALID_PARAMETER, "process is -1");
  assert_all_succeed(librettMpiDestroy(NULL));
}
END_TEST

START_TEST(intercommunicator) {
  MPI_Comm half, between;
  librettMpiPlan plan = NULL;
  MPI_Comm_split(MPI_COMM_WORLD, process % 2, 0, &half);
  MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, 1 - process % 2, 0, &between);
  assert_all_fail(librettMpiCreate(&plan, &usual, between), LIBRETT_INVALID_PARAMETER,
                  "intercommunicator");
  MPI_Comm_free(&between);
  MPI_Comm_free(&half);
}
END_TEST

/* Between slabs, every process needs data from the one that fails. */
START_TEST(bad_operands) {
  static spread s;
  test_case whole = case_from_text(8, "240,360", "1,0");
  whole.backend = LIBRETT_BACKEND_HOST;
  spread_in_slabs(&s, &whole);
  spread_fill(&s, MEMORY_HOST);
  s.problem.noSharedMemory = _i;
  s.problem.chunkBytes = 8192;
  librettMpiPlan plan = NULL;
  assert_all_succeed(librettMpiCreate(&plan, &s.problem, MPI_COMM_WORLD));

  const struct {
    const void *input;
    void *output;
    const librettScalar *alpha;
    const char *words;
  } runs[] = {{NULL, s.output, NULL, "the input pointer is NULL"},
              {s.input, NULL, NULL, "the output pointer is NULL"},
              {s.output + 8, s.output, NULL, "cannot run in place"},
              {s.input, s.output, &(librettScalar){2, 0}, "alpha is (2, 0)"}};
  for (size_t i = 0; i < sizeof runs / sizeof *runs; i++) {
    const librettResult status =
        is_odd_one() ? librettMpiRun(plan, runs[i].input, runs[i].output, runs[i].alpha, NULL, NULL)
                     : spread_run(&s, plan);
    assert_all_fail(status, LIBRETT_INVALID_PARAMETER,
                    is_odd_one() ? runs[i].words : "failed and sent no data");
    assert_all_succeed(spread_run(&s, plan));
    assert_everywhere(spread_is_right(&s), "wrong result after a refused run");
  }
  assert_all_succeed(librettMpiDestroy(plan));
  spread_free(&s);
}
END_TEST

TCase *refusal_tests(void) {
  TCase *tests = tcase_create("refusals");
  tcase_add_checked_fixture(tests, reset_interposer, NULL);
  tcase_add_loop_test(tests, invalid_problems, 0, sizeof invalid / sizeof *invalid);
  if (processes > 1) {
    tcase_add_loop_test(tests, differing_problems, 0, sizeof differing / sizeof *differing);
    tcase_add_test(tests, intercommunicator);
  }
  tcase_add_test(tests, defaults_may_be_spelt_out);
  tcase_add_test(tests, null_arguments);
  tcase_add_loop_test(tests, bad_operands, 0, 2);
  return tests;
}
