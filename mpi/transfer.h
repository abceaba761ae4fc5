/* One process's share of moving a piece: the librett plans that pack, unpack or copy its chunks. */
#ifndef RETT_MPI_TRANSFER_H
#define RETT_MPI_TRANSFER_H

#include "mpi/piece.h"

enum { RETT_CHUNK_SHAPES = 4 /* full or short, along two axes */ };

/* How one of this process's blocks lies in memory. */
typedef struct {
  librettMpiBlock block;
  int64_t strides[RETT_PIECE_AXES]; /* in units */
  int64_t first_byte, last_byte;    /* relative to the caller's pointer */
} rett_view;

typedef struct {
  librettHandle plan;
  int64_t bytes;
  bool contiguous; /* the block already holds the chunk as it travels */
} rett_chunk_shape;

/* An axis along which one chunk follows another. */
typedef struct {
  int64_t count;
  int64_t steps[RETT_SIDES]; /* in bytes */
  int short_shape;           /* the bit that the last chunk adds to its shape's number */
} rett_chunk_loop;

typedef struct {
  int peer;
  int distance;  /* from sender to receiver, around the ring of processes */
  int neighbour; /* the peer within the node, if it unpacks from the slots of the sender */
  int64_t chunks;
  int64_t offsets[RETT_SIDES]; /* of the first chunk, in bytes */
  rett_chunk_shape shapes[RETT_CHUNK_SHAPES];
  int loop_count;
  rett_chunk_loop *loops;
} rett_transfer;

typedef struct {
  const rett_chunk_shape *shape;
  int64_t offsets[RETT_SIDES];
} rett_chunk;

/* Also checks the side's strides, and that the backend is there. */
librettResult rett_open_view(const rett_mpi_problem *problem, const rett_axes *axes, rett_side side,
                             int process, rett_view *view);

/* Fills a zeroed transfer, but for its peer. A side whose view is NULL is the packed chunk. */
librettResult rett_plan_transfer(const librettProblem *tensor, const rett_piece *piece,
                                 const rett_cut *cut, const rett_view *input,
                                 const rett_view *output, rett_transfer *transfer);

/* Also takes one that is zeroed or whose planning failed. */
void rett_free_transfer(rett_transfer *transfer);

rett_chunk rett_chunk_at(const rett_transfer *transfer, int64_t index);

#endif
