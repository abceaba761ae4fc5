/* The caller's problem, checked and with its defaults filled in. */
#ifndef RETT_MPI_PROBLEM_H
#define RETT_MPI_PROBLEM_H

#include "mpi/grid.h"

typedef enum { RETT_INPUT, RETT_OUTPUT, RETT_SIDES } rett_side;

enum { RETT_LINE_BYTES = 64 };

typedef struct {
  librettProblem tensor; /* with its element size and backend settled */
  int64_t permutation[LIBRETT_MAX_RANK];
  rett_grid grids[RETT_SIDES];
  int64_t workspace_bytes;
  int64_t chunk_bytes; /* whole lines; four chunks fit the workspace */
  int no_shared_memory, no_device_pointers;
} rett_mpi_problem;

static inline rett_side rett_other_side(rett_side side) {
  return side == RETT_INPUT ? RETT_OUTPUT : RETT_INPUT;
}

/* Fails unless MPI is running. */
librettResult rett_check_mpi(void);

/* Also fails unless the communicator is an ordinary one. Does not communicate. */
librettResult rett_check_communicator(MPI_Comm communicator, int *processes);

/* Looks at all but the strides. Does not communicate. */
librettResult rett_read_mpi_problem(const librettMpiProblem *given, int processes,
                                    rett_mpi_problem *problem);

/* Collective. Fails on the processes whose problem is not that of process 0. */
librettResult rett_compare_problems(const rett_mpi_problem *problem, MPI_Comm communicator);

#endif
