/* Prints a cost model's terms for timed candidates, for refit.py. Its argument names a described
 * GPU, or is "host". Each line of input is one dense transpose and one of its candidates:
 *
 *   THREADS ACCUMULATE INPUT_OFFSET OUTPUT_OFFSET ELEMENT_BYTES RANK EXTENT... PERMUTATION...
 *   OCCUPANCY PLAN_TEXT
 *
 * Offsets are in bytes. Each line of output has that candidate's terms, or is empty if the planner
 * no longer lists it. */
#include "planner/gpu/candidate.h"
#include "planner/host/family.h"
#include "src/core/backend.h"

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

static bool find_recipe(const rett_planner *planner, const rett_task *task, const char *wanted,
                        rett_recipe *recipe) {
  rett_candidate candidates[RETT_MAX_CANDIDATES];
  const int count = planner->rank(task, candidates, RETT_MAX_CANDIDATES);
  for (int i = 0; i < count; i++) {
    _Alignas(max_align_t) char plan[RETT_MAX_PLAN_BYTES];
    char text[256];
    *recipe = candidates[i].recipe;
    (void)planner->build(task, recipe, plan);
    planner->describe(plan, text, sizeof text);
    if (strcmp(text, wanted) == 0)
      return true;
  }
  return false;
}

static void print_gpu_terms(const rett_task *task, double occupancy, const char *wanted) {
  const rett_gpu_hardware *hardware = task->hardware;
  rett_recipe recipe;
  if (!find_recipe(&rett_gpu_planner, task, wanted, &recipe))
    return;
  const int resident = (int)lround(occupancy * hardware->threads_per_processor / RETT_GPU_THREADS);
  const rett_cost cost = rett_gpu_recipe_cost(task, &recipe, resident);
  for (int term = 0; term < RETT_TERMS; term++)
    printf("%g ", (double)cost.terms[term]);
}

/* The host's weights are in nanoseconds. */
static void print_host_terms(const rett_task *task, const char *wanted) {
  float counts[RETT_EVENTS][RETT_LEVELS] = {{0}};
  rett_recipe recipe;
  if (!find_recipe(&rett_host_planner, task, wanted, &recipe))
    return;
  rett_count_recipe(task, &recipe, counts);
  for (int event = 0; event < RETT_EVENTS; event++)
    for (int level = 0; level < RETT_LEVELS; level++)
      printf("%g ", counts[event][level] * 1e-9);
}

/* As librett-bench chooses. */
static rett_type type_of_size(long bytes) {
  return bytes == 2   ? RETT_FLOAT16
         : bytes == 4 ? RETT_FLOAT32
         : bytes == 8 ? RETT_FLOAT64
                      : RETT_COMPLEX128;
}

/* Without a GPU, it answers for the host. */
static bool answer(char *line, const rett_gpu_hardware *gpu, rett_cpu host) {
  const int threads = (int)strtol(line, &line, 10);
  const bool accumulate = strtol(line, &line, 10) != 0;
  const int64_t in_offset = strtoll(line, &line, 10), out_offset = strtoll(line, &line, 10);
  const rett_usage usage = {.in_alignment = (uint8_t)rett_alignment(in_offset, RETT_IN_ALIGNMENT),
                            .out_alignment =
                                (uint8_t)rett_alignment(out_offset, RETT_OUT_ALIGNMENT),
                            .type = accumulate ? type_of_size(strtol(line, NULL, 10)) : RETT_BYTES,
                            .accumulate = accumulate};
  rett_shape shape;
  line = read_shape(line, &shape);
  if (!line)
    return false;
  const double occupancy = strtod(line, &line);
  line += strspn(line, " ");
  if (gpu) {
    print_gpu_terms(&(rett_task){&shape, usage, gpu}, occupancy, line);
  } else {
    host.threads = threads;
    print_host_terms(&(rett_task){&shape, usage, &host}, line);
  }
  putchar('\n');
  return true;
}

int main(int argc, char **argv) {
  const char *name = argc == 2 ? argv[1] : "";
  const rett_gpu_hardware *gpu = NULL;
  const rett_device *host = NULL;
  for (int i = 0; rett_described_gpu_at(i); i++)
    if (strcmp(rett_described_gpu_at(i)->name, name) == 0)
      gpu = &rett_described_gpu_at(i)->hardware;
  if (rett_host_backend.device_of(NULL, &host) != LIBRETT_SUCCESS ||
      (!gpu && strcmp(name, "host") != 0)) {
    (void)fprintf(stderr, "usage: %s DESCRIBED_GPU|host < CANDIDATES\n%s\n", argv[0],
                  librettLastError());
    return EXIT_FAILURE;
  }
  char line[2048];
  while (fgets(line, sizeof line, stdin)) {
    line[strcspn(line, "\n")] = '\0';
    if (!answer(line, gpu, *(const rett_cpu *)host->hardware)) {
      (void)fprintf(stderr, "not a transpose: %s\n", line);
      return EXIT_FAILURE;
    }
  }
  return EXIT_SUCCESS;
}
