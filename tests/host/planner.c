/* What the host planner chooses for described processors. Only the test of shares runs a plan. */
#include "planner/host/planner.h"
#include "kernels/host/fetch.h"
#include "kernels/host/run.h"
#include "tests/support/case.h"
#include "tests/support/oracle.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

#include <stdlib.h>

static const rett_cpu cpus[] = {{RETT_AVX512, true, 1 << 20, 10 << 20, 2, RETT_FETCH_IN_ORDER},
                                {RETT_AVX2, true, 512 << 10, 5 << 20, 1, RETT_FETCH_SPREAD},
                                {RETT_BASELINE, true, 2 << 20, 10 << 20, 2, RETT_FETCH_SPREAD}};
enum { CPU_COUNT = sizeof cpus / sizeof cpus[0] };

static rett_shape shape_of(const test_case *c) {
  const librettProblem problem = case_problem(c);
  const oracle_layout layout = oracle_layout_of(&problem);
  rett_shape shape = {.element_bytes = layout.element_bytes, .rank = layout.rank};
  for (int i = 0; i < layout.rank; i++)
    shape.axes[i] = (rett_axis){layout.extents[i], layout.in[i], layout.out[i]};
  rett_normalise(&shape);
  return shape;
}

static rett_host_plan plan_case(const test_case *c, const rett_cpu *cpu) {
  const rett_shape shape = shape_of(c);
  const rett_task task = {&shape, {.in_alignment = 16, .out_alignment = 64}, cpu};
  rett_candidate best;
  rett_host_plan plan;
  ck_assert_int_eq(rett_host_planner.rank(&task, &best, 1), 1);
  rett_host_planner.build(&task, &best.recipe, &plan);
  return plan;
}

static rett_host_plan plan_for(size_t bytes, const char *extents, const char *permutation,
                               const rett_cpu *cpu) {
  const test_case c = case_from_text(bytes, extents, permutation);
  return plan_case(&c, cpu);
}

static bool streams(const rett_host_plan *plan) {
  return plan->in_strips || plan->tiles.route == RETT_STREAMED;
}

/* Strips always do. */
static bool fetches(const rett_host_plan *plan) {
  return plan->in_strips || plan->tiles.nests[RETT_RUNS_IN].length > 0;
}

static rett_tile_plan tiles_of(rett_host_plan plan) {
  ck_assert(!plan.in_strips);
  return plan.tiles;
}

START_TEST(only_large_outputs_are_streamed) {
  const rett_host_plan large = plan_for(4, "7001,9001", "1,0", &cpus[_i]);
  ck_assert(streams(&large));
  ck_assert(fetches(&large));
  const rett_host_plan small = plan_for(4, "701,901", "1,0", &cpus[_i]);
  ck_assert(!streams(&small));
  ck_assert(!fetches(&small));
}
END_TEST

START_TEST(a_block_of_a_large_array_is_fetched_but_not_streamed) {
  test_case c = case_from_text(8, "256,256", "1,0");
  c.has_in_strides = true;
  c.in_strides[0] = 1;
  c.in_strides[1] = 50001;
  const rett_host_plan plan = plan_case(&c, &cpus[_i]);
  ck_assert(!streams(&plan));
  ck_assert(fetches(&plan));
}
END_TEST

START_TEST(an_output_with_gaps_between_its_elements_gets_no_buffer) {
  for (size_t bytes = 1; bytes <= 8; bytes *= 2) {
    test_case c = case_from_text(bytes, "3000,3000", "1,0");
    c.has_out_strides = true;
    c.out_strides[0] = 2;
    c.out_strides[1] = 12000;
    ck_assert_int_eq(tiles_of(plan_case(&c, &cpus[_i])).route, RETT_DIRECT);
  }
}
END_TEST

START_TEST(rows_that_share_cache_sets_are_moved_in_two_passes) {
  ck_assert_int_eq(tiles_of(plan_for(2, "2048,2048", "1,0", &cpus[0])).mover, RETT_TWO_PASS);
  ck_assert_int_eq(tiles_of(plan_for(1, "2048,2048", "1,0", &cpus[0])).mover, RETT_TWO_PASS);
}
END_TEST

