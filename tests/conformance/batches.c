/* Many transposes in one call. */
#include "tests/conformance/conformance.h"
#include "tests/support/batch.h"

static void verify_batch(const test_target *target, int count, int64_t most_bytes, int features) {
  uint64_t state = random_state(count);
  test_batch batch =
      batch_random(&state, count, most_bytes, features, target->backend, target->memory);
  assert_success(batch_start(&batch, memory_stream()));
  batch_finish(&batch);
}

START_TEST(batches_of_every_small_count) {
  const test_target *target = target_enter(_i);
  for (int count = 0; count <= (target->kind == TARGET_EMULATED ? 5 : 24); count++)
    verify_batch(target, count, 16 << 10, CASE_ANYTHING);
}

START_TEST(a_batch_of_plain_tiles) {
  const test_target *target = target_enter(_i);
  verify_batch(target, (int)target->random_cases / 2 + 1, target->random_bytes / 8, 0);
}

START_TEST(a_batch_of_anything) {
  const test_target *target = target_enter(_i);
  verify_batch(target, (int)target->random_cases / 2, target->random_bytes / 2, CASE_ANYTHING);
}

START_TEST(a_batch_of_one_shape) {
  const test_target *target = target_enter(_i);
  uint64_t state = 0;
  test_batch batch = batch_random(&state, 300, 1, 0, target->backend, target->memory);
  for (int i = 0; i < batch.count; i++) {
    operands_free(&batch.operands[i]);
    batch.cases[i] = case_from_text(1, "3,13,11", "1,2,0");
    batch.cases[i].backend = target->backend;
    batch.cases[i].out_offset = i % 3;
    batch.operands[i] = operands_create(&batch.cases[i], target->memory, 1);
  }
  assert_success(batch_start(&batch, memory_stream()));
  batch_finish(&batch);
}

START_TEST(one_bad_item_stops_them_all) {
  const test_target *target = target_enter(_i);
  uint64_t state = random_state(0);
  test_batch batch = batch_random(&state, 100, 1 << 10, 0, target->backend, target->memory);
  test_case *last = &batch.cases[batch.count - 1];
  const int axis = last->permutation[0];
  last->permutation[0] = last->rank;
  assert_status(batch_start(&batch, memory_stream()), LIBRETT_INVALID_PARAMETER);
  for (int i = 0; i < batch.count; i++)
    assert_untouched(&batch.operands[i]);
  last->permutation[0] = axis;
  assert_success(batch_start(&batch, memory_stream()));
  batch_finish(&batch);
}

void add_batch_tests(Suite *suite) {
  TCase *group = tcase_create("batches");
  target_add_test(group, batches_of_every_small_count);
  target_add_test(group, a_batch_of_plain_tiles);
  target_add_test(group, a_batch_of_anything);
  target_add_test(group, a_batch_of_one_shape);
  target_add_test(group, one_bad_item_stops_them_all);
  suite_add_tcase(suite, group);
}
