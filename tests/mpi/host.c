/* The suite on host memory, and the ways that data takes. */
#include "tests/mpi/interpose.h"
#include "tests/mpi/spread.h"

static spread s;

static void spread_on_host(const char *extents, const char *permutation) {
  test_case whole = case_from_text(8, extents, permutation);
  whole.backend = LIBRETT_BACKEND_HOST;
  spread_in_slabs(&s, &whole);
  spread_fill(&s, MEMORY_HOST);
}

static message_watch watch_block(const spread_side *side) {
  return (message_watch){side->memory.data, side->memory.data + side->memory.bytes, 0, 0};
}

/* Returns the bytes that the plan says that this process sends. */
static int64_t run_watched(void) {
  librettMpiPlan plan = NULL;
  assert_all_succeed(librettMpiCreate(&plan, &s.problem, MPI_COMM_WORLD));
  interposed.sent = watch_block(&s.sides[IN]);
  interposed.received = watch_block(&s.sides[OUT]);
  assert_all_succeed(spread_run(&s, plan));
  assert_everywhere(spread_is_right(&s), "wrong result");
  const int64_t bytes = described(plan, "bytes");
  assert_all_succeed(librettMpiDestroy(plan));
  spread_free(&s);
  return bytes;
}

START_TEST(only_what_leaves_is_sent) {
  spread_on_host("240,360", "1,0");
  s.problem.noSharedMemory = 1;
  const int64_t bytes = run_watched();
  const int64_t leaving = s.sides[IN].block.elements * 8 / processes * (processes - 1);
  assert_everywhere(bytes == leaving && interposed.sent.bytes == leaving, "sent %ld, not %ld",
                    (long)interposed.sent.bytes, (long)leaving);
}
END_TEST

START_TEST(neighbours_need_no_copy_by_mpi) {
  spread_on_host("240,360", "1,0");
  run_watched();
  assert_everywhere(interposed.sent.bytes == 0, "MPI carried data");
}
END_TEST

/* One axis is cut on both sides, but the slabs go to the next process. */
START_TEST(contiguous_chunks_skip_their_copy) {
  test_case whole = case_from_text(8, "30,40,60", _i == 0 ? "0,1,2" : "1,0,2");
  whole.backend = LIBRETT_BACKEND_HOST;
  spread_in_slabs(&s, &whole);
  for (int cell = 0; cell < processes; cell++)
    s.sides[OUT].owners[cell] = (cell + 1) % processes;
  s.sides[OUT].block.offsets[2] = (process + processes - 1) % processes * (60 / processes);
  s.problem.output.owners = s.sides[OUT].owners;
  s.problem.noSharedMemory = 1;
  s.problem.chunkBytes = 20000;
  spread_fill(&s, MEMORY_HOST);
  const int64_t bytes = run_watched();
  assert_everywhere(interposed.received.bytes_in_range == bytes, "the output was unpacked");
  assert_everywhere(interposed.sent.bytes_in_range == (_i == 0 ? bytes : 0),
                    "only a permuted input needs packing");
}
END_TEST

START_TEST(the_callers_messages_are_apart) {
  int received = -1, arrived = 0;
  MPI_Request any;
  MPI_Irecv(&received, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &any);
  spread_on_host("24,36", "1,0");
  run_watched();
  MPI_Test(&any, &arrived, MPI_STATUS_IGNORE);
  assert_everywhere(!arrived, "the caller received one of the library's messages");
  MPI_Send(&process, 1, MPI_INT, process, 0, MPI_COMM_WORLD);
  MPI_Wait(&any, MPI_STATUS_IGNORE);
}
END_TEST

START_TEST(a_plan_outlives_its_communicator) {
  MPI_Comm copy;
  librettMpiPlan plan = NULL;
  spread_on_host("240,360", "1,0");
  MPI_Comm_dup(MPI_COMM_WORLD, &copy);
  assert_all_succeed(librettMpiCreate(&plan, &s.problem, copy));
  MPI_Comm_free(&copy);
  bool right = true;
  for (int round = 0; round < 20; round++) /* with nothing to keep the processes in step */
    right &= spread_run(&s, plan) == LIBRETT_SUCCESS && spread_is_right(&s);
  assert_everywhere(right, "wrong result");
  assert_all_succeed(librettMpiDestroy(plan));
  spread_free(&s);
}
END_TEST

START_TEST(the_workspace_does_not_grow_with_the_tensor) {
  const librettMpiProblem problem = {.tensor = {.rank = 2,
                                                .extents = (int64_t[]){1 << 20, 1 << 20},
                                                .permutation = (int[]){1, 0},
                                                .elementSize = 16,
                                                .backend = LIBRETT_BACKEND_HOST},
                                     .workspaceBytes = 1 << 16};
  librettMpiPlan plan = NULL;
  assert_all_succeed(librettMpiCreate(&plan, &problem, MPI_COMM_WORLD));
  assert_everywhere(described(plan, "workspace") <= 1 << 16, "too large a workspace");
  assert_all_succeed(librettMpiDestroy(plan));
}
END_TEST

/* The last test of all. */
START_TEST(after_finalize) {
  librettMpiPlan plan = NULL, late = NULL;
  spread_on_host("240,360", "1,0");
  assert_all_succeed(librettMpiCreate(&plan, &s.problem, MPI_COMM_WORLD));
  MPI_Finalize();
  ck_assert(failed_with(spread_run(&s, plan), LIBRETT_INVALID_PARAMETER, "MPI_Finalize"));
  ck_assert(failed_with(librettMpiCreate(&late, &s.problem, MPI_COMM_WORLD),
                        LIBRETT_INVALID_PARAMETER, "MPI_Finalize"));
  ck_assert_int_eq(librettMpiDestroy(plan), LIBRETT_SUCCESS);
}
END_TEST

Suite *test_suite(void) {
  librettMpiPlan early = NULL;
  if (!failed_with(librettMpiCreate(&early, NULL, MPI_COMM_WORLD), LIBRETT_INVALID_PARAMETER,
                   "MPI_Init"))
    test_die("a plan before MPI_Init was not refused");
  start_mpi();

  TCase *routes = tcase_create("routes");
  tcase_add_checked_fixture(routes, reset_interposer, NULL);
  tcase_add_test(routes, only_what_leaves_is_sent);
  tcase_add_test(routes, neighbours_need_no_copy_by_mpi);
  tcase_add_loop_test(routes, contiguous_chunks_skip_their_copy, 0, 2);
  tcase_add_test(routes, the_callers_messages_are_apart);
  tcase_add_test(routes, a_plan_outlives_its_communicator);
  tcase_add_test(routes, the_workspace_does_not_grow_with_the_tensor);
  TCase *ending = tcase_create("ending");
  tcase_add_test(ending, after_finalize);

  Suite *suite = suite_create("mpi");
  suite_add_tcase(suite, result_tests(LIBRETT_BACKEND_HOST));
  suite_add_tcase(suite, routes);
  suite_add_tcase(suite, refusal_tests());
  suite_add_tcase(suite, fault_tests());
  suite_add_tcase(suite, ending);
  return suite;
}
