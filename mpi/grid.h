/* One side's distribution, checked and with its defaults filled in. */
#ifndef RETT_MPI_GRID_H
#define RETT_MPI_GRID_H

#include "librett/librett_mpi.h"

enum { RETT_NO_CELL = -1 };

/* Arrays go by the side's own axes. The pointers are the caller's, and may be NULL. */
typedef struct {
  int rank, cells;
  int64_t extents[LIBRETT_MAX_RANK];
  int64_t parts[LIBRETT_MAX_RANK];
  const int64_t *sizes[LIBRETT_MAX_RANK];
  const int *owners;
} rett_grid;

/* Completes a grid whose rank and extents are set. `name` is "input" or "output". */
librettResult rett_read_grid(const char *name, const librettMpiDistribution *given,
                             librettOrder order, int processes, rett_grid *grid);

int64_t rett_part_size(const rett_grid *grid, int axis, int64_t part);
int rett_cell_owner(const rett_grid *grid, int cell);
int rett_cell_of(const rett_grid *grid, int process);
void rett_cell_block(const rett_grid *grid, int cell, librettMpiBlock *block);

#endif
