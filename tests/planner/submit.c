#include "tests/planner/planner.h"

typedef struct {
  int launches, failing; /* the launch that fails, counted from one */
  uint64_t blocks, jobs;
} tally;

enum { FAILURE = 42 };

static int count_slice(void *context, const rett_gpu_launch *launch) {
  tally *seen = context;
  ck_assert_uint_le(launch->blocks, RETT_GPU_MAX_BLOCKS);
  ck_assert_uint_eq(*(const uint32_t *)launch->arguments, seen->blocks);
  seen->blocks += launch->blocks;
  return ++seen->launches == seen->failing ? FAILURE : 0;
}

START_TEST(a_large_grid_takes_several_launches) {
  const rett_shape shape = shape_from_text(4, "300000,200000", "1,0");
  const rett_task task = h100_task(&shape);
  const rett_gpu_plan plan = best_plan(&task);
  const rett_job job = {.plan = &plan};
  tally seen = {0};
  ck_assert_int_eq(rett_gpu_submit(&job, 1, count_slice, &seen), 0);
  ck_assert_int_gt(seen.launches, 1);
  ck_assert_uint_eq(seen.blocks, plan.blocks);

  seen = (tally){.failing = 1};
  ck_assert_int_eq(rett_gpu_submit(&job, 1, count_slice, &seen), FAILURE);
  ck_assert_int_eq(seen.launches, 1);
}
END_TEST

static int count_batch(void *context, const rett_gpu_launch *launch) {
  tally *seen = context;
  seen->jobs += ((const rett_batch_arguments *)launch->arguments)->count;
  seen->launches++;
  return 0;
}

START_TEST(batched_jobs_share_launches_whatever_their_order) {
  enum { JOBS = 4 * RETT_BATCH_JOBS };
  rett_gpu_plan plans[2];
  for (int i = 0; i < 2; i++) {
    const rett_shape shape = shape_from_text(i ? 8 : 4, "31,37", "1,0");
    rett_task task = h100_task(&shape);
    task.usage.batched = true;
    plans[i] = best_plan(&task);
  }
  rett_job jobs[JOBS];
  for (int i = 0; i < JOBS; i++)
    jobs[i] = (rett_job){.plan = &plans[i % 2]};
  tally seen = {0};
  ck_assert_int_eq(rett_gpu_submit(jobs, JOBS, count_batch, &seen), 0);
  ck_assert_uint_eq(seen.jobs, JOBS);
  ck_assert_int_eq(seen.launches, 4);
}
END_TEST

TCase *submit_tests(void) {
  TCase *tests = tcase_create("submit");
  tcase_add_test(tests, a_large_grid_takes_several_launches);
  tcase_add_test(tests, batched_jobs_share_launches_whatever_their_order);
  return tests;
}
