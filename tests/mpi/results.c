/* Results against the oracle, on either backend. */
#include "tests/mpi/interpose.h"
#include "tests/mpi/spread.h"
#include "tests/support/random.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static librettBackend tested_backend;

static void check_blocks(const spread *s, const char *name) {
  librettMpiBlock in, out;
  assert_everywhere(librettMpiGetBlocks(&s->problem, MPI_COMM_WORLD, process, &in, &out) ==
                            LIBRETT_SUCCESS &&
                        memcmp(&in, &s->sides[IN].block, sizeof in) == 0 &&
                        memcmp(&out, &s->sides[OUT].block, sizeof out) == 0,
                    "the blocks are wrong for %s", name);
}

/* Runs it twice, since a run must leave nothing behind for the next. */
static void check_spread(test_case whole, uint64_t seed) {
  static spread s;
  char name[1024];
  snprintf(name, sizeof name, "seed %" PRIu64 ", %s", seed, case_text(&whole));
  whole.backend = tested_backend;
  spread_at_random(&s, &whole, seed);
  interposed.node_size = (int)(seed % 4);
  interposed.takes_device_pointers = tested_backend == LIBRETT_BACKEND_GPU && seed % 3 == 0;
  check_blocks(&s, name);
  spread_fill(&s, tested_backend == LIBRETT_BACKEND_GPU ? MEMORY_DEVICE : MEMORY_HOST);

  librettMpiPlan plan = NULL;
  assert_all_succeed(librettMpiCreate(&plan, &s.problem, MPI_COMM_WORLD));
  const size_t most = s.problem.workspaceBytes;
  assert_everywhere(most == 0 || (size_t)described(plan, "workspace") <= most,
                    "the workspace is over %zu bytes for %s", most, name);
  for (int round = 0; round < 2; round++) {
    const librettResult status = spread_run(&s, plan);
    assert_everywhere(status == LIBRETT_SUCCESS && spread_is_right(&s), "%s: %s", name,
                      status == LIBRETT_SUCCESS ? "wrong result" : librettMpiLastError());
  }
  assert_all_succeed(librettMpiDestroy(plan));
  spread_free(&s);
}

START_TEST(random_distributions) {
  uint64_t state = (uint64_t)test_setting("RETT_TEST_SEED", 1) * MOST_PROCESSES + processes;
  for (int64_t left = test_setting("RETT_TEST_COUNT", 150); left > 0; left--) {
    const test_case whole =
        case_random(&state, test_setting("RETT_TEST_BYTES", 1 << 20), CASE_ANYTHING);
    check_spread(whole, random_next(&state));
  }
}
END_TEST

static const struct {
  size_t element_bytes;
  const char *extents, *permutation;
} edges[] = {{8, "", ""},
             {4, "1", "0"},
             {4, "5,0,3", "2,0,1"},
             {2, "2,2", "1,0"},
             {8, "101,67,43", "1,2,0"},
             {100003, "2,3", "1,0"}, /* elements larger than a chunk */
             {16, "2,2,2,2,2,2,2,2,2,2,2,2", "11,3,7,0,9,5,1,10,2,8,4,6"}};

START_TEST(edge_shapes) {
  for (uint64_t seed = 0; seed < 4; seed++)
    check_spread(case_from_text(edges[_i].element_bytes, edges[_i].extents, edges[_i].permutation),
                 seed + 4 * (uint64_t)_i);
}
END_TEST

START_TEST(highest_rank) {
  test_case whole = {.rank = LIBRETT_MAX_RANK, .element_bytes = 3};
  uint64_t state = 5;
  random_permutation(&state, whole.rank, whole.permutation);
  for (int axis = 0; axis < whole.rank; axis++)
    whole.extents[axis] = axis % 7 == 0 ? 3 : 1;
  for (uint64_t seed = 0; seed < 4; seed++)
    check_spread(whole, seed);
}
END_TEST

TCase *result_tests(librettBackend backend) {
  tested_backend = backend;
  TCase *tests = tcase_create("results");
  tcase_add_checked_fixture(tests, reset_interposer, NULL);
  tcase_add_loop_test(tests, edge_shapes, 0, sizeof edges / sizeof *edges);
  tcase_add_test(tests, highest_rank);
  tcase_add_test(tests, random_distributions);
  return tests;
}
