/* Bytes become a problem of any rank, size and strides. It must be refused as a bad parameter or
 * get a sane ranking, and a small one must also run correctly. */
#include "tests/fuzz/fuzz.h"
#include "tests/support/oracle.h"

#include <math.h>

enum { RUNNABLE_BYTES = 16 << 10 };

typedef struct {
  const uint8_t *data;
  size_t size;
} byte_source;

static unsigned take(byte_source *source) {
  if (source->size == 0)
    return 0;
  source->size--;
  return *source->data++;
}

/* Mostly small, and otherwise within 64 of a power of two. */
static int64_t take_number(byte_source *source) {
  const unsigned first = take(source);
  if (first < 128)
    return 1 + first % 4 + (first & 64 ? first % 64 : 0);
  if (first < 192)
    return (first - 128) * 256 + take(source);
  return (int64_t)((UINT64_C(1) << (first - 192)) + take(source) % 128 - 64);
}

static void take_strides(byte_source *source, int rank, int64_t *strides) {
  for (int i = 0; i < rank; i++) {
    const uint64_t stride = (uint64_t)take_number(source);
    strides[i] = (int64_t)(take(source) % 4 == 3 ? -stride : stride);
  }
}

static void take_numbers(byte_source *source, test_case *c) {
  const unsigned flags = take(source);
  c->type = (librettType)(flags % 8 % RETT_TYPE_COUNT);
  if (c->type == LIBRETT_BYTES) {
    c->element_bytes = (size_t)take_number(source);
    return;
  }
  c->conjugate = flags & 8;
  c->has_alpha = flags & 16;
  c->has_beta = flags & 32;
  c->alpha.real = -0.5;
  c->beta.real = 2;
}

static test_case take_case(byte_source *source) {
  test_case c = {.backend = fuzz_backend(take(source))};
  take_numbers(source, &c);
  c.in_offset = (int)take(source) * oracle_real_bytes(c.type) % 256;
  c.out_offset = (int)take(source) * oracle_real_bytes(c.type) % 256;
  const unsigned flags = take(source);
  c.order = (librettOrder)(flags & 1);
  c.has_in_strides = flags & 2;
  c.has_out_strides = flags & 4;
  c.rank = (int)(take(source) % (flags & 8 ? LIBRETT_MAX_RANK + 1 : 8));
  for (int i = 0; i < c.rank; i++) {
    c.extents[i] = flags & 16 ? 1 + (take(source) != 0) : take_number(source);
    const unsigned other = take(source) % (unsigned)(i + 1);
    c.permutation[i] = c.permutation[other];
    c.permutation[other] = i;
  }
  take_strides(source, c.has_in_strides ? c.rank : 0, c.in_strides);
  take_strides(source, c.has_out_strides ? c.rank : 0, c.out_strides);
  return c;
}

/* A GPU's grid has a limit, but only a tensor of over 32 GiB may reach it. */
static bool succeeded(const test_case *c, librettResult status) {
  if (status == LIBRETT_SUCCESS)
    return true;
  require(status == LIBRETT_INVALID_DEVICE && c->backend == LIBRETT_BACKEND_GPU, case_text(c));
  require(case_bytes(c) > INT64_C(1) << 40, case_text(c));
  return false;
}

/* Returns the number of candidates. */
static int check_ranking(const test_case *c, librettHandle plan) {
  static librettCandidate list[LIBRETT_MAX_CANDIDATES];
  const librettOperands operands = {(void *)(uintptr_t)c->in_offset,
                                    (void *)(uintptr_t)c->out_offset, case_alpha(c), case_beta(c)};
  int count = 0;
  if (!succeeded(c, librettInspectCandidates(plan, &operands, list, &count)))
    return 0;
  for (int i = 0; i < count; i++) {
    require(isfinite(list[i].predictedSeconds) && list[i].predictedSeconds > 0, case_text(c));
    require(i == 0 || list[i].predictedSeconds >= list[i - 1].predictedSeconds, case_text(c));
    require(list[i].occupancy > 0 && list[i].occupancy <= 1, case_text(c));
  }
  return count;
}

static bool is_small(const librettProblem *problem) {
  const oracle_layout layout = oracle_layout_of(problem);
  return oracle_span_of(&layout, layout.in).bytes <= RUNNABLE_BYTES &&
         oracle_span_of(&layout, layout.out).bytes <= RUNNABLE_BYTES;
}

/* The oracle multiplies strides out, even those of an axis that takes no step. */
static void drop_unused_strides(test_case *c) {
  for (int i = 0; i < c->rank; i++) {
    c->in_strides[i] *= c->extents[i] > 1;
    c->out_strides[i] *= c->extents[c->permutation[i]] > 1;
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  test_case c = take_case(&(byte_source){data, size});
  const librettProblem problem = case_problem(&c);
  librettHandle plan = 0;
  const librettResult status = librettCreate(&plan, &problem);
  if (status == LIBRETT_INVALID_PARAMETER)
    return 0;
  drop_unused_strides(&c);
  if (succeeded(&c, status) && check_ranking(&c, plan) > 0 && is_small(&problem))
    fuzz_verify(&c, 2);
  librettDestroy(plan);
  librettFinalize(); /* so that each input does the same whatever came before */
  return 0;
}
