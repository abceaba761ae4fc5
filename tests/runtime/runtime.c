/* The CUDA or HIP backend on the fake runtime. Each test starts in a process of its own, before the
 * backend has seen a device. */
#include "librett/inspect.h"
#include "src/backend_gpu.h"
#include "tests/runtime/fake.h"
#include "tests/support/suite.h"

#define assert_error_mentions(text)                                                                \
  ck_assert_msg(strstr(librettLastError(), text), "\"%s\" is not in: %s", text, librettLastError())

static librettResult plan_on(librettHandle *plan, gpuStream_t stream) {
  return librettPlan(plan, 5, (const int[]){3, 3, 3, 2, 4}, (const int[]){1, 3, 0, 4, 2}, 8,
                     stream);
}

static librettResult execute_on(librettHandle plan, int device) {
  return librettExecute(plan, FAKE_DEVICE_MEMORY(device), FAKE_DEVICE_MEMORY(device) + 4096);
}

/* The first status that is not success. */
static librettResult transpose_on(gpuStream_t stream, int device) {
  librettHandle plan = 0;
  librettResult status = plan_on(&plan, stream);
  if (status != LIBRETT_SUCCESS)
    return status;
  status = execute_on(plan, device);
  assert_success(librettDestroy(plan));
  return status;
}

static int all_calls(void) {
  int calls = 0;
  for (int kind = 0; kind < CALL_KINDS; kind++)
    calls += fake.calls[kind];
  return calls;
}

static void use_a_built_target(void) {
  static char target[64];
  snprintf(target, sizeof target, "%.*s", (int)strcspn(RETT_GPU_ARCHITECTURES, " "),
           RETT_GPU_ARCHITECTURES);
  fake.amd_target = target;
}

/* ---- Devices and code ---- */

START_TEST(no_gpu_is_a_clear_error) {
  fake.failure[CALL_DEVICE_COUNT] = gpuErrorNoDevice;
  assert_status(transpose_on(0, 0), LIBRETT_INVALID_DEVICE);
  assert_error_mentions("no usable " RETT_GPU_RUNTIME " GPU");
}

START_TEST(missing_code_is_found_before_any_occupancy_query) {
  fake.amd_target = "gfx803:xnack-";
  fake.failure[CALL_KERNEL_ATTRIBUTES] = gpuErrorNoKernelImage;
  for (int attempt = 0; attempt < 2; attempt++) {
    assert_status(transpose_on(0, 0), LIBRETT_INVALID_DEVICE);
    assert_error_mentions(RETT_GPU_ARCHITECTURES);
    assert_error_mentions(RETT_GPU_MATCHES_ARCHITECTURES_BY_NAME
                              ? "-DCMAKE_HIP_ARCHITECTURES=gfx803"
                              : "-DCMAKE_CUDA_ARCHITECTURES=90");
  }
  ck_assert_int_eq(fake.calls[CALL_OCCUPANCY] + fake.calls[CALL_LAUNCH], 0);
  if (RETT_GPU_MATCHES_ARCHITECTURES_BY_NAME)
    ck_assert_int_eq(fake.calls[CALL_KERNEL_ATTRIBUTES], 0);
  ck_assert_int_eq(fake.pending, gpuSuccess);
}

START_TEST(amd_targets_match_by_processor_and_features) {
  ck_assert(rett_amd_targets_cover("gfx908 gfx90a", "gfx90a:sramecc+:xnack-"));
  ck_assert(rett_amd_targets_cover("gfx90a:xnack+ gfx90a:xnack-", "gfx90a:sramecc+:xnack-"));
  ck_assert(rett_amd_targets_cover("gfx11-generic", "gfx1101"));
  ck_assert(!rett_amd_targets_cover("gfx90a:sramecc+:xnack+", "gfx90a:sramecc+:xnack-"));
  ck_assert(!rett_amd_targets_cover("gfx1030 gfx90a", "gfx103"));
  ck_assert(!rett_amd_targets_cover("gfx103", "gfx1030"));
  ck_assert(!rett_amd_targets_cover("", "gfx1030"));
}

/* ---- Occupancy ---- */

static double best_occupancy(void) {
  static librettCandidate list[LIBRETT_MAX_CANDIDATES];
  librettHandle plan = 0;
  int count = 0;
  assert_success(plan_on(&plan, 0));
  assert_success(librettInspectCandidates(plan, NULL, list, &count));
  assert_success(librettDestroy(plan));
  ck_assert_int_gt(count, 0);
  return list[0].occupancy;
}

START_TEST(occupancy_comes_from_the_runtime_and_is_asked_once) {
  fake.resident_blocks = 3;
  ck_assert_double_eq(best_occupancy(), 3.0 * RETT_GPU_THREADS / 2048);
  const int asked = fake.calls[CALL_OCCUPANCY];
  librettFinalize();
  best_occupancy();
  ck_assert_int_eq(fake.calls[CALL_OCCUPANCY], asked);
}

