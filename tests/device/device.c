#include "tests/device/device.h"

test_case sample_case(void) {
  return case_from_text(4, "37,50,19", "2,0,1");
}

librettHandle plan_sample(gpuStream_t stream) {
  const test_case c = sample_case();
  const int extents[] = {(int)c.extents[0], (int)c.extents[1], (int)c.extents[2]};
  librettHandle plan = 0;
  assert_success(librettPlan(&plan, c.rank, extents, c.permutation, c.element_bytes, stream));
  return plan;
}

void assert_sample_works(void) {
  const test_case c = sample_case();
  test_operands operands = operands_create(&c, MEMORY_DEVICE, 1);
  const librettHandle plan = plan_sample(memory_stream());
  assert_success(librettExecute(plan, operands.input, operands.output));
  assert_success(librettDestroy(plan));
  assert_transposed(&c, &operands);
  operands_free(&operands);
}

/* The order matters: the first test makes the process's first plan, and the last breaks the
 * context. */
Suite *test_suite(void) {
  test_require_gpu();
  Suite *suite = suite_create("device");
  add_graph_tests(suite);
  add_stream_tests(suite);
  add_context_tests(suite);
  return suite;
}
