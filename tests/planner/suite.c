/* The normal form and the GPU planner, below the API. */
#include "tests/planner/planner.h"

rett_shape dense_shape(const test_case *c) {
  rett_shape shape = {.element_bytes = (int64_t)c->element_bytes, .rank = c->rank};
  int64_t in[RETT_MAX_RANK], stride = shape.element_bytes;
  for (int axis = 0; axis < c->rank; stride *= c->extents[axis++])
    in[axis] = stride;
  stride = shape.element_bytes;
  for (int i = 0; i < c->rank; stride *= shape.axes[i++].extent)
    shape.axes[i] = (rett_axis){c->extents[c->permutation[i]], in[c->permutation[i]], stride};
  (void)rett_normalise(&shape);
  return shape;
}

rett_shape shape_from_text(size_t element_bytes, const char *extents, const char *permutation) {
  const test_case c = case_from_text(element_bytes, extents, permutation);
  return dense_shape(&c);
}

rett_task h100_task(const rett_shape *shape) {
  const rett_usage usage = {.in_alignment = RETT_IN_ALIGNMENT, .out_alignment = RETT_OUT_ALIGNMENT};
  return (rett_task){shape, usage, &rett_described_gpu_at(0)->hardware};
}

rett_gpu_plan best_plan(const rett_task *task) {
  rett_candidate best;
  rett_gpu_plan plan;
  ck_assert_int_eq(rett_gpu_planner.rank(task, &best, 1), 1);
  ck_assert_uint_le(rett_gpu_planner.build(task, &best.recipe, &plan), sizeof plan);
  return plan;
}

Suite *test_suite(void) {
  Suite *suite = suite_create("planner");
  suite_add_tcase(suite, shape_tests());
  suite_add_tcase(suite, number_tests());
  suite_add_tcase(suite, ranking_tests());
  suite_add_tcase(suite, submit_tests());
  return suite;
}
