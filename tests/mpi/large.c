/* Over 2^31 bytes from process 0 to process 1. */
#include "tests/mpi/harness.h"

#include <sys/mman.h>

enum { COLUMNS = 16411, ROWS = 16383 };

#define ELEMENTS ((int64_t)COLUMNS * ROWS)
_Static_assert(ELEMENTS * 8 > INT32_MAX, "more than an MPI count holds");

static int64_t *block;

static const struct {
  bool transposed, shared;
  size_t chunk_bytes;
} routes[] = {{true, true, 0}, {true, false, 0}, {false, false, SIZE_MAX}};

static int64_t count_wrong(bool transposed, int64_t salt) {
  int64_t wrong = 0;
  for (int64_t column = 0; column < COLUMNS; column++)
    for (int64_t row = 0; row < ROWS; row++) {
      const int64_t index = column * ROWS + row;
      wrong += block[index] != salt + (transposed ? row * COLUMNS + column : index);
    }
  return wrong;
}

START_TEST(one_large_piece) {
  const librettMpiProblem problem = {
      .tensor = {.rank = 2,
                 .extents = (int64_t[]){COLUMNS, ROWS},
                 .permutation = routes[_i].transposed ? (int[]){1, 0} : NULL,
                 .elementSize = sizeof *block,
                 .backend = LIBRETT_BACKEND_HOST},
      .input = {.grid = (int[]){1, 1}},
      .output = {.grid = (int[]){1, 1}, .owners = (int[]){1}},
      .chunkBytes = routes[_i].chunk_bytes,
      .workspaceBytes = (size_t)4 << 30,
      .noSharedMemory = !routes[_i].shared};
  for (int64_t index = 0; process == 0 && index < ELEMENTS; index++)
    block[index] = _i + 1 + index;
  librettMpiPlan plan = NULL;
  assert_all_succeed(librettMpiCreate(&plan, &problem, MPI_COMM_WORLD));
  assert_all_succeed(librettMpiRun(plan, block, block, NULL, NULL, NULL));
  assert_everywhere(process != 1 || count_wrong(routes[_i].transposed, _i + 1) == 0,
                    "wrong result");
  assert_all_succeed(librettMpiDestroy(plan));
}
END_TEST

Suite *test_suite(void) {
  start_mpi();
  block = mmap(NULL, ELEMENTS * sizeof *block, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
               -1, 0);
  if (block == MAP_FAILED)
    test_die("no memory for the block");
  madvise(block, ELEMENTS * sizeof *block, MADV_HUGEPAGE);
  TCase *tests = tcase_create("large");
  tcase_add_loop_test(tests, one_large_piece, 0, sizeof routes / sizeof *routes);
  Suite *suite = suite_create("mpi_large");
  suite_add_tcase(suite, tests);
  return suite;
}
