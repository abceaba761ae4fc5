#include "mpi/programs/peers.h"

#ifdef HAVE_FFTW
#include <fftw3-mpi.h>

static void run_fftw(const void *plan) {
  fftw_execute((fftw_plan)plan);
}

static void close_fftw(void *plan) {
  fftw_destroy_plan(plan);
}

struct method open_fftw(const struct trial *trial, int may_destroy_input) {
  const librettProblem *tensor = &trial->problem.tensor;
  if (tensor->rank != 2 || tensor->permutation[0] != 1 || tensor->elementSize % sizeof(double))
    return (struct method){0};
  fftw_mpi_init();
  const ptrdiff_t shape[] = {tensor->extents[1], tensor->extents[0]}; /* FFTW is row-major */
  const ptrdiff_t tuple = (ptrdiff_t)(tensor->elementSize / sizeof(double));
  ptrdiff_t rows = 0, columns = 0, first = 0;
  fftw_mpi_local_size_many_transposed(2, shape, tuple, FFTW_MPI_DEFAULT_BLOCK,
                                      FFTW_MPI_DEFAULT_BLOCK, MPI_COMM_WORLD, &rows, &first,
                                      &columns, &first);
  int same_blocks = rows == trial->in.extents[1] && columns == trial->out.extents[1];
  MPI_Allreduce(MPI_IN_PLACE, &same_blocks, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
  if (!same_blocks)
    return (struct method){0};
  fftw_plan plan = fftw_mpi_plan_many_transpose(
      shape[0], shape[1], tuple, FFTW_MPI_DEFAULT_BLOCK, FFTW_MPI_DEFAULT_BLOCK,
      (double *)trial->input, (double *)trial->output, MPI_COMM_WORLD,
      FFTW_MEASURE | (may_destroy_input ? FFTW_DESTROY_INPUT : FFTW_PRESERVE_INPUT));
  return (struct method){plan ? run_fftw : NULL, plan, close_fftw, 1};
}

#else

struct method open_fftw(const struct trial *trial, int may_destroy_input) {
  (void)trial;
  (void)may_destroy_input;
  return (struct method){0};
}

#endif
