#include "bindings/views.h"

bool rett_problem_of_views(const rett_view *in, const rett_view *out, const int *permutation,
                           int64_t *numbers, librettProblem *problem) {
  const int room = in->rank + 1;
  int64_t *extents = numbers;
  int64_t *in_strides = extents + room;
  int64_t *out_strides = in_strides + room;
  problem->extents = extents;
  problem->inputStrides = in_strides;
  problem->outputStrides = out_strides;

  /* Both sides are listed by output axis, so the problem needs no permutation. */
  const int64_t element = in->element_bytes;
  bool whole_elements = element > 0;
  int rank = 0;
  for (int axis = 0; axis < in->rank; axis++) {
    if (out->extents[axis] == 1)
      continue;
    extents[rank] = out->extents[axis];
    in_strides[rank] = in->strides[permutation[axis]];
    out_strides[rank] = out->strides[axis];
    whole_elements =
        whole_elements && in_strides[rank] % element == 0 && out_strides[rank] % element == 0;
    rank++;
  }

  if (whole_elements) {
    for (int axis = 0; axis < rank; axis++) {
      in_strides[axis] /= element;
      out_strides[axis] /= element;
    }
    problem->elementSize = (size_t)element;
    problem->rank = rank;
    return true;
  }
  /* The bytes of an element become one more axis, which the library folds back into the element. */
  extents[rank] = element;
  in_strides[rank] = out_strides[rank] = 1;
  problem->elementSize = 1;
  problem->rank = rank + 1;
  return problem->type == LIBRETT_BYTES;
}
