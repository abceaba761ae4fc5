/* What the classic calls and the newer ones share. */
#ifndef RETT_SRC_CORE_PLAN_H
#define RETT_SRC_CORE_PLAN_H

#include "src/core/handle_table.h"

/* Sets *plan to a value that is never live, as every call that makes a plan does first. */
librettResult rett_clear_plan(librettHandle *plan);

/* Plans for the stream's device. */
librettResult rett_create(librettHandle *plan, const librettProblem *problem,
                          const rett_backend *backend, librett_gpuStream_t stream);

/* librettMeasure. With `reuse`, a winner that is already known is run once and not challenged. */
librettResult rett_measure(librettHandle plan, const void *input, void *output,
                           librett_gpuStream_t stream, bool reuse);

#endif
