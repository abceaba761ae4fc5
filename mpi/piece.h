/* A piece is where one process's input block meets one process's output block. It travels in
 * chunks, which both ends cut in the same way without a word between them.
 *
 * Axes are numbered here as the input lies in memory, fastest first. Axis 0 runs over the bytes of
 * an opaque element, so that one of any size can be cut; a number is never cut. */
#ifndef RETT_MPI_PIECE_H
#define RETT_MPI_PIECE_H

#include "mpi/problem.h"

#include <stdbool.h>

enum { RETT_PIECE_AXES = LIBRETT_MAX_RANK + 1 };

typedef struct {
  int rank;
  int64_t unit_bytes;                         /* of one index of axis 0 */
  int by_speed[RETT_SIDES][RETT_PIECE_AXES];  /* each side's axes, fastest first */
  int side_axis[RETT_SIDES][RETT_PIECE_AXES]; /* the caller's name for each axis but 0 */
  int64_t element_units;                      /* the extent of axis 0 */
} rett_axes;

typedef struct {
  const rett_axes *axes;
  int64_t bytes;
  int64_t extents[RETT_PIECE_AXES];
  int64_t offsets[RETT_SIDES][RETT_PIECE_AXES]; /* within each block */
  int64_t block_extents[RETT_SIDES][RETT_PIECE_AXES];
} rett_piece;

/* The shape of a full chunk. At most two axes are neither whole nor of extent 1. */
typedef struct {
  int64_t extents[RETT_PIECE_AXES];
  rett_side layout; /* a packed chunk is dense, with its axes in this side's order */
} rett_cut;

void rett_number_axes(const rett_mpi_problem *problem, rett_axes *axes);

/* False if the blocks do not meet. */
bool rett_meet(const rett_axes *axes, const librettMpiBlock *input, const librettMpiBlock *output,
               rett_piece *piece);

/* The bytes that lie together in one side's dense block, for a box of the piece. */
int64_t rett_run_bytes(const rett_piece *piece, const int64_t *extents, rett_side side);

/* Keeps the runs of both sides long. */
void rett_cut_evenly(const rett_piece *piece, int64_t chunk_bytes, rett_cut *cut);

/* The same, unless chunks can be contiguous on a side, where MPI then needs no copy of them. */
void rett_cut_for_messages(const rett_piece *piece, int64_t chunk_bytes, rett_cut *cut);

#endif