START_TEST(short_axes_are_flattened_into_strips) {
  const rett_host_plan plan = plan_for(4, "21,126,269,94", "3,2,0,1", &cpus[0]);
  ck_assert(plan.in_strips);
  ck_assert_int_eq(plan.strips.rows, 94 * 269);
  ck_assert_int_eq(plan.strips.columns, 21 * 126);
}
END_TEST

START_TEST(output_rows_that_share_a_channel_get_several_lines_at_once) {
  const rett_host_plan plan = plan_for(4, "7001,8192", "1,0", &cpus[0]);
  ck_assert(plan.in_strips);
  ck_assert_int_gt(plan.strips.band_rows, plan.strips.strip_rows);
}
END_TEST

START_TEST(avx2_has_strips_only_for_columns_of_whole_lines) {
  ck_assert(plan_for(4, "9136,7376", "1,0", &cpus[1]).in_strips);
  ck_assert(!plan_for(4, "9136,7377", "1,0", &cpus[1]).in_strips);
  ck_assert(!plan_for(8, "41,900,900", "0,2,1", &cpus[1]).in_strips);
}
END_TEST

/* The refit pairs weights with events by their places. */
START_TEST(both_sets_of_weights_list_the_same_events) {
#define RETT_EVENT(name, ...) #name " "
  const char *in_order =
#include "planner/host/weights.def"
      ;
  const char *spread =
#include "planner/host/weights_spread.def"
      ;
  ck_assert_str_eq(spread, in_order);
}
END_TEST

START_TEST(a_spread_fetch_takes_turns_and_leaves_nothing_out) {
  enum { LONGEST = 50 };
  for (int length = 0; length <= LONGEST; length++) {
    int64_t list[2 * LONGEST];
    for (int i = 0; i < length; i++)
      list[i] = i;
    const rett_fetch fetch = rett_pace_fetch(list, length, 1000, RETT_FETCH_SPREAD);
    uint64_t seen = 0;
    for (const int64_t *entry = fetch.next; entry < fetch.end; entry++)
      seen |= UINT64_C(1) << *entry;
    ck_assert_int_eq(fetch.end - fetch.next, length);
    ck_assert_uint_eq(seen, (UINT64_C(1) << length) - 1);
    ck_assert(length < 16 || fetch.next[1] > fetch.next[0] + 1);
  }
}
END_TEST

START_TEST(short_axes_are_vectorised) {
  ck_assert_int_eq(tiles_of(plan_for(1, "3,1920,1080", "1,2,0", &cpus[_i])).mover, RETT_SHUFFLE);
  ck_assert_int_eq(tiles_of(plan_for(1, "1920,1080,3", "2,0,1", &cpus[_i])).mover, RETT_SHUFFLE);
  ck_assert_int_eq(tiles_of(plan_for(2, "2,3,1000000", "1,0,2", &cpus[_i])).mover, RETT_SHUFFLE);
  ck_assert_int_eq(tiles_of(plan_for(1, "3,1920,1080", "0,2,1", &cpus[_i])).mover, RETT_WIDE_STORE);
  ck_assert_int_ne(
      tiles_of(plan_for(2, "3,4,3,2,5,3,4,2,3,4", "9,8,7,6,5,4,3,2,1,0", &cpus[_i])).mover,
      RETT_GATHER);
}
END_TEST

static void check_candidates(const test_case *c, const rett_cpu *cpu) {
  const rett_shape shape = shape_of(c);
  if (shape.element_bytes == 0)
    return;
  const rett_task task = {&shape, {.in_alignment = 1, .out_alignment = 1}, cpu};
  rett_candidate all[RETT_MAX_CANDIDATES];
  rett_candidate best;
  const int count = rett_host_planner.rank(&task, all, RETT_MAX_CANDIDATES);
  bool sound = count > 0 && rett_host_planner.rank(&task, &best, 1) == 1 &&
               memcmp(&best.recipe, &all[0].recipe, sizeof best.recipe) == 0;
  for (int i = 0; i < count; i++) {
    rett_host_plan plan;
    rett_host_planner.build(&task, &all[i].recipe, &plan);
    sound &= rett_scratch_bytes(&plan) <= 1 << 20 &&
             (plan.in_strips ? plan.strips.isa : plan.tiles.mover_isa) <= cpu->isa;
    sound &= all[i].seconds > 0 && (i == 0 || all[i].seconds >= all[i - 1].seconds);
  }
  ck_assert_msg(sound, "%s", case_text(c));
}

