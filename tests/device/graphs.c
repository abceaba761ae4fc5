/* Graph capture, in the strictest mode. */
#include "tests/device/device.h"

#include "tests/support/batch.h"

static gpuStream_t begin_capture(void) {
  gpuStream_t stream = NULL;
  assert_gpu(gpuStreamCreate(&stream));
  assert_gpu(gpuStreamBeginCapture(stream, gpuStreamCaptureModeGlobal));
  return stream;
}

static gpuGraph_t end_capture(gpuStream_t stream) {
  gpuGraph_t graph = NULL;
  assert_gpu(gpuStreamEndCapture(stream, &graph));
  assert_gpu(gpuStreamDestroy(stream));
  return graph;
}

static void replay(gpuGraph_t graph) {
  gpuGraphExec_t executable = NULL;
  assert_gpu(gpuGraphInstantiateWithFlags(&executable, graph, 0));
  assert_gpu(gpuGraphLaunch(executable, memory_stream()));
  assert_gpu(gpuStreamSynchronize(memory_stream()));
  assert_gpu(gpuGraphExecDestroy(executable));
}

START_TEST(the_very_first_plan_is_made_during_capture) {
  const test_case c = sample_case();
  test_operands operands = operands_create(&c, MEMORY_DEVICE, 1);
  gpuStream_t stream = begin_capture();
  const librettHandle plan = plan_sample(stream);
  assert_success(librettExecute(plan, operands.input, operands.output));
  assert_success(librettDestroy(plan));
  gpuGraph_t graph = end_capture(stream);
  assert_untouched(&operands);
  for (int round = 0; round < 2; round++) {
    operands_reset(&operands);
    replay(graph);
    assert_transposed(&c, &operands);
  }
  assert_gpu(gpuGraphDestroy(graph));
  operands_free(&operands);
}

/* Most of these kernels are loaded during the capture. */
START_TEST(random_problems_and_a_batch_are_captured) {
  uint64_t state = (uint64_t)test_setting("RETT_TEST_SEED", 1);
  test_batch singles =
      batch_random(&state, 300, 128 << 10, CASE_ANYTHING, LIBRETT_BACKEND_GPU, MEMORY_DEVICE);
  test_batch batch =
      batch_random(&state, 300, 32 << 10, CASE_ANYTHING, LIBRETT_BACKEND_GPU, MEMORY_DEVICE);
  gpuStream_t stream = begin_capture();
  for (int i = 0; i < singles.count; i++) {
    test_case c = singles.cases[i];
    const librettProblem problem = case_problem(&c);
    assert_success(librettTranspose(&problem, singles.operands[i].input, singles.operands[i].output,
                                    case_alpha(&c), case_beta(&c), stream));
    explicit_bzero(&c, sizeof c);
  }
  assert_success(batch_start(&batch, stream));
  gpuGraph_t graph = end_capture(stream);
  assert_untouched(&singles.operands[0]);
  assert_untouched(&batch.operands[0]);
  replay(graph);
  assert_gpu(gpuGraphDestroy(graph));
  batch_finish(&singles);
  batch_finish(&batch);
}

START_TEST(a_graph_outlives_its_plan_and_loses_another_node) {
  const test_case c = sample_case();
  test_operands operands = operands_create(&c, MEMORY_DEVICE, 1);
  gpuStream_t stream = begin_capture();
  assert_gpu(gpuMemsetAsync(operands.output_block.data, 0, operands.slot_bytes, stream));
  const librettHandle plan = plan_sample(stream);
  assert_success(librettExecute(plan, operands.input, operands.output));
  gpuGraph_t graph = end_capture(stream);

  assert_success(librettDestroy(plan));
  librettFinalize();
  gpuGraphNode_t spoiler = NULL;
  assert_gpu(gpuGraphGetRootNodes(graph, &spoiler, &(size_t){1}));
  assert_gpu(gpuGraphDestroyNode(spoiler));
  replay(graph);
  assert_transposed(&c, &operands);
  assert_gpu(gpuGraphDestroy(graph));
  operands_free(&operands);
}

static librettResult transpose_through_pool(const test_operands *operands, gpuStream_t stream) {
  const size_t bytes = operands->out_bytes;
  void *temporary = NULL;
  assert_gpu(gpuMallocAsync(&temporary, bytes, stream));
  const librettHandle plan = plan_sample(stream);
  const librettResult status = librettExecute(plan, operands->input, temporary);
  assert_gpu(gpuMemcpyAsync(operands->output, temporary, bytes, gpuMemcpyDeviceToDevice, stream));
  assert_gpu(gpuFreeAsync(temporary, stream));
  assert_success(librettDestroy(plan));
  return status;
}

START_TEST(stream_ordered_memory_works_in_and_out_of_a_graph) {
  const test_case c = sample_case();
  test_operands operands = operands_create(&c, MEMORY_DEVICE, 1);
  assert_success(transpose_through_pool(&operands, memory_stream()));
  assert_transposed(&c, &operands);

  operands_reset(&operands);
  gpuStream_t stream = begin_capture();
  const librettResult status = transpose_through_pool(&operands, stream);
  gpuGraph_t graph = end_capture(stream);
  assert_success(status);
  replay(graph);
  assert_transposed(&c, &operands);
  assert_gpu(gpuGraphDestroy(graph));
  operands_free(&operands);
}

START_TEST(measuring_is_refused_and_the_capture_survives) {
  const test_case c = sample_case();
  test_operands operands = operands_create(&c, MEMORY_DEVICE, 1);
  gpuStream_t stream = begin_capture();
  const librettHandle plan = plan_sample(stream);
  assert_status(librettMeasure(plan, operands.input, operands.output, stream),
                LIBRETT_INVALID_PARAMETER);
  ck_assert_ptr_nonnull(strstr(librettLastError(), "capture"));
  assert_success(librettExecute(plan, operands.input, operands.output));
  gpuGraph_t graph = end_capture(stream);
  assert_untouched(&operands);
  replay(graph);
  assert_transposed(&c, &operands);
  assert_success(librettDestroy(plan));
  assert_gpu(gpuGraphDestroy(graph));
  operands_free(&operands);
}

START_TEST(measuring_on_another_stream_spares_a_capture) {
  const test_case c = sample_case();
  test_operands operands = operands_create(&c, MEMORY_DEVICE, 1);
  gpuStream_t other = NULL;
  assert_gpu(gpuStreamCreateWithFlags(&other, gpuStreamNonBlocking));
  gpuStream_t stream = begin_capture();
  const librettHandle plan = plan_sample(stream);
  assert_success(librettMeasure(plan, operands.input, operands.output, other));
  assert_success(librettExecute(plan, operands.input, operands.output));
  gpuGraph_t graph = end_capture(stream);
  operands_reset(&operands);
  replay(graph);
  assert_transposed(&c, &operands);
  assert_success(librettDestroy(plan));
  assert_gpu(gpuGraphDestroy(graph));
  assert_gpu(gpuStreamDestroy(other));
  operands_free(&operands);
}

void add_graph_tests(Suite *suite) {
  TCase *group = tcase_create("graphs");
  tcase_add_test(group, the_very_first_plan_is_made_during_capture);
  tcase_add_test(group, random_problems_and_a_batch_are_captured);
  tcase_add_test(group, a_graph_outlives_its_plan_and_loses_another_node);
  tcase_add_test(group, stream_ordered_memory_works_in_and_out_of_a_graph);
  tcase_add_test(group, measuring_is_refused_and_the_capture_survives);
  tcase_add_test(group, measuring_on_another_stream_spares_a_capture);
  suite_add_tcase(suite, group);
}
