/* MPI_Win_allocate_shared is not used, because MPI does not promise that its failure reaches every
 * process, nor that its pages exist before they are touched. */
#include "mpi/node.h"

#include "mpi/status.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/random.h>
#include <unistd.h>

enum { NAME_BYTES = 32 };

static size_t node_bytes(const rett_node *node) {
  return (size_t)node->count * node->part_bytes;
}

/* Returns the descriptor. On failure it is negative and the name is empty. */
static int create_segment(size_t bytes, char name[NAME_BYTES]) {
  uint64_t unique = 0;
  if (getrandom(&unique, sizeof unique, 0) != sizeof unique)
    return -1;
  (void)snprintf(name, NAME_BYTES, "/librett-%016" PRIx64, unique);
  int file = shm_open(name, O_RDWR | O_CREAT | O_EXCL, 0600);
  if (file >= 0 && ftruncate(file, (off_t)bytes) != 0) {
    shm_unlink(name);
    close(file);
    file = -1;
  }
  if (file < 0)
    name[0] = '\0';
  return file;
}

/* Each process reserves its own part, which puts the pages near it and rules out a later SIGBUS. */
static bool map_segment(int file, rett_node *node) {
  if (file < 0 ||
      posix_fallocate(file, (off_t)(node->own * node->part_bytes), (off_t)node->part_bytes) != 0)
    return false;
  char *memory = mmap(NULL, node_bytes(node), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  node->memory = memory == MAP_FAILED ? NULL : memory;
  return node->memory != NULL;
}

static librettResult share_segment(rett_node *node, bool *shared) {
  char name[NAME_BYTES] = "";
  int file = node->own == 0 ? create_segment(node_bytes(node), name) : -1;
  librettResult status = CALL_MPI(MPI_Bcast, name, NAME_BYTES, MPI_CHAR, 0, node->communicator);
  if (status == LIBRETT_SUCCESS) {
    if (node->own != 0 && name[0])
      file = shm_open(name, O_RDWR, 0);
    *shared = map_segment(file, node) && *shared;
    status = rett_everywhere(node->communicator, shared);
  }
  if (node->own == 0 && name[0])
    shm_unlink(name); /* from here on, not even a crash leaves it behind */
  if (file >= 0)
    close(file);
  return status;
}

librettResult rett_open_node(MPI_Comm communicator, size_t part_bytes,
                             const rett_mpi_device *device, rett_node *node) {
  int process = 0;
  TRY_MPI(MPI_Comm_rank, communicator, &process);
  TRY_MPI(MPI_Comm_split_type, communicator, MPI_COMM_TYPE_SHARED, process, MPI_INFO_NULL,
          &node->communicator);
  TRY_MPI(MPI_Comm_rank, node->communicator, &node->own);
  TRY_MPI(MPI_Comm_size, node->communicator, &node->count);
  if (node->count == 1)
    return LIBRETT_SUCCESS;

  node->part_bytes = roundup(part_bytes, (size_t)sysconf(_SC_PAGESIZE));
  node->processes = calloc((size_t)node->count, sizeof *node->processes);
  bool shared = node->processes != NULL;
  TRY(share_segment(node, &shared));
  if (shared && device) {
    shared = node->pinned = device->pin(node->memory, node_bytes(node));
    TRY(rett_everywhere(node->communicator, &shared));
  }
  if (shared)
    return CALL_MPI(MPI_Allgather, &process, 1, MPI_INT, node->processes, 1, MPI_INT,
                    node->communicator);
  rett_close_node(device, node);
  return LIBRETT_SUCCESS;
}

void rett_close_node(const rett_mpi_device *device, rett_node *node) {
  if (node->pinned)
    device->unpin(node->memory);
  if (node->memory)
    munmap(node->memory, node_bytes(node));
  free(node->processes);
  *node = (rett_node){.communicator = node->communicator};
}

int rett_neighbour(const rett_node *node, int process) {
  for (int neighbour = 0; node->memory && neighbour < node->count; neighbour++)
    if (node->processes[neighbour] == process)
      return neighbour;
  return RETT_NO_NEIGHBOUR;
}
