/* The other ways to do a trial's work, on host memory. Each open call is collective, and may
 * overwrite the trial's blocks. */
#ifndef LIBRETT_MPI_PROGRAMS_PEERS_H
#define LIBRETT_MPI_PROGRAMS_PEERS_H

#include "mpi/programs/trial.h"

struct method {
  task_function *run; /* NULL if it cannot do this trial */
  void *context;
  void (*close)(void *context);
  int transposes; /* so that its result can be checked */
};

/* MPI_Alltoallw over derived datatypes, which permute on the receiving or on the sending side. */
struct method open_alltoallw(const struct trial *trial, int sender_permutes);

/* MPI_Alltoall of as many bytes as the tensor has, with no permutation. */
struct method open_alltoall(const struct trial *trial);

/* The ceiling: every process copies its own input block, and nothing travels. */
struct method open_copy(const struct trial *trial);

/* FFTW's measured transpose of a matrix of doubles, or of tuples of them. */
struct method open_fftw(const struct trial *trial, int may_destroy_input);

#endif
