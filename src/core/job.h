/* Checks the arguments of a run, and turns them into a job for a backend. */
#ifndef RETT_SRC_CORE_JOB_H
#define RETT_SRC_CORE_JOB_H

#include "librett/inspect.h"
#include "src/core/handle_table.h"

enum { RETT_KNOWN_GRANULES = 256 };

/* What the jobs of one call have in common. */
typedef struct {
  librett_gpuStream_t stream;
  bool batched;
  /* NULL, or the last addresses of RETT_KNOWN_GRANULES granules that the device was seen to reach.
   * Memory may be freed between calls, so each starts with zeros. */
  uintptr_t *granules;
} rett_call;

/* Checks the scalars and the alignment, which is all that the choice of plan depends on. */
librettResult rett_read_operands(const rett_handle *handle, const librettOperands *given,
                                 rett_operands *operands, rett_usage *usage);

/* Also checks that the buffers exist, lie apart and can be reached from the device. */
librettResult rett_check_operands(const rett_handle *handle, const librettOperands *given,
                                  const rett_call *call, rett_operands *operands,
                                  rett_usage *usage);

/* Also finds the plan, which lives as long as the record. An empty tensor's is NULL. */
librettResult rett_make_job(const rett_handle *handle, const librettOperands *given,
                            const rett_call *call, rett_job *job);

#endif
