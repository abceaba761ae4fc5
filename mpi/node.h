/* Memory that the processes of one node share. Each packs into its own part, and its neighbours
 * unpack from there, which saves the copy that a message would make. */
#ifndef RETT_MPI_NODE_H
#define RETT_MPI_NODE_H

#include "mpi/device.h"

enum { RETT_NO_NEIGHBOUR = -1 };

typedef struct {
  MPI_Comm communicator;
  int own, count;
  int *processes; /* each neighbour's number in the plan's communicator */
  char *memory;   /* NULL if the node shares none */
  size_t part_bytes;
  bool pinned;
} rett_node;

#define RETT_NO_NODE ((rett_node){.communicator = MPI_COMM_NULL})

/* Collective. It is no failure if the memory cannot be had, as in a container with a small
 * /dev/shm: messages then do the work. Close the node whatever this returns. */
librettResult rett_open_node(MPI_Comm communicator, size_t part_bytes,
                             const rett_mpi_device *device, rett_node *node);

/* Frees all but the communicator. */
void rett_close_node(const rett_mpi_device *device, rett_node *node);

/* The number within the node of a process that shares its memory, or RETT_NO_NEIGHBOUR. */
int rett_neighbour(const rett_node *node, int process);

static inline char *rett_node_part(const rett_node *node, int neighbour) {
  return node->memory + (size_t)neighbour * node->part_bytes;
}

#endif
