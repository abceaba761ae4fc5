#include "tests/planner/planner.h"

static void assert_same(const rett_shape *shape, const rett_shape *expected) {
  ck_assert_int_eq(shape->rank, expected->rank);
  ck_assert_mem_eq(shape, expected, rett_shape_size(expected));
}

START_TEST(an_identity_is_one_element) {
  const rett_shape shape = shape_from_text(8, "5,1,7", "0,1,2");
  assert_same(&shape, &(rett_shape){.element_bytes = 280});
}
END_TEST

START_TEST(neighbours_merge_and_unit_axes_go) {
  const rett_shape shape = shape_from_text(4, "2,3,1,5,7", "3,4,2,0,1");
  assert_same(&shape, &(rett_shape){4, 2, {{35, 24, 4}, {6, 4, 140}}});
}
END_TEST

START_TEST(a_first_axis_that_stays_widens_the_element) {
  const rett_shape bytes = shape_from_text(1, "3,10,20", "0,2,1");
  const rett_shape pixels = shape_from_text(3, "10,20", "1,0");
  assert_same(&bytes, &pixels);
}
END_TEST

START_TEST(an_empty_tensor_has_no_bytes) {
  const rett_shape shape = shape_from_text(4, "3,0,5", "2,1,0");
  assert_same(&shape, &(rett_shape){0});
}
END_TEST

START_TEST(the_output_is_walked_forwards) {
  rett_shape shape = {4, 2, {{5, 4, -12}, {3, 20, 4}}};
  const rett_offsets offsets = rett_normalise(&shape);
  assert_same(&shape, &(rett_shape){4, 2, {{3, 20, 4}, {5, -4, 12}}});
  ck_assert_int_eq(offsets.in, 16);
  ck_assert_int_eq(offsets.out, -48);
}
END_TEST

START_TEST(normalising_keeps_the_volume_and_is_final) {
  uint64_t state = 1;
  for (int i = 0; i < 500; i++) {
    const test_case c = case_random(&state, INT64_C(1) << 30, 0);
    const rett_shape shape = dense_shape(&c);
    ck_assert_int_eq(rett_shape_volume(&shape), case_bytes(&c));
    rett_shape again = shape;
    (void)rett_normalise(&again);
    assert_same(&again, &shape);
  }
}
END_TEST

TCase *shape_tests(void) {
  TCase *tests = tcase_create("shape");
  tcase_add_test(tests, an_identity_is_one_element);
  tcase_add_test(tests, neighbours_merge_and_unit_axes_go);
  tcase_add_test(tests, a_first_axis_that_stays_widens_the_element);
  tcase_add_test(tests, an_empty_tensor_has_no_bytes);
  tcase_add_test(tests, the_output_is_walked_forwards);
  tcase_add_test(tests, normalising_keeps_the_volume_and_is_final);
  return tests;
}
