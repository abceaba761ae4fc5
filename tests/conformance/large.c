/* Each side of 2 GiB, 4 GiB, 2^31 elements and 2^32 elements. */
#include "tests/conformance/conformance.h"

#include "librett/inspect.h"
#include "src/rett_gpu_runtime.h"
#include "tests/conformance/sweep.h"

#include <sys/mman.h>
#include <unistd.h>

enum { GUARD_BYTES = 4096, HOST_CHUNK = 1 << 16 };

static int64_t run_sweep(const test_target *target, const sweep *s) {
  int64_t faults = 0;
  if (target->kind != TARGET_GPU) {
    const int64_t elements = s->layout.elements;
#pragma omp parallel for reduction(+ : faults) if (elements > HOST_CHUNK)
    for (int64_t at = 0; at < elements; at += HOST_CHUNK)
      faults += sweep_elements(s, at, at + HOST_CHUNK < elements ? at + HOST_CHUNK : elements, 1);
    return faults;
  }
#ifdef RETT_HAS_GPU
  memory_block counter = memory_allocate(MEMORY_DEVICE, sizeof faults);
  ck_assert_pstr_eq(memory_copy(counter.kind, counter.data, &faults, sizeof faults), NULL);
  sweep_on_device(s, (unsigned long long *)counter.data, memory_stream());
  assert_gpu(gpuGetLastError());
  ck_assert_pstr_eq(memory_copy(counter.kind, &faults, counter.data, sizeof faults), NULL);
  memory_free(&counter);
#endif
  return faults;
}

static oracle_layout flat_layout(int64_t bytes) {
  return (oracle_layout){
      .rank = 1, .element_bytes = 1, .elements = bytes, .extents = {bytes}, .in = {1}, .out = {1}};
}

/* Host pages start as zeros, and cost nothing until touched. */
static memory_block allocate_zeroed(const test_target *target, int64_t bytes, bool sparse) {
  if (target->kind != TARGET_GPU) {
    const memory_block block = memory_allocate(MEMORY_ENDS_AT_PROTECTED_PAGE, (size_t)bytes);
    const size_t lead = (uintptr_t)block.data % (size_t)getpagesize();
    madvise(block.data - lead, lead + block.bytes, sparse ? MADV_NOHUGEPAGE : MADV_HUGEPAGE);
    return block;
  }
  const memory_block block = memory_allocate(MEMORY_DEVICE, (size_t)bytes);
#ifdef RETT_HAS_GPU
  assert_gpu(gpuMemsetAsync(block.data, 0, block.bytes, memory_stream()));
#endif
  return block;
}

/* Tries up to `most` candidates: the best, then others spread over the ranking. */
static void verify_candidates(const test_target *target, const test_case *c, const sweep *check,
                              int most) {
  const librettProblem problem = case_problem(c);
  const librettOperands with = {.input = check->in, .output = check->out};
  static librettCandidate list[LIBRETT_MAX_CANDIDATES];
  librettHandle plan = 0;
  int listed = 0;
  assert_success(librettCreate(&plan, &problem));
  assert_success(librettInspectCandidates(plan, &with, list, &listed));
  ck_assert_int_gt(listed, 0);
  const int tried = listed < most ? listed : most;
  for (int i = 0; i < tried; i++) {
    const int candidate = i * listed / tried;
    librettHandle forced = 0;
    assert_success(librettInspectForce(plan, &with, candidate, &forced));
    assert_success(librettRun(forced, with.input, with.output, NULL, NULL, memory_stream()));
    assert_success(librettDestroy(forced));
    const long long wrong = run_sweep(target, check);
    ck_assert_msg(wrong == 0, "%s, %s\n  candidate %d of %d: %s\n  %lld wrong bytes", target->name,
                  case_text(c), candidate, listed, list[candidate].text, wrong);
  }
  assert_success(librettDestroy(plan));
}

/* A sparse case is small but for its strides. On the host, only its own pages are touched. */
static void verify_large(const test_target *target, test_case c, bool sparse) {
  c.backend = target->backend;
  const librettProblem problem = case_problem(&c);
  const oracle_layout layout = oracle_layout_of(&problem);
  const oracle_span in = oracle_span_of(&layout, layout.in);
  const oracle_span out = oracle_span_of(&layout, layout.out);
  memory_block input = allocate_zeroed(target, in.bytes, sparse);
  memory_block output = allocate_zeroed(target, out.bytes + 2 * GUARD_BYTES, sparse);

  const sweep check = {SWEEP_CHECK, layout, input.data + in.origin,
                       output.data + GUARD_BYTES + out.origin};
  const bool fill_in_order = !sparse && in.origin == 0;
  run_sweep(target, &(sweep){SWEEP_FILL, fill_in_order ? flat_layout(in.bytes) : layout, check.in,
                             check.out});
  static const int most[][2] = {[TARGET_HOST] = {1, LIBRETT_MAX_CANDIDATES},
                                [TARGET_GPU] = {4, LIBRETT_MAX_CANDIDATES},
                                [TARGET_EMULATED] = {1, 4}};
  verify_candidates(target, &c, &check, most[target->kind][sparse]);
  if (!sparse || target->kind == TARGET_GPU) {
    const sweep strays = {SWEEP_STRAYS, flat_layout((int64_t)output.bytes), NULL, output.data};
    ck_assert_msg(run_sweep(target, &strays) == 0, "%s: wrote outside the output", case_text(&c));
  }
  memory_free(&input);
  memory_free(&output);
}

