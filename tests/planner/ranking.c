#include "tests/planner/planner.h"

#include <string.h>

/* Shapes where one choice is several times quicker than the rest, or the only sound one. */
static const struct {
  size_t element_bytes;
  const char *extents, *permutation, *expected;
} clear_choices[] = {
    {8, "9,7,5", "2,0,1", "trivial"},
    {4, "8000,8000", "1,0", "tiled unit=4"},
    {1, "16000,16000", "1,0", "tiled unit=1"},
    {1, "3,4000,3000,8", "1,2,0,3", "packed unit=1"},
    {4, "8000,8000", "1,0", "load=vector window=0"},
    {2, "11001,11001", "1,0", "load=cover window=32"},
};

START_TEST(a_clear_choice_is_made) {
  const rett_shape shape = shape_from_text(
      clear_choices[_i].element_bytes, clear_choices[_i].extents, clear_choices[_i].permutation);
  const rett_task task = h100_task(&shape);
  const rett_gpu_plan plan = best_plan(&task);
  char text[160];
  rett_gpu_planner.describe(&plan, text, sizeof text);
  ck_assert_msg(strstr(text, clear_choices[_i].expected), "%s lacks %s", text,
                clear_choices[_i].expected);
}
END_TEST

/* Ranking skips work on candidates that cannot make the list, which must not change its head. */
START_TEST(a_short_list_is_the_head_of_the_long_one) {
  uint64_t state = 3;
  for (int i = 0; i < 1000; i++) {
    const test_case c = case_random(&state, INT64_C(1) << 32, 0);
    const rett_shape shape = dense_shape(&c);
    if (shape.element_bytes == 0)
      continue;
    const rett_task task = h100_task(&shape);
    rett_candidate all[RETT_MAX_CANDIDATES], best;
    const int count = rett_gpu_planner.rank(&task, all, RETT_MAX_CANDIDATES);
    ck_assert_int_lt(count, RETT_MAX_CANDIDATES);
    ck_assert_int_eq(rett_gpu_planner.rank(&task, &best, 1), 1);
    ck_assert_msg(memcmp(&best.recipe, &all[0].recipe, sizeof best.recipe) == 0, "%s",
                  case_text(&c));
    for (int place = 1; place < count; place++)
      if (!(all[place - 1].seconds <= all[place].seconds))
        ck_abort_msg("candidate %d is out of order for %s", place, case_text(&c));
  }
}
END_TEST

START_TEST(short_runs_of_a_view_are_stacked_in_layers) {
  /* Interleaved pixels go to a crop of three planes, so no output run is longer than a row. */
  const rett_shape shape = {1, 3, {{640, 3, 1}, {100000, 1920, 704}, {3, 1, 70400000}}};
  const rett_task task = h100_task(&shape);
  const rett_gpu_plan plan = best_plan(&task);
  ck_assert_int_ge(plan.kind, RETT_KIND_PACKED);
  ck_assert_uint_gt(plan.box.layers, 1);
}
END_TEST

TCase *ranking_tests(void) {
  TCase *tests = tcase_create("ranking");
  tcase_add_loop_test(tests, a_clear_choice_is_made, 0,
                      sizeof clear_choices / sizeof *clear_choices);
  tcase_add_test(tests, a_short_list_is_the_head_of_the_long_one);
  tcase_add_test(tests, short_runs_of_a_view_are_stacked_in_layers);
  return tests;
}
