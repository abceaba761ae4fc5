/* The C half of the Fortran module. Only C can see the strides and type of any array. */
#include "bindings/views.h"
#include "src/rett_gpu_runtime.h"

#include <ISO_Fortran_binding.h>

int librettFortranTranspose(const CFI_cdesc_t *input, const CFI_cdesc_t *output,
                            const CFI_cdesc_t *permutation, const CFI_cdesc_t *alpha,
                            const CFI_cdesc_t *beta, int conjugate, const int *backend,
                            const librett_gpuStream_t *stream);
const char *librettFortranLastError(size_t *length);

static _Thread_local char last_error[512];

const char *librettFortranLastError(size_t *length) {
  *length = strlen(last_error);
  return last_error;
}

/* Every check in this file records its reason and returns false. */
#define REFUSE(...) (snprintf(last_error, sizeof last_error, __VA_ARGS__), false)

static bool read_view(const CFI_cdesc_t *array, const char *name, rett_view *view) {
  view->data = array->base_addr;
  view->element_bytes = (int64_t)array->elem_len;
  view->rank = (unsigned char)array->rank;
  for (int i = 0; i < view->rank; i++) {
    const CFI_index_t extent = array->dim[i].extent;
    if (extent == -1 && i == view->rank - 1)
      return REFUSE("the %s is assumed-size; give its last bound, as in a(:, :n)", name);
    view->extents[i] = extent < 0 ? 0 : extent; /* gfortran's, after allocate(a(5:1)) */
    view->strides[i] = array->dim[i].sm;
  }
  return true;
}

static bool read_permutation(const CFI_cdesc_t *given, int rank, int *permutation) {
  if (given && given->dim[0].extent != rank)
    return REFUSE("permutation has %td entries, but the input has rank %d", given->dim[0].extent,
                  rank);
  unsigned seen = 0;
  for (int i = 0; i < rank; i++) {
    const int dimension =
        given ? *(const int *)((const char *)given->base_addr + i * given->dim[0].sm) : rank - i;
    if (dimension < 1 || dimension > rank)
      return REFUSE("permutation(%d) is %d; the dimensions are numbered 1 to %d", i + 1, dimension,
                    rank);
    if (seen >> (dimension - 1) & 1)
      return REFUSE("permutation(%d) repeats dimension %d", i + 1, dimension);
    seen |= 1U << (dimension - 1);
    permutation[i] = dimension - 1;
  }
  return true;
}

static bool check_shapes(const rett_view *in, const rett_view *out, const int *permutation) {
  if (out->rank != in->rank)
    return REFUSE("the output has rank %d, but the input has rank %d", out->rank, in->rank);
  for (int i = 0; i < in->rank; i++)
    if (out->extents[i] != in->extents[permutation[i]])
      return REFUSE("size(output, %d) is %lld, but size(input, %d) is %lld", i + 1,
                    (long long)out->extents[i], permutation[i] + 1,
                    (long long)in->extents[permutation[i]]);
  return true;
}

static bool check_types(const CFI_cdesc_t *input, const CFI_cdesc_t *output) {
  return (input->type == output->type && input->elem_len == output->elem_len) ||
         REFUSE(
             "the input and output differ in type or kind; their elements have %zu and %zu bytes",
             input->elem_len, output->elem_len);
}

static librettType number_type(CFI_type_t type) {
  if (type == CFI_type_float || type == CFI_type_double)
    return type == CFI_type_float ? LIBRETT_FLOAT32 : LIBRETT_FLOAT64;
  if (type == CFI_type_float_Complex || type == CFI_type_double_Complex)
    return type == CFI_type_float_Complex ? LIBRETT_COMPLEX64 : LIBRETT_COMPLEX128;
  return LIBRETT_BYTES;
}

