/* The classic calls, in the habits of LibreTT's users. */
#include "tests/conformance/conformance.h"

#include "src/core/backend.h"
#include "tests/support/random.h"

#include <pthread.h>

enum { THREADS = 8, TILES = 40 };

/* In a GPU build, the classic calls reach the host only in the GPU's place. */
static const test_target *enter(int index) {
  const test_target *target = target_enter(index);
  if (target->kind == TARGET_HOST && rett_gpu_backend())
    rett_replace_gpu_backend(&rett_host_backend);
  return target;
}

static void narrow_extents(const test_case *c, int *extents) {
  for (int i = 0; i < c->rank; i++)
    extents[i] = (int)c->extents[i];
}

static librettResult plan_classic(librettHandle *plan, const test_case *c) {
  int extents[LIBRETT_MAX_RANK];
  narrow_extents(c, extents);
  return librettPlan(plan, c->rank, extents, c->permutation, c->element_bytes, memory_stream());
}

static bool plan_execute_destroy(const test_case *c, const test_operands *operands) {
  librettHandle plan = 0;
  return plan_classic(&plan, c) == LIBRETT_SUCCESS &&
         librettExecute(plan, operands->input, operands->output) == LIBRETT_SUCCESS &&
         librettDestroy(plan) == LIBRETT_SUCCESS;
}

static void verify_classic(test_case c, memory_kind memory) {
  test_operands operands = operands_create(&c, memory, 1);
  ck_assert_msg(plan_execute_destroy(&c, &operands), "%s: %s", case_text(&c), librettLastError());
  assert_transposed(&c, &operands);
  operands_free(&operands);
}

typedef struct {
  test_case cases[TILES];
  test_operands operands[TILES];
  int failed_calls;
} tile_work;

static void *transpose_tiles(void *argument) {
  tile_work *work = argument;
  for (int i = 0; i < TILES; i++)
    work->failed_calls += !plan_execute_destroy(&work->cases[i], &work->operands[i]);
  work->failed_calls += operands_verify(&work->operands[0], 1, NULL) != NULL; /* the only wait */
  return NULL;
}

START_TEST(a_plan_for_every_tile_from_many_threads) {
  const test_target *target = enter(_i);
  static tile_work work[THREADS];
  pthread_t threads[THREADS];
  for (int t = 0; t < THREADS; t++) {
    uint64_t state = random_state(t / 2); /* pairs of threads race for the same shapes */
    for (int i = 0; i < TILES; i++) {
      work[t].cases[i] = case_random(&state, 64 << 10, CASE_OFFSETS);
      work[t].operands[i] = operands_create(&work[t].cases[i], target->memory, 1);
    }
  }
  for (int t = 0; t < THREADS; t++)
    ck_assert_int_eq(pthread_create(&threads[t], NULL, transpose_tiles, &work[t]), 0);
  for (int t = 0; t < THREADS; t++) {
    pthread_join(threads[t], NULL);
    ck_assert_int_eq(work[t].failed_calls, 0);
    for (int i = 0; i < TILES; i++) {
      assert_transposed(&work[t].cases[i], &work[t].operands[i]);
      operands_free(&work[t].operands[i]);
    }
  }
}

START_TEST(plans_that_are_never_destroyed) {
  const test_target *target = enter(_i);
  const test_case c = case_from_text(8, "9,10,11", "2,0,1");
  test_operands operands = operands_create(&c, target->memory, 1);
  librettHandle first = 0;
  librettHandle latest = 0;
  int failures = plan_classic(&first, &c) != LIBRETT_SUCCESS;
  for (int i = 0; i < 20000; i++)
    failures += plan_classic(&latest, &c) != LIBRETT_SUCCESS || latest == first;
  ck_assert_int_eq(failures, 0);
  assert_success(librettExecute(first, operands.input, operands.output));
  assert_transposed(&c, &operands);
  operands_free(&operands);
}

