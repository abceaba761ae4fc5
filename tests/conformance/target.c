#include "tests/conformance/conformance.h"

#include "librett/inspect.h"
#include "planner/gpu/planner.h"
#include "src/core/backend.h"
#include "tests/emulator/emulator.h"
#include "tests/support/candidates.h"
#include "tests/support/random.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_TARGETS = 16, MOST_REPORTS = 8, LAUNCH_BYTES = 4096, TINY_CACHE_BYTES = 8192 };

static const test_target host = {TARGET_HOST, "host",  LIBRETT_BACKEND_HOST, MEMORY_HOST, 1000,
                                 512 << 10,   64 << 20};
static const test_target gpu = {TARGET_GPU, "gpu",     LIBRETT_BACKEND_GPU, MEMORY_DEVICE,
                                2000,       512 << 10, (int64_t)1 << 31};
static const test_target emulated = {
    TARGET_EMULATED, NULL, LIBRETT_BACKEND_GPU, MEMORY_HOST, 150, 96 << 10, 256 << 10};

static test_target targets[MAX_TARGETS];
static int target_count;

target_kind targets_choose(void) {
  const char *wanted = getenv("RETT_TEST_TARGET");
  if (!wanted || strcmp(wanted, host.name) == 0) {
    targets[target_count++] = host;
  } else if (strcmp(wanted, gpu.name) == 0) {
    test_require_gpu();
    targets[target_count++] = gpu;
  } else {
    const char *name = NULL;
    for (int i = 0; i < MAX_TARGETS && (name = librettInspectDescribedDevice(i)); i++) {
      if (strcmp(wanted, "emulated") == 0 || strcmp(wanted, name) == 0) {
        targets[target_count] = emulated;
        targets[target_count++].name = name;
      }
    }
  }
  if (target_count == 0)
    test_die("RETT_TEST_TARGET is \"%s\", not host, gpu, emulated or a described GPU", wanted);
  return targets[0].kind;
}

void target_add_test(TCase *group, const TTest *test) {
  tcase_add_loop_test(group, test, 0, target_count);
}

/* The planner tries few boxes for a tensor that fits in the L2 cache. With a tiny cache, cases that
 * are quick to check get all the candidates that large tensors do. */
static void shrink_gpu_cache(void) {
  const rett_device *device = NULL;
  assert_success(rett_gpu_backend()->device_of(NULL, &device));
  ((rett_gpu_hardware *)device->hardware)->l2_bytes = TINY_CACHE_BYTES;
}

static int entered;

const test_target *target_enter(int index) {
  entered = index;
  if (targets[index].kind == TARGET_EMULATED)
    rett_replace_gpu_backend(rett_emulated_backend(targets[index].name));
  if (targets[index].kind != TARGET_HOST)
    shrink_gpu_cache();
  return &targets[index];
}

/* Each described GPU gets cases of its own. */
uint64_t random_state(int64_t index) {
  uint64_t seed = (uint64_t)test_setting("RETT_TEST_SEED", 1);
  for (const char *letter = targets[entered].name; *letter; letter++)
    seed = seed * 131 + (uint64_t)*letter;
  seed = random_next(&seed) + (uint64_t)index;
  return random_next(&seed);
}

/* In host memory, a case with no offsets to test goes against a protected page. */
static memory_kind memory_for(const test_target *target, const test_case *c, int64_t index) {
  if (target->memory != MEMORY_HOST || c->in_offset != 0 || c->out_offset != 0)
    return target->memory;
  static const memory_kind kinds[] = {MEMORY_HOST, MEMORY_ENDS_AT_PROTECTED_PAGE,
                                      MEMORY_STARTS_AT_PROTECTED_PAGE};
  uint64_t state = (uint64_t)index;
  return RANDOM_ENTRY(&state, kinds);
}

static int candidates_for(const test_target *target, const test_case *c) {
  const int64_t most = test_setting("RETT_TEST_CANDIDATE_BYTES", target->candidate_bytes) /
                       (case_bytes(c) + LAUNCH_BYTES);
  return most < LIBRETT_MAX_CANDIDATES ? (int)most : LIBRETT_MAX_CANDIDATES;
}

void verify_cases(const test_target *target, int64_t count, case_maker make) {
  const int64_t only = test_setting("RETT_TEST_ONLY", -1);
  const bool one_by_one = test_setting("RETT_TEST_ONE_BY_ONE", 0);
  atomic_int failures = 0;
  int64_t forced = 0;
  /* The host backend is left the threads. */
#pragma omp parallel if (target->kind != TARGET_HOST && !one_by_one) reduction(+ : forced)
  {
    memory_recycle(!one_by_one);
#pragma omp for schedule(dynamic)
    for (int64_t index = 0; index < count; index++) {
      if ((only >= 0 && index != only) || failures >= MOST_REPORTS)
        continue;
      test_case c = make(target, index);
      c.backend = target->backend;
      const char *fault =
          candidates_verify(&c, memory_for(target, &c, index), candidates_for(target, &c), &forced);
      if (fault && failures++ < MOST_REPORTS)
        fprintf(stderr, "%s, %s, case %" PRId64 ": %s\n", target->name, tcase_name(), index, fault);
    }
    memory_recycle(false);
  }
  if (getenv("RETT_TEST_COUNT"))
    printf("%s, %s: %" PRId64 " cases, %" PRId64 " forced candidates\n", target->name, tcase_name(),
           count, forced);
  fflush(stdout);
  ck_assert_msg(failures == 0, "%s: the cases above are wrong; RETT_TEST_ONLY=<case> repeats one",
                target->name);
}
