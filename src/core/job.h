/* Checks the arguments of a run, and turns them into a job for a backend. */
#ifndef RETT_SRC_CORE_JOB_H
#define RETT_SRC_CORE_JOB_H

#include "librett/inspect.h"
#include "src/core/handle_table.h"

/* Checks the scalars and the alignment, which is all that the choice of plan depends on. */
librettResult rett_read_operands(const rett_handle *handle, const librettOperands *given,
                                 rett_operands *operands, rett_usage *usage);

/* Also checks that the buffers exist, lie apart and can be reached from the device. */
librettResult rett_check_operands(const rett_handle *handle, const librettOperands *given,
                                  rett_operands *operands, rett_usage *usage);

/* Also finds the plan, which lives as long as the record. An empty tensor's is NULL. */
librettResult rett_make_job(const rett_handle *handle, const librettOperands *given, bool batched,
                            rett_job *job);

#endif
