#include "src/core/handles.h"
#include "tests/api/api.h"
#include "tests/support/random.h"

#include <stdlib.h>

static bool is_live(librettHandle plan) {
  return librettDescribe(plan, NULL, 0) == LIBRETT_SUCCESS;
}

static void assert_dead(librettHandle plan) {
  librettHandle forced = 0;
  librettCandidate list[LIBRETT_MAX_CANDIDATES];
  int count = 0;
  assert_error(librettExecute(plan, MOCK_IN, MOCK_OUT), LIBRETT_INVALID_PLAN, "not a live plan");
  assert_status(librettRun(plan, MOCK_IN, MOCK_OUT, NULL, NULL, NULL), LIBRETT_INVALID_PLAN);
  assert_status(librettMeasure(plan, MOCK_IN, MOCK_OUT, NULL), LIBRETT_INVALID_PLAN);
  assert_status(librettDescribe(plan, NULL, 0), LIBRETT_INVALID_PLAN);
  assert_status(librettInspectCandidates(plan, NULL, list, &count), LIBRETT_INVALID_PLAN);
  assert_status(librettInspectForce(plan, NULL, 0, &forced), LIBRETT_INVALID_PLAN);
  assert_status(librettDestroy(plan), LIBRETT_INVALID_PLAN);
}

START_TEST(a_value_that_is_not_live_is_harmless) {
  const librettHandle live = mock_matrix(5);
  const librettHandle destroyed = mock_matrix(5);
  assert_success(librettDestroy(destroyed));
  const librettHandle garbage[] = {destroyed, 0, 1, destroyed + 1, 0xDEADBEEF, UINT32_MAX};
  for (int i = 0; i < COUNT(garbage); i++)
    assert_dead(garbage[i]);
  ck_assert(is_live(live));
}
END_TEST

static int compare_handles(const void *a, const void *b) {
  const librettHandle left = *(const librettHandle *)a;
  const librettHandle right = *(const librettHandle *)b;
  return (left > right) - (left < right);
}

enum { VALUES_EACH = RETT_BLOCK_VALUES + 100 };

static void *use_up_values(void *values) {
  for (int i = 0; i < VALUES_EACH; i++)
    librettDestroy(((librettHandle *)values)[i] = mock_matrix(5));
  return NULL;
}

START_TEST(no_value_is_given_out_twice) {
  static librettHandle values[3 * VALUES_EACH];
  use_up_values(values);
  on_another_thread(use_up_values, values + VALUES_EACH);
  use_up_values(values + 2 * VALUES_EACH);
  qsort(values, COUNT(values), sizeof *values, compare_handles);
  int repeats = 0;
  for (int i = 1; i < COUNT(values); i++)
    repeats += values[i] == values[i - 1];
  ck_assert_int_eq(repeats, 0);
}
END_TEST

START_TEST(handles_come_and_go_in_any_order) {
  enum { MOST = 5000 };
  static librettHandle live[MOST];
  const uint64_t others = counters().handles;
  uint64_t state = 4;
  int count = 0;
  int faults = 0;
  for (int step = 0; step < 40 * MOST; step++) {
    const bool filling = step / (4 * MOST) % 2 == 0;
    if (count == 0 || (count < MOST && random_percent(&state, filling ? 70 : 30))) {
      live[count++] = mock_matrix(2 + step % 700);
      continue;
    }
    librettHandle *chosen = &live[random_between(&state, 0, count - 1)];
    faults += librettDestroy(*chosen) != LIBRETT_SUCCESS || is_live(*chosen);
    *chosen = live[--count];
  }
  ck_assert_int_eq(faults, 0);
  ck_assert_uint_eq(counters().handles, others + count);
}
END_TEST

static void *make_handle(void *plan) {
  *(librettHandle *)plan = mock_matrix(7);
  return NULL;
}

static void *destroy_handle(void *plan) {
  librettDestroy(*(librettHandle *)plan);
  return NULL;
}

static void for_other_lanes(void (*action)(rett_lane *)) {
  rett_lane *own = rett_enter_lane();
  rett_leave_lane(own);
  for (rett_lane *lane = rett_lanes; lane < rett_lanes + RETT_LANES; lane++)
    if (lane != own)
      action(lane);
}

START_TEST(running_another_threads_plan_needs_no_lock_of_theirs) {
  librettHandle theirs = 0;
  on_another_thread(make_handle, &theirs);
  ck_assert(is_live(theirs) && is_live(theirs));
  for_other_lanes(rett_lock_lane);
  const int choice = mock_choice(theirs);
  for_other_lanes(rett_leave_lane);
  ck_assert_int_eq(choice, 0);
  librettFinalize(); /* which empties the slot that the copy relies on */
  ck_assert(is_live(theirs) && is_live(theirs));
  on_another_thread(destroy_handle, &theirs);
  assert_dead(theirs);
}
END_TEST

/* Leaves the lane at the end of a block, and returns that block's number. */
static unsigned finish_block(void) {
  librettHandle plan = 0;
  do
    librettDestroy(plan = mock_matrix(5));
  while ((plan + 1) % RETT_BLOCK_VALUES != 0);
  return plan / RETT_BLOCK_VALUES;
}

static void *make_first_of_a_block(void *plan) {
  finish_block();
  return make_handle(plan);
}

START_TEST(after_the_wrap_live_values_are_passed_over) {
  finish_block();
  const librettHandle first = mock_matrix(9);
  const librettHandle second = mock_matrix(9);
  finish_block();
  rett_skip_handle_blocks(RETT_BLOCKS - 1);
  librettHandle next = 0;
  if (_i == 0)
    make_handle(&next);
  else /* the block changes lanes */
    on_another_thread(make_handle, &next);
  ck_assert_uint_eq(next, second + 1);
  char text[64];
  assert_success(librettDescribe(first, text, sizeof text));
  ck_assert_ptr_nonnull(strstr(text, "108 bytes"));
  assert_success(librettDestroy(first));
  assert_dead(first);
  ck_assert(is_live(second) && is_live(next));
}
END_TEST

START_TEST(a_block_that_is_in_use_is_not_dealt_again) {
  librettHandle theirs = 0;
  finish_block();
  on_another_thread(make_first_of_a_block, &theirs);
  assert_success(librettDestroy(theirs));
  rett_skip_handle_blocks(RETT_BLOCKS - 1);
  ck_assert_uint_eq(mock_matrix(5), theirs + RETT_BLOCK_VALUES);
}
END_TEST

START_TEST(zero_is_never_given_out) {
  finish_block();
  rett_skip_handle_blocks(RETT_BLOCKS - 1 - finish_block());
  ck_assert_uint_eq(mock_matrix(5), 1);
  assert_dead(0);
}
END_TEST

void add_handle_tests(TCase *tests) {
  tcase_add_test(tests, a_value_that_is_not_live_is_harmless);
  tcase_add_test(tests, no_value_is_given_out_twice);
  tcase_add_test(tests, handles_come_and_go_in_any_order);
  tcase_add_test(tests, running_another_threads_plan_needs_no_lock_of_theirs);
  tcase_add_loop_test(tests, after_the_wrap_live_values_are_passed_over, 0, 2);
  tcase_add_test(tests, a_block_that_is_in_use_is_not_dealt_again);
  tcase_add_test(tests, zero_is_never_given_out);
}
