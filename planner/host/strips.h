/* Cuts a tensor into the strips of kernels/host/strip_plan.h. */
#ifndef RETT_PLANNER_HOST_STRIPS_H
#define RETT_PLANNER_HOST_STRIPS_H

#include "kernels/host/strip_plan.h"
#include "planner/host/tensor.h"

/* Flattens the runs into a matrix whose panels aim at `columns`. Returns false if the runs share an
 * axis before they are long enough, or if the instruction set cannot write its columns. */
bool rett_find_matrix(const rett_tensor *tensor, int columns, rett_strip_plan *plan);

/* Cuts that matrix into bands of about `lines` lines a column. Returns false if the mover cannot
 * take it. */
bool rett_cut_strips(const rett_tensor *tensor, rett_mover mover, int lines, int most_columns,
                     rett_strip_plan *plan);

#endif
