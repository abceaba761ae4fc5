/* What one process knows of a distributed transpose. */
#ifndef RETT_MPI_PLAN_H
#define RETT_MPI_PLAN_H

#include "mpi/node.h"
#include "mpi/transfer.h"

/* What leaves the input block, or what enters the output block, and the slots that it passes. */
typedef struct {
  rett_view view;
  rett_transfer *transfers; /* by rising distance */
  int count;
  int64_t chunks, bytes;
  char *slots; /* in the workspace, or in the node's memory */
} rett_traffic;

typedef struct librettMpiPlan_t {
  MPI_Comm communicator;
  int process, processes;
  rett_mpi_device *device; /* NULL on the host */
  rett_node node;
  bool conjugate;
  bool staged;    /* MPI cannot reach the blocks, so every chunk passes a slot in pinned memory */
  bool broken;    /* MPI has failed in the middle of a run */
  int slot_count; /* of each side; like their size, the same on every process */
  int64_t slot_bytes;
  char *workspace;
  rett_traffic sides[RETT_SIDES];
  rett_transfer staying; /* straight from block to block */
} rett_mpi_plan;

/* Plans the transfers of a plan whose views, node and slot sizes are set. Does not communicate. */
librettResult rett_plan_traffic(const rett_mpi_problem *problem, const rett_axes *axes,
                                rett_mpi_plan *plan);

/* Whether a piece is large enough to gain from a node's memory. A smaller one goes faster in the
 * message itself, which needs no answer. */
static inline bool rett_worth_sharing(int64_t piece_bytes) {
  return piece_bytes > 2048;
}

#endif
