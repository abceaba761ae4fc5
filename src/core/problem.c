#include "src/core/problem.h"

#include "src/core/error.h"

#include <inttypes.h>

_Static_assert(LIBRETT_MAX_RANK == RETT_MAX_RANK, "one limit");
_Static_assert((int)LIBRETT_COMPLEX128 == (int)RETT_COMPLEX128, "one numbering");

/* As much as any process can address, and little enough for planners to round and add freely. */
#define MOST_BYTES (INT64_C(1) << 56)
#define TOO_LARGE "over the limit of 2^56 bytes"

const char *rett_type_name(int type) {
  static const char *const names[RETT_TYPE_COUNT] = {
      "LIBRETT_BYTES",   "LIBRETT_FLOAT16",   "LIBRETT_BFLOAT16",  "LIBRETT_FLOAT32",
      "LIBRETT_FLOAT64", "LIBRETT_COMPLEX64", "LIBRETT_COMPLEX128"};
  return names[type];
}

librettResult rett_check_rank(int rank) {
  if (rank < 0 || rank > LIBRETT_MAX_RANK)
    return RETT_REFUSE("rank is %d; it must be from 0 to %d", rank, LIBRETT_MAX_RANK);
  return LIBRETT_SUCCESS;
}

static librettResult check_fields(const librettProblem *problem) {
  RETT_TRY(rett_check_rank(problem->rank));
  if (problem->rank > 0 && !problem->extents)
    return RETT_REFUSE("extents is NULL, but rank is %d", problem->rank);
  if ((unsigned)problem->order > LIBRETT_ROW_MAJOR)
    return RETT_REFUSE("order is %d, which is not a librettOrder", (int)problem->order);
  if ((unsigned)problem->type >= RETT_TYPE_COUNT)
    return RETT_REFUSE("type is %d, which is not a librettType", (int)problem->type);
  if (problem->conjugate && problem->type == LIBRETT_BYTES)
    return RETT_REFUSE("conjugate is set, but type is LIBRETT_BYTES; name the type of the numbers");
  for (size_t i = 0; i < sizeof problem->reserved / sizeof *problem->reserved; i++)
    if (problem->reserved[i] != 0)
      return RETT_REFUSE("reserved[%zu] is %#" PRIx64 "; zero the problem before filling it", i,
                         problem->reserved[i]);
  return LIBRETT_SUCCESS;
}

static librettResult read_element_size(const librettProblem *problem, int64_t *bytes) {
  const size_t size = problem->elementSize;
  if (problem->type != LIBRETT_BYTES) {
    *bytes = rett_type_bytes((int)problem->type);
    if (size != 0 && size != (size_t)*bytes)
      return RETT_REFUSE("elementSize is %zu, but %s has %" PRId64 " bytes", size,
                         rett_type_name((int)problem->type), *bytes);
    return LIBRETT_SUCCESS;
  }
  if (size == 0)
    return RETT_REFUSE("elementSize is 0, and no type gives it");
  if (size > MOST_BYTES)
    return RETT_REFUSE("elementSize is %zu, " TOO_LARGE, size);
  *bytes = (int64_t)size;
  return LIBRETT_SUCCESS;
}

static librettResult check_permutation(int rank, const int *permutation) {
  uint64_t seen = 0;
  for (int i = 0; permutation && i < rank; i++) {
    const int axis = permutation[i];
    if (axis < 0 || axis >= rank)
      return RETT_REFUSE("permutation[%d] is %d; the axes are numbered 0 to %d", i, axis, rank - 1);
    if (seen >> axis & 1)
      return RETT_REFUSE("permutation[%d] repeats axis %d", i, axis);
    seen |= UINT64_C(1) << axis;
  }
  return LIBRETT_SUCCESS;
}