START_TEST(ignored_statuses_do_no_harm) {
  const test_target *target = enter(_i);
  const test_case c = case_from_text(8, "4,5", "1,0");
  test_operands operands = operands_create(&c, target->memory, 1);
  librettHandle live = 0;
  assert_success(plan_classic(&live, &c));

  librettHandle plan = live; /* as an uninitialised variable may hold */
  const test_case bad = case_from_text(8, "4,5", "1,1");
  assert_status(plan_classic(&plan, &bad), LIBRETT_INVALID_PARAMETER);
  const librettHandle garbage[] = {plan, 0, 0xdeadbeefU, ~0U};
  for (int i = 0; i < COUNT(garbage); i++) {
    assert_status(librettExecute(garbage[i], operands.input, operands.output),
                  LIBRETT_INVALID_PLAN);
    assert_status(librettDestroy(garbage[i]), LIBRETT_INVALID_PLAN);
  }
  assert_status(librettExecute(live, operands.output, operands.output), LIBRETT_INVALID_PARAMETER);
  assert_untouched(&operands);

  assert_success(librettExecute(live, operands.input, operands.output));
  assert_transposed(&c, &operands);
  assert_success(librettDestroy(live));
  operands_free(&operands);
}

START_TEST(rank_0_needs_no_arrays) {
  const test_case c = case_from_text(16, "", "");
  test_operands operands = operands_create(&c, enter(_i)->memory, 1);
  librettHandle plan = 0;
  assert_success(librettPlan(&plan, 0, NULL, NULL, 16, memory_stream()));
  assert_success(librettExecute(plan, operands.input, operands.output));
  assert_success(librettDestroy(plan));
  assert_transposed(&c, &operands);
  operands_free(&operands);
}

START_TEST(identities_and_unit_extents) {
  const memory_kind memory = enter(_i)->memory;
  verify_classic(case_from_text(8, "20,30,10,7", "0,1,2,3"), memory);
  verify_classic(case_from_text(8, "1,30,1,7", "2,1,0,3"), memory);
  verify_classic(case_from_text(4, "100003", "0"), memory);
}

START_TEST(complex_doubles_aligned_to_8_inside_a_block) {
  const test_target *target = enter(_i);
  test_case c = case_from_text(16, "24,20,12,8", "3,0,2,1");
  c.in_offset = 8;
  c.out_offset = 40;
  verify_classic(c, target->memory);
  if (target->kind == TARGET_GPU) {
    verify_classic(c, MEMORY_MANAGED);
    verify_classic(c, MEMORY_PINNED);
  }
}

START_TEST(one_plan_serves_pointers_of_any_alignment) {
  const test_target *target = enter(_i);
  test_case c = case_from_text(4, "64,96", "1,0");
  librettHandle plan = 0;
  assert_success(plan_classic(&plan, &c));
  for (int offset = 64; offset > 0; offset /= 2) {
    c.in_offset = c.out_offset = offset;
    test_operands operands = operands_create(&c, target->memory, 1);
    assert_success(librettExecute(plan, operands.input, operands.output));
    assert_transposed(&c, &operands);
    operands_free(&operands);
  }
  assert_success(librettDestroy(plan));
}

START_TEST(a_measured_plan) {
  const test_case c = case_from_text(4, "33,70,41", "2,0,1");
  test_operands operands = operands_create(&c, enter(_i)->memory, 1);
  int extents[LIBRETT_MAX_RANK];
  narrow_extents(&c, extents);
  librettHandle plan = 0;
  assert_success(librettPlanMeasure(&plan, c.rank, extents, c.permutation, c.element_bytes,
                                    memory_stream(), operands.input, operands.output));
  operands_reset(&operands);
  assert_success(librettExecute(plan, operands.input, operands.output));
  assert_success(librettDestroy(plan));
  assert_transposed(&c, &operands);
  operands_free(&operands);
}

START_TEST(initialize_and_finalize_are_optional) {
  const memory_kind memory = enter(_i)->memory;
  const test_case c = case_from_text(8, "17,9,6", "1,2,0");
  librettInitialize();
  verify_classic(c, memory);
  librettFinalize();
  verify_classic(c, memory);
}

void add_call_tests(Suite *suite) {
  TCase *group = tcase_create("calls");
  target_add_test(group, a_plan_for_every_tile_from_many_threads);
  target_add_test(group, plans_that_are_never_destroyed);
  target_add_test(group, ignored_statuses_do_no_harm);
  target_add_test(group, rank_0_needs_no_arrays);
  target_add_test(group, identities_and_unit_extents);
  target_add_test(group, complex_doubles_aligned_to_8_inside_a_block);
  target_add_test(group, one_plan_serves_pointers_of_any_alignment);
  target_add_test(group, a_measured_plan);
  target_add_test(group, initialize_and_finalize_are_optional);
  suite_add_tcase(suite, group);
}
