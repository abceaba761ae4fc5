#include "tests/mpi/harness.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int process, processes;

static void end_mpi(void) {
  int ended = 0;
  MPI_Finalized(&ended);
  if (!ended)
    MPI_Finalize();
}

void start_mpi(void) {
  MPI_Init(NULL, NULL);
  atexit(end_mpi);
  MPI_Comm_rank(MPI_COMM_WORLD, &process);
  MPI_Comm_size(MPI_COMM_WORLD, &processes);
  if (processes > MOST_PROCESSES)
    test_die("these tests take at most %d processes", MOST_PROCESSES);
  setenv("CK_FORK", "no", 1);
  if (process != 0)
    setenv("CK_VERBOSITY", "silent", 1);
}

const char *first_objection(bool holds, const char *format, ...) {
  static char text[2048];
  int first = holds ? processes : process;
  MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
  if (first == processes)
    return NULL;
  const int length = snprintf(text, sizeof text, "on process %d of %d: ", process, processes);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text + length, sizeof text - (size_t)length, format, arguments);
  va_end(arguments);
  MPI_Bcast(text, sizeof text, MPI_CHAR, first, MPI_COMM_WORLD);
  return text;
}

bool failed_with(librettResult status, librettResult expected, const char *words) {
  return status == expected && strstr(librettMpiLastError(), words);
}

int64_t described(librettMpiPlan plan, const char *name) {
  char text[256] = "", key[32];
  librettMpiDescribe(plan, text, sizeof text);
  const int length = snprintf(key, sizeof key, " %s=", name);
  const char *found = strstr(text, key);
  if (!found)
    test_die("no%s in \"%s\"", key, text);
  return strtoll(found + length, NULL, 10);
}
