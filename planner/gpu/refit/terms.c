/* Prints the cost model's terms for timed candidates, for refit.py. Its argument names a described
 * device. Each line of input is one dense transpose and one of its candidates:
 *
 *   ACCUMULATE INPUT_OFFSET OUTPUT_OFFSET ELEMENT_BYTES RANK EXTENT... PERMUTATION... OCCUPANCY
 * PLAN_TEXT
 *
 * Offsets are in bytes. Each line of output has that candidate's terms, or is empty if the planner
 * no longer lists it. */
#include "planner/gpu/candidate.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Returns the rest of the line, or NULL. */
static char *read_shape(char *text, rett_shape *shape) {
  shape->element_bytes = strtoll(text, &text, 10);
  shape->rank = strtoll(text, &text, 10);
  if (shape->element_bytes < 1 || shape->rank < 0 || shape->rank > RETT_MAX_RANK)
    return NULL;
  rett_axis input[RETT_MAX_RANK];
  int64_t stride = shape->element_bytes;
  for (int i = 0; i < shape->rank; i++) {
    input[i] = (rett_axis){strtoll(text, &text, 10), stride, 0};
    stride *= input[i].extent;
  }
  stride = shape->element_bytes;
  for (int i = 0; i < shape->rank; i++) {
    const long axis = strtol(text, &text, 10);
    if (axis < 0 || axis >= shape->rank)
      return NULL;
    shape->axes[i] = (rett_axis){input[axis].extent, input[axis].in, stride};
    stride *= input[axis].extent;
  }
  (void)rett_normalise(shape);
  return shape->element_bytes > 0 ? text : NULL;
}

static void print_terms(const rett_task *task, int resident, const char *wanted) {
  rett_candidate candidates[RETT_MAX_CANDIDATES];
  const int count = rett_gpu_planner.rank(task, candidates, RETT_MAX_CANDIDATES);
  for (int i = 0; i < count; i++) {
    rett_gpu_plan plan;
    char text[256];
    (void)rett_gpu_build(task, &candidates[i].recipe, &plan);
    rett_gpu_describe(&plan, text, sizeof text);
    if (strcmp(text, wanted) == 0) {
      const rett_cost cost = rett_gpu_recipe_cost(task, &candidates[i].recipe, resident);
      for (int term = 0; term < RETT_TERMS; term++)
        printf("%g ", (double)cost.terms[term]);
      return;
    }
  }
}

int main(int argc, char **argv) {
  const rett_described_gpu *gpu = NULL;
  for (int i = 0; argc == 2 && rett_described_gpu_at(i); i++)
    if (strcmp(rett_described_gpu_at(i)->name, argv[1]) == 0)
      gpu = rett_described_gpu_at(i);
  if (!gpu) {
    (void)fprintf(stderr, "usage: %s DESCRIBED_DEVICE < CANDIDATES\n", argv[0]);
    return EXIT_FAILURE;
  }
  char line[2048];
  while (fgets(line, sizeof line, stdin)) {
    line[strcspn(line, "\n")] = '\0';
    rett_shape shape;
    char *rest = line;
    const bool accumulate = strtol(rest, &rest, 10) != 0;
    const int64_t in_offset = strtoll(rest, &rest, 10), out_offset = strtoll(rest, &rest, 10);
    rest = read_shape(rest, &shape);
    if (!rest) {
      (void)fprintf(stderr, "not a transpose: %s\n", line);
      return EXIT_FAILURE;
    }
    const double threads = strtod(rest, &rest) * gpu->hardware.threads_per_processor;
    const rett_usage usage = {
        .in_alignment = (uint8_t)rett_alignment(in_offset, RETT_IN_ALIGNMENT),
        .out_alignment = (uint8_t)rett_alignment(out_offset, RETT_OUT_ALIGNMENT),
        .type = accumulate ? RETT_FLOAT16 : RETT_BYTES, /* the model treats all types alike */
        .accumulate = accumulate};
    print_terms(&(rett_task){&shape, usage, &gpu->hardware},
                (int)lround(threads / RETT_GPU_THREADS), rest + strspn(rest, " "));
    putchar('\n');
  }
  return EXIT_SUCCESS;
}