static librettResult check_extents(const librettProblem *problem, int64_t element, bool *empty) {
  int64_t bytes = element;
  int overflowing = -1;
  *empty = false;
  for (int i = 0; i < problem->rank; i++) {
    const int64_t extent = problem->extents[i];
    if (extent < 0)
      return RETT_REFUSE("extents[%d] is %" PRId64 "; it must not be negative", i, extent);
    *empty |= extent == 0;
    if ((__builtin_mul_overflow(bytes, extent, &bytes) || bytes > MOST_BYTES) && overflowing < 0)
      overflowing = i;
  }
  if (overflowing >= 0 && !*empty)
    return RETT_REFUSE("the size overflows: extents[%d] = %" PRId64 " takes the tensor " TOO_LARGE,
                       overflowing, problem->extents[overflowing]);
  return LIBRETT_SUCCESS;
}

/* `source` maps this side's axes to the input's, or is NULL. */
static librettResult check_strides(const librettProblem *problem, int64_t element, const char *name,
                                   const int64_t *strides, const int *source) {
  int64_t span = element;
  for (int i = 0; strides && i < problem->rank; i++) {
    const int64_t steps = problem->extents[source ? source[i] : i] - 1;
    int64_t reach = 0;
    if (__builtin_mul_overflow(strides[i], strides[i] < 0 ? -steps : steps, &reach) ||
        __builtin_mul_overflow(reach, element, &reach) || reach > MOST_BYTES - span)
      return RETT_REFUSE("the span overflows: %s[%d] = %" PRId64 " takes the view " TOO_LARGE, name,
                         i, strides[i]);
    span += reach;
  }
  return LIBRETT_SUCCESS;
}

/* Lists the axes in the order of a dense output, which is the order that normalising wants. */
static void list_axes(const librettProblem *problem, rett_shape *shape) {
  const int rank = problem->rank;
  const bool backwards = problem->order == LIBRETT_ROW_MAJOR;
  const int64_t element = shape->element_bytes;
  int64_t dense_in[RETT_MAX_RANK];
  int64_t bytes = element;
  for (int i = 0; i < rank; i++) {
    const int axis = backwards ? rank - 1 - i : i;
    dense_in[axis] = bytes;
    bytes *= problem->extents[axis];
  }
  int64_t dense_out = element;
  shape->rank = 0;
  for (int i = 0; i < rank; i++) {
    const int to = backwards ? rank - 1 - i : i;
    const int from = problem->permutation ? problem->permutation[to] : to;
    const int64_t extent = problem->extents[from];
    if (extent == 1) /* its strides are never taken, and may be anything */
      continue;
    shape->axes[shape->rank++] = (rett_axis){
        .extent = extent,
        .in = problem->inputStrides ? problem->inputStrides[from] * element : dense_in[from],
        .out = problem->outputStrides ? problem->outputStrides[to] * element : dense_out};
    dense_out *= extent;
  }
}

librettResult rett_read_problem(const librettProblem *problem, rett_key *key) {
  int64_t element = 0;
  bool empty = false;
  RETT_TRY(check_fields(problem));
  RETT_TRY(read_element_size(problem, &element));
  RETT_TRY(check_permutation(problem->rank, problem->permutation));
  RETT_TRY(check_extents(problem, element, &empty));
  key->shape.element_bytes = key->shape.rank = 0;
  if (!empty) {
    RETT_TRY(check_strides(problem, element, "inputStrides", problem->inputStrides, NULL));
    RETT_TRY(check_strides(problem, element, "outputStrides", problem->outputStrides,
                           problem->permutation));
    key->shape.element_bytes = element;
    list_axes(problem, &key->shape);
  }
  key->offsets = rett_normalise(&key->shape);
  key->hash = rett_hash_shape(&key->shape);
  return LIBRETT_SUCCESS;
}

__attribute__((cold, noinline)) static librettResult check_problem(const librettProblem *problem) {
  rett_key key;
  return rett_read_problem(problem, &key);
}

librettResult rett_device_for(const librettProblem *problem, const rett_backend *backend,
                              librett_gpuStream_t stream, const rett_device **device) {
  const librettResult status = backend->device_of(stream, device);
  if (status != LIBRETT_SUCCESS)
    RETT_TRY(check_problem(problem));
  return status;
}