START_TEST(candidates_are_ordered_and_need_little_scratch_at_any_size) {
  uint64_t state = _i;
  for (int i = 0; i < 2000; i++) {
    const test_case c = case_random(&state, INT64_C(1) << (16 + i % 25), CASE_VIEWS);
    check_candidates(&c, &cpus[_i]);
  }
}
END_TEST

/* With an input of ones, counts the bytes that `parts` shares of a plan write, each alone. */
static int64_t bytes_written(const rett_host_plan *plan, int parts) {
  char *in = malloc(plan->volume);
  char *out = malloc(plan->volume);
  char *scratch = aligned_alloc(RETT_LINE, rett_scratch_bytes(plan));
  ck_assert(in && out && scratch);
  memset(in, 1, plan->volume);
  const rett_operands operands = {.in = in, .out = out};
  int64_t written = 0;
  for (int part = 0; part < parts; part++) {
    memset(out, 0, plan->volume);
    rett_run_blocks((rett_host_job){plan, &operands, false}, rett_count_blocks(plan) * part / parts,
                    rett_count_blocks(plan) * (part + 1) / parts, (rett_host_job){0}, scratch);
    for (int64_t i = 0; i < plan->volume; i++)
      written += out[i];
  }
  free(scratch);
  free(out);
  free(in);
  return written;
}

/* A small shared cache makes it offer the plans of large tensors. */
START_TEST(no_two_shares_write_the_same_byte) {
  const rett_isa isa = rett_widest_isa();
  const rett_cpu cpu = {isa, isa > RETT_BASELINE, 1 << 20, _i ? 10 << 20 : 1024,
                        2,   RETT_FETCH_IN_ORDER};
  uint64_t state = 1;
  int in_strips = 0;
  for (int i = 0; i < 600; i++) {
    const test_case c = case_random(&state, 1 << 19, 0);
    const rett_shape shape = shape_of(&c);
    if (shape.element_bytes == 0)
      continue;
    const rett_task task = {&shape, {.in_alignment = 1, .out_alignment = 1}, &cpu};
    rett_candidate all[RETT_MAX_CANDIDATES];
    const int count = rett_host_planner.rank(&task, all, RETT_MAX_CANDIDATES);
    rett_host_plan plan;
    rett_host_planner.build(&task, &all[random_between(&state, 0, count - 1)].recipe, &plan);
    in_strips += plan.in_strips;
    ck_assert_msg(bytes_written(&plan, 2 + i % 16) == plan.volume, "%s", case_text(&c));
  }
  ck_assert_int_eq(in_strips > 0, _i == 0 && isa == RETT_AVX512);
}
END_TEST

Suite *test_suite(void) {
  Suite *suite = suite_create("host planner");
  TCase *tests = tcase_create("planner");
  tcase_set_timeout(tests, 60);
  tcase_add_loop_test(tests, only_large_outputs_are_streamed, 0, CPU_COUNT);
  tcase_add_loop_test(tests, a_block_of_a_large_array_is_fetched_but_not_streamed, 0, CPU_COUNT);
  tcase_add_loop_test(tests, short_axes_are_vectorised, 0, CPU_COUNT);
  tcase_add_loop_test(tests, candidates_are_ordered_and_need_little_scratch_at_any_size, 0,
                      CPU_COUNT);
  tcase_add_loop_test(tests, an_output_with_gaps_between_its_elements_gets_no_buffer, 0, CPU_COUNT);
  tcase_add_test(tests, rows_that_share_cache_sets_are_moved_in_two_passes);
  tcase_add_test(tests, short_axes_are_flattened_into_strips);
  tcase_add_test(tests, output_rows_that_share_a_channel_get_several_lines_at_once);
  tcase_add_test(tests, avx2_has_strips_only_for_columns_of_whole_lines);
  tcase_add_test(tests, both_sets_of_weights_list_the_same_events);
  tcase_add_test(tests, a_spread_fetch_takes_turns_and_leaves_nothing_out);
  tcase_add_loop_test(tests, no_two_shares_write_the_same_byte, 0, 2);
  suite_add_tcase(suite, tests);
  return suite;
}
