#ifndef RETT_TESTS_PLANNER_PLANNER_H
#define RETT_TESTS_PLANNER_PLANNER_H

#include "planner/gpu/plan.h"
#include "tests/support/case.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

TCase *number_tests(void);
TCase *ranking_tests(void);
TCase *shape_tests(void);
TCase *submit_tests(void);

/* The normal form of a dense, column-major case. */
rett_shape dense_shape(const test_case *c);
rett_shape shape_from_text(size_t element_bytes, const char *extents, const char *permutation);

/* A plain, aligned transpose on the described H100. */
rett_task h100_task(const rett_shape *shape);

/* The planner's first choice. */
rett_gpu_plan best_plan(const rett_task *task);

#endif
