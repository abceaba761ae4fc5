#include "tests/support/case.h"

#include "tests/support/oracle.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static int parse_list(const char *text, int64_t *values) {
  int count = 0;
  for (char *end = NULL; *text; text = end + (*end == ','))
    values[count++] = strtoll(text, &end, 10);
  return count;
}

test_case case_from_text(size_t element_bytes, const char *extents, const char *permutation) {
  test_case c = {.element_bytes = element_bytes};
  c.rank = parse_list(extents, c.extents);
  int64_t axes[LIBRETT_MAX_RANK];
  for (int i = parse_list(permutation, axes) - 1; i >= 0; i--)
    c.permutation[i] = (int)axes[i];
  return c;
}

librettProblem case_problem(const test_case *c) {
  return (librettProblem){.rank = c->rank,
                          .extents = c->extents,
                          .permutation = c->permutation,
                          .type = c->type,
                          .elementSize = c->element_bytes,
                          .order = c->order,
                          .inputStrides = c->has_in_strides ? c->in_strides : NULL,
                          .outputStrides = c->has_out_strides ? c->out_strides : NULL,
                          .conjugate = c->conjugate,
                          .backend = c->backend};
}

const librettScalar *case_alpha(const test_case *c) {
  return c->has_alpha ? &c->alpha : NULL;
}

const librettScalar *case_beta(const test_case *c) {
  return c->has_beta ? &c->beta : NULL;
}

int64_t case_bytes(const test_case *c) {
  const librettProblem problem = case_problem(c);
  const oracle_layout layout = oracle_layout_of(&problem);
  return layout.elements * layout.element_bytes;
}

static void print_list(FILE *line, const char *name, const int64_t *values, int count) {
  fprintf(line, ", %s ", name);
  for (int i = 0; i < count; i++)
    fprintf(line, "%s%" PRId64, i ? "," : "", values[i]);
}

const char *case_text(const test_case *c) {
  static const char *const type_names[] = {"bytes",   "float16",   "bfloat16",  "float32",
                                           "float64", "complex64", "complex128"};
  static _Thread_local char text[1024];
  FILE *line = fmemopen(text, sizeof text - 1, "w");
  if (!line)
    return "(out of memory)";
  int64_t permutation[LIBRETT_MAX_RANK];
  for (int i = 0; i < c->rank; i++)
    permutation[i] = c->permutation[i];

  if (c->type == LIBRETT_BYTES)
    fprintf(line, "%zu ", c->element_bytes);
  fputs(type_names[c->type], line);
  print_list(line, "extents", c->extents, c->rank);
  print_list(line, "permutation", permutation, c->rank);
  if (c->order == LIBRETT_ROW_MAJOR)
    fputs(", row-major", line);
  if (c->has_in_strides)
    print_list(line, "input strides", c->in_strides, c->rank);
  if (c->has_out_strides)
    print_list(line, "output strides", c->out_strides, c->rank);
  if (c->conjugate)
    fputs(", conjugated", line);
  if (c->has_alpha)
    fprintf(line, ", alpha %g%+gi", c->alpha.real, c->alpha.imag);
  if (c->has_beta)
    fprintf(line, ", beta %g%+gi", c->beta.real, c->beta.imag);
  fprintf(line, ", offsets %d and %d", c->in_offset, c->out_offset);
  fclose(line);
  return text;
}
