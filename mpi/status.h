/* Failures: their text, and how processes come to the same one. */
#ifndef RETT_MPI_STATUS_H
#define RETT_MPI_STATUS_H

#include "librett/librett_mpi.h"

#include <stdbool.h>

/* Sets the calling thread's error text. */
__attribute__((cold, format(printf, 1, 2))) void rett_mpi_explain(const char *format, ...);
__attribute__((cold)) void rett_mpi_explain_code(const char *call, int code);

#define FAIL(status, ...) (rett_mpi_explain(__VA_ARGS__), status)
#define REFUSE(...) FAIL(LIBRETT_INVALID_PARAMETER, __VA_ARGS__)
#define NO_MEMORY(what) FAIL(LIBRETT_OUT_OF_MEMORY, "out of host memory for %s", what)

/* Passes a failure up to the caller. */
#define TRY(call)                                                                                  \
  do {                                                                                             \
    const librettResult tried = (call);                                                            \
    if (tried != LIBRETT_SUCCESS)                                                                  \
      return tried;                                                                                \
  } while (0)

#define CALL_MPI(function, ...) rett_from_mpi(#function, function(__VA_ARGS__))
#define TRY_MPI(function, ...) TRY(CALL_MPI(function, __VA_ARGS__))

static inline librettResult rett_from_mpi(const char *call, int code) {
  if (code == MPI_SUCCESS)
    return LIBRETT_SUCCESS;
  rett_mpi_explain_code(call, code);
  return LIBRETT_INTERNAL_ERROR;
}

/* Takes over the text of a failed librett call. */
static inline librettResult rett_from_core(librettResult status) {
  return status == LIBRETT_SUCCESS ? status : FAIL(status, "%s", librettLastError());
}

/* Collective. All get the status and text of the first process that has failed. */
librettResult rett_agree(MPI_Comm communicator, librettResult status);

/* Collective. Leaves *holds true only if it was so on every process. */
librettResult rett_everywhere(MPI_Comm communicator, bool *holds);

#endif
