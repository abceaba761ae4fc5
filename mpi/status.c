#include "mpi/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { TEXT_BYTES = 1024 };

static _Thread_local char last_error[TEXT_BYTES];

void rett_mpi_explain(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(last_error, sizeof last_error, format, arguments);
  va_end(arguments);
}

void rett_mpi_explain_code(const char *call, int code) {
  char text[MPI_MAX_ERROR_STRING] = "";
  int length = 0;
  MPI_Error_string(code, text, &length);
  rett_mpi_explain("%s failed: %s", call, text);
}

const char *librettMpiLastError(void) {
  return last_error[0] ? last_error : "no call has failed on this thread";
}

librettResult rett_agree(MPI_Comm communicator, librettResult status) {
  int process = 0, processes = 0;
  TRY_MPI(MPI_Comm_rank, communicator, &process);
  TRY_MPI(MPI_Comm_size, communicator, &processes);
  int first = status == LIBRETT_SUCCESS ? processes : process;
  TRY_MPI(MPI_Allreduce, MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, communicator);
  if (first == processes)
    return LIBRETT_SUCCESS;

  struct {
    librettResult status;
    char text[TEXT_BYTES];
  } failure = {.status = status};
  memcpy(failure.text, last_error, sizeof last_error);
  TRY_MPI(MPI_Bcast, &failure, sizeof failure, MPI_BYTE, first, communicator);
  return FAIL(failure.status, "process %d: %s", first, failure.text);
}

librettResult rett_everywhere(MPI_Comm communicator, bool *holds) {
  return CALL_MPI(MPI_Allreduce, MPI_IN_PLACE, holds, 1, MPI_C_BOOL, MPI_LAND, communicator);
}
