#include "examples/support/tensor.h"

#include "examples/support/cli.h"

#include <inttypes.h>
#include <stdio.h>

void parse_permutation(const char *what, const char *text, int rank, int *permutation) {
  int64_t axes[LIBRETT_MAX_RANK];
  for (int i = 0; i < rank; i++)
    axes[i] = rank - 1 - i;
  int count = text ? parse_list(what, text, axes) : rank;
  if (count != rank)
    fail("%s '%s' names %d axes, but the tensor has %d", what, text, count, rank);
  uint64_t seen = 0;
  for (int i = 0; i < rank; i++) {
    if (axes[i] < -rank || axes[i] >= rank)
      fail("%s '%s' names axis %" PRId64 ", but the axes are 0 to %d", what, text, axes[i],
           rank - 1);
    permutation[i] = (int)(axes[i] < 0 ? axes[i] + rank : axes[i]);
    if (seen >> permutation[i] & 1)
      fail("%s '%s' names axis %d twice", what, text, permutation[i]);
    seen |= UINT64_C(1) << permutation[i];
  }
}

struct tensor parse_tensor(const char *element_size, const char *extents, const char *permutation) {
  struct tensor tensor = {0};
  tensor.element_size = parse_integer("the element size", element_size, 1, INT32_MAX);
  tensor.rank = parse_list("the list of extents", extents, tensor.extents);
  for (int i = 0; i < tensor.rank; i++)
    if (tensor.extents[i] < 0)
      fail("extent %d is %" PRId64 "; it cannot be negative", i, tensor.extents[i]);
  parse_permutation("the permutation", permutation, tensor.rank, tensor.permutation);
  tensor_bytes(&tensor);
  return tensor;
}

struct tensor_text format_tensor(const struct tensor *tensor) {
  struct tensor_text text = {"()", "()"};
  for (int i = 0, extents = 0, axes = 0; i < tensor->rank; i++) {
    extents += snprintf(text.extents + extents, sizeof text.extents - (size_t)extents, "%s%" PRId64,
                        i ? "," : "", tensor->extents[i]);
    axes += snprintf(text.permutation + axes, sizeof text.permutation - (size_t)axes, "%s%d",
                     i ? "," : "", tensor->permutation[i]);
  }
  return text;
}

int64_t tensor_bytes(const struct tensor *tensor) {
  int64_t bytes = tensor->element_size;
  int empty = 0;
  for (int i = 0; i < tensor->rank; i++)
    if (tensor->extents[i] == 0)
      empty = 1;
    else if (__builtin_mul_overflow(bytes, tensor->extents[i], &bytes))
      fail("the size of extents %s overflows 64 bits", format_tensor(tensor).extents);
  return empty ? 0 : bytes;
}

librettProblem tensor_problem(const struct tensor *tensor, librettBackend backend) {
  return (librettProblem){.rank = tensor->rank,
                          .extents = tensor->extents,
                          .permutation = tensor->permutation,
                          .elementSize = (size_t)tensor->element_size,
                          .backend = backend};
}

struct walk input_walk(int64_t bytes) {
  int64_t words = (bytes + 7) / 8;
  return (struct walk){.rank = 1, .unit = 8, .units = words, .axes = {{words, 8, 8}}};
}

struct walk output_walk(const librettProblem *problem, int64_t origin) {
  int64_t size = (int64_t)problem->elementSize;
  struct walk walk = {.rank = 1, .unit = 1 << __builtin_ctzll(size | 8), .origin = origin};
  walk.units = size / walk.unit;
  walk.axes[0] = (struct walk_axis){walk.units, walk.unit, walk.unit};

  int64_t input_strides[LIBRETT_MAX_RANK], dense = 1;
  for (int i = 0; i < problem->rank; i++) {
    input_strides[i] = problem->inputStrides ? problem->inputStrides[i] : dense;
    dense *= problem->extents[i];
  }
  dense = 1;
  for (int i = 0; i < problem->rank; i++) {
    int axis = problem->permutation[i];
    int64_t extent = problem->extents[axis];
    int64_t output_stride = problem->outputStrides ? problem->outputStrides[i] : dense;
    walk.axes[walk.rank++] =
        (struct walk_axis){extent, size * input_strides[axis], size * output_stride};
    walk.units *= extent;
    dense *= extent;
  }
  return walk;
}
