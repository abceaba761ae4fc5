/* Runs part of a plan on the calling thread. */
#ifndef RETT_KERNELS_HOST_RUN_H
#define RETT_KERNELS_HOST_RUN_H

#include "kernels/host/plan.h"
#include "kernels/operands.h"

#include <stddef.h>

/* The widest instruction set that this processor runs. */
rett_isa rett_widest_isa(void);

/* The working memory of one thread, a whole number of lines. */
size_t rett_scratch_bytes(const rett_host_plan *plan);

/* Runs blocks `first` up to `end`. `scratch` is aligned to a line. */
void rett_run_blocks(const rett_host_plan *plan, const rett_operands *operands, int64_t first,
                     int64_t end, char *scratch);

#endif
