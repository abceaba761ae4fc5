/* The calls of run.h, for plans in strips. */
#ifndef RETT_KERNELS_HOST_RUN_STRIPS_H
#define RETT_KERNELS_HOST_RUN_STRIPS_H

#include "kernels/host/strip_plan.h"
#include "kernels/operands.h"

size_t rett_strip_scratch_bytes(const rett_strip_plan *plan);

void rett_run_strips(const rett_strip_plan *plan, const rett_operands *operands, int64_t first,
                     int64_t end, char *scratch);

#endif
