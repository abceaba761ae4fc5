/* Lists of benchmark cases: read from a file, or generated from a seed. */
#ifndef LIBRETT_BENCHMARKS_CASES_H
#define LIBRETT_BENCHMARKS_CASES_H

#include "examples/support/tensor.h"

#define SPEED_SUITES "ttc57,layouts,random,highrank,narrow,skinny,small,apps"
#define BATCH_SUITES "tiles,images"
#define MAX_SEED (INT64_MAX >> 8)

struct bench_case {
  char suite[32];
  struct tensor tensor;
};

struct case_list {
  struct bench_case *cases;
  int count;
};

void add_case(struct case_list *list, const char *suite, const struct tensor *tensor);
/* Keeps the suites in a comma-separated list. "sweep" also names "sweep-square". Fails if one of
 * the names matches no case. */
void keep_suites(struct case_list *list, const char *suites);
/* Returns how many it dropped. */
int drop_larger_than(struct case_list *list, int64_t bytes);
/* In the form that read_cases takes. */
void print_cases(const struct case_list *list);

/* One case a line: suite, element bytes, extents, permutation. "-" is standard input. */
struct case_list read_cases(const char *path);
/* Every generated suite, each in one run of cases. */
struct case_list generate_cases(uint64_t seed);

#endif