/* ---- Small views that reach far ---- */

/* One axis of each side takes the last element to just before or just past `reach` elements. */
static test_case wide_view(size_t element_bytes, int64_t reach, int variant) {
  test_case c = case_from_text(element_bytes, "33,17,3", variant & 1 ? "1,0,2" : "0,2,1");
  const bool past = variant & 2;
  c.has_in_strides = c.has_out_strides = true;
  for (int side = 0; side < 2; side++) {
    int64_t *strides = side ? c.out_strides : c.in_strides;
    int64_t extents[3];
    for (int i = 0; i < 3; i++)
      extents[i] = c.extents[side ? c.permutation[i] : i];
    const int far = variant & 4 ? 1 : 2; /* inside a tile, or between tiles */
    const int near = 3 - far;
    const int64_t block = extents[0] * extents[near];
    strides[0] = 1;
    strides[near] = extents[0];
    strides[far] = (past ? reach : reach - block) / (extents[far] - 1) + past;
    if (variant & 8 && side == variant % 2)
      strides[far] = -strides[far];
  }
  return c;
}

START_TEST(views_that_reach_past_32_bits) {
  const test_target *target = target_enter(_i);
  static const struct {
    size_t element_bytes;
    int64_t reach;
  } reaches[] = {{1, 1LL << 31}, {1, 1LL << 32}, {2, 1LL << 31},  {2, 1LL << 32},
                 {4, 1LL << 29}, {4, 1LL << 30}, {16, 1LL << 27}, {16, 1LL << 28}};
  for (int i = 0; i < COUNT(reaches); i++)
    for (int variant = 0; variant < 16; variant++)
      if (target->kind == TARGET_HOST || (variant / 2 + variant + i + _i) % 3 == 0)
        verify_large(target, wide_view(reaches[i].element_bytes, reaches[i].reach, variant), true);
}

void add_wide_view_tests(Suite *suite) {
  TCase *group = tcase_create("wide");
  target_add_test(group, views_that_reach_past_32_bits);
  suite_add_tcase(suite, group);
}

/* ---- Tensors of gigabytes ---- */

static const struct {
  size_t element_bytes;
  const char *extents, *permutation;
  int64_t in_row, out_row; /* of a matrix that is a view; negative rows run backwards */
} large[] = {
    /* 2 GiB */
    {4, "23170,23170", "1,0", 0, 0},
    {4, "23200,23200", "1,0", 0, 0},
    {8, "2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2",
     "27,26,25,24,23,22,21,20,19,18,17,16,15,14,13,12,11,10,9,8,7,6,5,4,3,2,1,0", 0, 0},
    /* 4 GiB */
    {4, "1024,1024,1023", "1,2,0", 0, 0},
    {4, "1024,1024,1025", "1,2,0", 0, 0},
    {16, "257,1025,1021", "0,2,1", 0, 0},
    {8, "23171,23173", "1,0", 23200, 23180},
    /* 2^31 elements */
    {1, "2,1073741823", "1,0", 0, 0},
    {1, "2,1073742848", "1,0", 0, 0},
    {2, "46341,46343", "1,0", -46350, 46400},
    /* 2^32 elements */
    {1, "65535,65537", "1,0", 0, 0},
    {1, "65537,65539", "1,0", 0, 0},
    {1, "4294967311", "0", 0, 0},
    {1, "1431655771,3", "1,0", 0, 0},
    {1, "65537,65539", "1,0", 65600, -65541}};

START_TEST(tensors_of_gigabytes) {
  test_case c = case_from_text(large[_i].element_bytes, large[_i].extents, large[_i].permutation);
  c.has_in_strides = c.has_out_strides = large[_i].in_row != 0;
  c.in_strides[0] = c.out_strides[0] = 1;
  c.in_strides[1] = large[_i].in_row;
  c.out_strides[1] = large[_i].out_row;
  verify_large(target_enter(0), c, false);
}

void add_large_tests(Suite *suite) {
  TCase *group = tcase_create("large");
  const int only = (int)test_setting("RETT_TEST_ONLY", -1);
  const bool one = only >= 0 && only < COUNT(large);
  tcase_add_loop_test(group, tensors_of_gigabytes, one ? only : 0, one ? only + 1 : COUNT(large));
  suite_add_tcase(suite, group);
}