static bool read_scalar(const CFI_cdesc_t *given, const char *name, librettScalar *value) {
  if (!given)
    return true;
  if (given->rank != 0)
    return REFUSE("%s has rank %d; it must be a scalar", name, given->rank);
  const librettType type = number_type(given->type);
  const float *singles = given->base_addr;
  const double *doubles = given->base_addr;
  if (type == LIBRETT_FLOAT32 || type == LIBRETT_COMPLEX64)
    *value = (librettScalar){singles[0], type == LIBRETT_COMPLEX64 ? singles[1] : 0};
  else if (type == LIBRETT_FLOAT64 || type == LIBRETT_COMPLEX128)
    *value = (librettScalar){doubles[0], type == LIBRETT_COMPLEX128 ? doubles[1] : 0};
  else if (given->type == CFI_type_int32_t)
    value->real = *(const int32_t *)given->base_addr;
  else if (given->type == CFI_type_int64_t)
    value->real = (double)*(const int64_t *)given->base_addr;
  else
    return REFUSE("%s must be an integer, real or complex of 32 or 64 bits a component", name);
  return true;
}

/* Arithmetic that changes nothing suits every type. */
static bool read_numbers(const CFI_cdesc_t *input, librettScalar alpha, librettScalar beta,
                         librettProblem *problem) {
  if (alpha.real == 1 && alpha.imag == 0 && beta.real == 0 && beta.imag == 0 && !problem->conjugate)
    return true;
  problem->type = number_type(input->type);
  return problem->type != LIBRETT_BYTES ||
         REFUSE("alpha, beta and conjugate need real or complex arrays of kind real32 or real64");
}

/* Where there is no GPU the query fails, and the answer is no. */
static bool is_device_memory(const void *pointer) {
#ifdef RETT_HAS_GPU
  gpu_memory memory;
  if (gpu_memory_at(pointer, &memory) == gpuSuccess)
    return memory.kind == GPU_MEMORY_DEVICE;
  (void)gpuGetLastError();
#endif
  (void)pointer;
  return false;
}

static librettResult wait_for_default_stream(void) {
#ifdef RETT_HAS_GPU
  const gpuError_t error = gpuStreamSynchronize(NULL);
  if (error != gpuSuccess) {
    (void)REFUSE("the GPU failed: %s", gpuGetErrorString(error));
    return LIBRETT_INTERNAL_ERROR;
  }
#endif
  return LIBRETT_SUCCESS;
}

int librettFortranTranspose(const CFI_cdesc_t *input, const CFI_cdesc_t *output,
                            const CFI_cdesc_t *permutation, const CFI_cdesc_t *alpha,
                            const CFI_cdesc_t *beta, int conjugate, const int *backend,
                            const librett_gpuStream_t *stream) {
  rett_view in;
  rett_view out;
  int axes[CFI_MAX_RANK];
  int64_t numbers[RETT_PROBLEM_NUMBERS(CFI_MAX_RANK)];
  librettScalar scalars[2] = {{1, 0}, {0, 0}};
  librettProblem problem = {.conjugate = conjugate};
  if (!(read_view(input, "input", &in) && read_view(output, "output", &out) &&
        check_types(input, output) && read_permutation(permutation, in.rank, axes) &&
        check_shapes(&in, &out, axes) && read_scalar(alpha, "alpha", &scalars[0]) &&
        read_scalar(beta, "beta", &scalars[1]) &&
        read_numbers(input, scalars[0], scalars[1], &problem) &&
        (rett_problem_of_views(&in, &out, axes, numbers, &problem) ||
         REFUSE("arithmetic needs strides that are multiples of the element size"))))
    return LIBRETT_INVALID_PARAMETER;

  if (backend)
    problem.backend = (librettBackend)*backend;
  else if (stream || is_device_memory(in.data) || is_device_memory(out.data))
    problem.backend = LIBRETT_BACKEND_GPU;
  else
    problem.backend = LIBRETT_BACKEND_HOST;
  const librettResult status = librettTranspose(&problem, in.data, out.data, &scalars[0],
                                                &scalars[1], stream ? *stream : NULL);
  if (status != LIBRETT_SUCCESS)
    (void)REFUSE("%s", librettLastError());
  else if (!stream && problem.backend != LIBRETT_BACKEND_HOST)
    return wait_for_default_stream();
  return status;
}