START_TEST(a_failed_query_falls_back_on_an_estimate_and_is_asked_again) {
  fake.failure[CALL_OCCUPANCY] = gpuErrorInvalidValue;
  assert_success(transpose_on(0, 0));
  ck_assert_int_eq(fake.calls[CALL_LAUNCH], 1);
  ck_assert_double_gt(best_occupancy(), 0);
  ck_assert_int_eq(fake.pending, gpuSuccess);

  fake.failure[CALL_OCCUPANCY] = gpuSuccess;
  fake.resident_blocks = 1;
  ck_assert_double_eq(best_occupancy(), 1.0 * RETT_GPU_THREADS / 2048);
}

START_TEST(an_answer_of_zero_drops_that_candidate) {
  fake.most_shared_bytes = 8 << 10;
  char *memory = FAKE_DEVICE_MEMORY(0);
  librettHandle plan = 0;
  assert_success(librettPlan(&plan, 2, (const int[]){4096, 4096}, (const int[]){1, 0}, 4, 0));
  librettHandle forced = plan;
  int candidate = 0;
  do {
    assert_success(librettExecute(forced, memory, memory + (1 << 30)));
    ck_assert_uint_le(fake.launch_shared_bytes, fake.most_shared_bytes);
  } while (librettInspectForce(plan, NULL, candidate++, &forced) == LIBRETT_SUCCESS);
  ck_assert_int_gt(fake.calls[CALL_LAUNCH], 1);
  ck_assert_int_gt(fake.zero_answers, 0);
}

START_TEST(when_every_answer_is_zero_nothing_is_launched) {
  fake.resident_blocks = 0;
  assert_status(transpose_on(0, 0), LIBRETT_INVALID_DEVICE);
  ck_assert_int_eq(fake.calls[CALL_LAUNCH], 0);
}

/* ---- Calls ---- */

START_TEST(one_device_costs_two_pointer_checks_and_a_launch) {
  assert_success(transpose_on(FAKE_STREAM(0), 0));
  memset(fake.calls, 0, sizeof fake.calls);
  assert_success(transpose_on(FAKE_STREAM(0), 0));
  ck_assert_int_eq(fake.calls[CALL_POINTER], 2);
  ck_assert_int_eq(fake.calls[CALL_LAUNCH], 1);
  ck_assert_int_eq(all_calls(), 3);
}

START_TEST(a_pending_error_outlasts_the_first_plan) {
  fake.pending = gpuErrorInvalidDevice;
  assert_success(transpose_on(0, 0));
  ck_assert_int_eq(fake.pending, gpuErrorInvalidDevice);
}

START_TEST(pageable_memory_needs_a_device_that_reaches_it) {
  char pageable[4096] = {0};
  fake.pageable_access = _i;
  librettHandle plan = 0;
  assert_success(plan_on(&plan, 0));
  assert_status(librettExecute(plan, pageable, FAKE_DEVICE_MEMORY(0)),
                _i ? LIBRETT_SUCCESS : LIBRETT_INVALID_PARAMETER);
  ck_assert_int_eq(fake.calls[CALL_LAUNCH], _i);
  ck_assert_int_eq(fake.pending, gpuSuccess);
}

START_TEST(memory_that_is_not_mapped_yet_passes_only_during_capture) {
  char pageable[4096] = {0};
  char *output = FAKE_DEVICE_MEMORY(0);
  librettHandle plan = 0;
  assert_success(plan_on(&plan, FAKE_STREAM(0)));
  assert_status(librettExecute(plan, FAKE_UNMAPPED_MEMORY, output), LIBRETT_INVALID_PARAMETER);
  fake.capturing = true;
  assert_success(librettExecute(plan, FAKE_UNMAPPED_MEMORY, output));
  assert_status(librettExecute(plan, pageable, output), LIBRETT_INVALID_PARAMETER);
}

START_TEST(a_broken_context_is_named_wherever_it_is_met) {
  static const fake_call kinds[] = {CALL_KERNEL_ATTRIBUTES, CALL_POINTER, CALL_LAUNCH};
  fake.failure[kinds[_i]] = gpuErrorIllegalAddress;
  assert_status(transpose_on(0, 0), LIBRETT_INTERNAL_ERROR);
  assert_error_mentions("already broken");
}

START_TEST(a_stream_that_the_runtime_rejects_is_a_bad_parameter) {
  fake.failure[CALL_LAUNCH] = gpuErrorInvalidResourceHandle;
  assert_status(transpose_on(FAKE_STREAM(0), 0), LIBRETT_INVALID_PARAMETER);
  assert_error_mentions("stream");
}

