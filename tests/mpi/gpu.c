/* The suite on GPU memory. The processes may share one GPU. */
#include "src/rett_gpu_runtime.h"
#include "tests/mpi/interpose.h"
#include "tests/mpi/spread.h"

#include <unistd.h>

static spread s;
static librettMpiPlan plan;

static void plan_slabs(memory_kind kind) {
  spread_fill(&s, kind);
  assert_all_succeed(librettMpiCreate(&plan, &s.problem, MPI_COMM_WORLD));
}

static void set_up(void) {
  const test_case whole = case_from_text(8, "240,360", "1,0");
  reset_interposer();
  spread_in_slabs(&s, &whole);
}

/* Whatever came before, the plan still works. */
static void check_and_free(void) {
  assert_all_succeed(spread_run(&s, plan));
  assert_everywhere(spread_is_right(&s), "wrong result");
  assert_all_succeed(librettMpiDestroy(plan));
  spread_free(&s);
}

START_TEST(device_pointers_go_to_an_mpi_that_takes_them) {
  interposed.takes_device_pointers = true;
  s.problem.noDevicePointers = _i;
  plan_slabs(MEMORY_DEVICE);
  const int64_t expected = s.problem.noDevicePointers ? 0 : 2 * described(plan, "bytes");
  check_and_free();
  assert_everywhere(interposed.device_bytes == expected, "%ld bytes by device pointer, not %ld",
                    (long)interposed.device_bytes, (long)expected);
}
END_TEST

START_TEST(managed_and_pinned_memory) {
  plan_slabs(_i ? MEMORY_PINNED : MEMORY_MANAGED);
  check_and_free();
}
END_TEST

static void dawdle(gpuStream_t stream, gpuError_t status, void *unused) {
  (void)stream;
  (void)status;
  (void)unused;
  usleep(20000);
}

START_TEST(a_run_follows_the_streams_work) {
  plan_slabs(MEMORY_DEVICE);
  const memory_block *input = &s.sides[IN].memory;
  memory_block saved = memory_allocate(MEMORY_DEVICE, input->bytes);
  gpuStream_t stream = memory_stream();
  assert_gpu(gpuMemcpyAsync(saved.data, input->data, saved.bytes, gpuMemcpyDefault, stream));
  assert_gpu(gpuMemsetAsync(input->data, 0, saved.bytes, stream));
  assert_gpu(gpuStreamAddCallback(stream, dawdle, NULL, 0));
  assert_gpu(gpuMemcpyAsync(input->data, saved.data, saved.bytes, gpuMemcpyDefault, stream));
  assert_all_succeed(librettMpiRun(plan, s.input, s.output, NULL, NULL, stream));
  assert_everywhere(spread_is_right(&s), "the run did not wait for its input");
  memory_free(&saved);
  check_and_free();
}
END_TEST

START_TEST(graph_capture_is_refused) {
  plan_slabs(MEMORY_DEVICE);
  gpuGraph_t graph = NULL;
  assert_gpu(gpuStreamBeginCapture(memory_stream(), gpuStreamCaptureModeGlobal));
  const librettResult status = librettMpiRun(plan, s.input, s.output, NULL, NULL, memory_stream());
  assert_gpu(gpuStreamEndCapture(memory_stream(), &graph));
  assert_gpu(gpuGraphDestroy(graph));
  assert_all_fail(status, LIBRETT_INVALID_PARAMETER, "capturing");
  check_and_free();
}
END_TEST

START_TEST(a_pending_error_is_left_alone) {
  plan_slabs(MEMORY_DEVICE);
  const gpuError_t pending = gpuSetDevice(-1);
  const librettResult status = librettMpiRun(plan, s.input, s.output, NULL, NULL, memory_stream());
  const gpuError_t left = gpuGetLastError();
  assert_all_succeed(status);
  assert_everywhere(pending != gpuSuccess && left == pending, "it became %d", (int)left);
  check_and_free();
}
END_TEST

Suite *test_suite(void) {
  test_require_gpu();
  start_mpi();
  TCase *tests = tcase_create("gpu");
  tcase_add_checked_fixture(tests, set_up, NULL);
  tcase_add_loop_test(tests, device_pointers_go_to_an_mpi_that_takes_them, 0, 2);
  tcase_add_loop_test(tests, managed_and_pinned_memory, 0, 2);
  tcase_add_test(tests, a_run_follows_the_streams_work);
  tcase_add_test(tests, graph_capture_is_refused);
  tcase_add_test(tests, a_pending_error_is_left_alone);
  Suite *suite = suite_create("mpi_gpu");
  suite_add_tcase(suite, tests);
  suite_add_tcase(suite, result_tests(LIBRETT_BACKEND_GPU));
  return suite;
}