/* Test number i fails calls of kind i % CALL_OTHER, after i / CALL_OTHER that work. */
START_TEST(each_runtime_failure_leaves_things_as_they_were) {
  const int kind = _i % CALL_OTHER;
  fake.devices = 2;
  fake.failure[kind] = gpuErrorMemoryAllocation;
  fake.spared[kind] = _i / CALL_OTHER;
  librettHandle plan = 0;
  librettResult status = plan_on(&plan, FAKE_STREAM(0));
  if (status == LIBRETT_SUCCESS)
    status = librettMeasure(plan, FAKE_DEVICE_MEMORY(0), FAKE_DEVICE_MEMORY(0) + 4096, 0);
  if (fake.spared[kind] < 0 && kind != CALL_OCCUPANCY && kind != CALL_GET_DEVICE)
    ck_assert_int_ne(status, LIBRETT_SUCCESS);
  ck_assert_int_eq(fake.live_events, 0);
  ck_assert_int_eq(fake.pending, gpuSuccess);
  ck_assert_int_eq(fake.capture_mode, gpuStreamCaptureModeGlobal);

  fake.failure[kind] = gpuSuccess;
  assert_success(transpose_on(FAKE_STREAM(0), 0));
}

/* ---- Two devices ---- */

START_TEST(the_device_comes_from_the_stream) {
  fake.devices = 2;
  assert_success(transpose_on(FAKE_STREAM(1), 1));
  ck_assert_int_eq(fake.launch_device, 1);
  ck_assert_int_eq(fake.current, 0);
  assert_success(transpose_on(0, 0));
  ck_assert_int_eq(fake.launch_device, 0);
}

START_TEST(a_capturing_stream_is_not_asked_for_its_device) {
  fake.devices = 2;
  fake.current = 1;
  fake.capturing = true;
  assert_success(transpose_on(FAKE_STREAM(1), 1));
  ck_assert_int_eq(fake.launch_device, 1);
  ck_assert(!fake.capture_spoilt);
}

START_TEST(a_stream_of_the_wrong_device_is_refused) {
  fake.devices = 2;
  librettHandle plan = 0;
  assert_success(plan_on(&plan, 0));
  char *memory = FAKE_DEVICE_MEMORY(0);
  assert_status(librettRun(plan, memory, memory + 4096, NULL, NULL, FAKE_STREAM(1)),
                LIBRETT_INVALID_DEVICE);
  assert_error_mentions("for device 0, but the stream runs on device 1");
  fake.current = 1;
  assert_status(execute_on(plan, 0), LIBRETT_INVALID_DEVICE);
  ck_assert_int_eq(fake.calls[CALL_LAUNCH], 0);
}

START_TEST(memory_of_another_device_needs_peer_access) {
  fake.devices = 2;
  assert_status(transpose_on(FAKE_STREAM(1), 0), LIBRETT_INVALID_DEVICE);
  assert_error_mentions("is on device 0");
  ck_assert_int_eq(fake.calls[CALL_LAUNCH], 0);
  fake.peer_access = true;
  assert_success(transpose_on(FAKE_STREAM(1), 0));
  ck_assert_int_eq(fake.current, 0);
}

Suite *test_suite(void) {
  TCase *group = tcase_create("fake runtime");
  tcase_add_checked_fixture(group, use_a_built_target, NULL);
  tcase_add_test(group, no_gpu_is_a_clear_error);
  tcase_add_test(group, missing_code_is_found_before_any_occupancy_query);
  tcase_add_test(group, amd_targets_match_by_processor_and_features);
  tcase_add_test(group, occupancy_comes_from_the_runtime_and_is_asked_once);
  tcase_add_test(group, a_failed_query_falls_back_on_an_estimate_and_is_asked_again);
  tcase_add_test(group, an_answer_of_zero_drops_that_candidate);
  tcase_add_test(group, when_every_answer_is_zero_nothing_is_launched);
  tcase_add_test(group, one_device_costs_two_pointer_checks_and_a_launch);
  tcase_add_test(group, a_pending_error_outlasts_the_first_plan);
  tcase_add_loop_test(group, pageable_memory_needs_a_device_that_reaches_it, 0, 2);
  tcase_add_test(group, memory_that_is_not_mapped_yet_passes_only_during_capture);
  tcase_add_loop_test(group, a_broken_context_is_named_wherever_it_is_met, 0, 3);
  tcase_add_test(group, a_stream_that_the_runtime_rejects_is_a_bad_parameter);
  tcase_add_loop_test(group, each_runtime_failure_leaves_things_as_they_were, 0, 4 * CALL_OTHER);
  tcase_add_test(group, the_device_comes_from_the_stream);
  tcase_add_test(group, a_capturing_stream_is_not_asked_for_its_device);
  tcase_add_test(group, a_stream_of_the_wrong_device_is_refused);
  tcase_add_test(group, memory_of_another_device_needs_peer_access);
  Suite *suite = suite_create("runtime");
  suite_add_tcase(suite, group);
  return suite;
}
