#include "mpi/programs/peers.h"

#include "examples/support/cli.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { SEND, RECEIVE, DIRECTIONS };

struct alltoallw {
  const struct trial *trial;
  int *counts[DIRECTIONS], *displacements[DIRECTIONS];
  MPI_Datatype *types[DIRECTIONS];
};

/* Where two blocks meet, by input axis, and how it lies in the sender's and the receiver's. */
struct overlap {
  int64_t extents[LIBRETT_MAX_RANK];
  int64_t strides[DIRECTIONS][LIBRETT_MAX_RANK], offsets[DIRECTIONS]; /* in bytes */
};

static int find_overlap(const librettProblem *tensor, const librettMpiBlock *in,
                        const librettMpiBlock *out, struct overlap *overlap) {
  *overlap = (struct overlap){0};
  int64_t in_stride = (int64_t)tensor->elementSize, out_stride = in_stride;
  for (int i = 0; i < tensor->rank; i++) {
    overlap->strides[SEND][i] = in_stride;
    overlap->strides[RECEIVE][tensor->permutation[i]] = out_stride;
    in_stride *= in->extents[i];
    out_stride *= out->extents[i];
  }
  for (int to = 0; to < tensor->rank; to++) {
    int from = tensor->permutation[to];
    int64_t start = MAX(in->offsets[from], out->offsets[to]);
    overlap->extents[from] =
        MIN(in->offsets[from] + in->extents[from], out->offsets[to] + out->extents[to]) - start;
    if (overlap->extents[from] <= 0)
      return 0;
    overlap->offsets[SEND] += (start - in->offsets[from]) * overlap->strides[SEND][from];
    overlap->offsets[RECEIVE] += (start - out->offsets[to]) * overlap->strides[RECEIVE][from];
  }
  return 1;
}

/* Walks the axes in `order` (NULL: as they are), and joins those that continue one another. */
static MPI_Datatype describe(const librettProblem *tensor, const struct overlap *overlap,
                             int direction, const int *order) {
  int64_t counts[LIBRETT_MAX_RANK + 1] = {(int64_t)tensor->elementSize};
  int64_t strides[LIBRETT_MAX_RANK + 1] = {1};
  int last = 0;
  for (int i = 0; i < tensor->rank; i++) {
    int axis = order ? order[i] : i;
    if (overlap->extents[axis] == 1)
      continue;
    if (overlap->strides[direction][axis] != counts[last] * strides[last]) {
      counts[++last] = 1;
      strides[last] = overlap->strides[direction][axis];
    }
    counts[last] *= overlap->extents[axis];
  }
  MPI_Datatype type;
  MPI_Type_contiguous((int)counts[0], MPI_BYTE, &type);
  for (int i = 1; i <= last; i++) {
    MPI_Datatype inner = type;
    MPI_Type_create_hvector((int)counts[i], 1, strides[i], inner, &type);
    MPI_Type_free(&inner);
  }
  MPI_Type_commit(&type);
  return type;
}

static void run_alltoallw(const void *context) {
  const struct alltoallw *peer = context;
  MPI_Alltoallw(peer->trial->input, peer->counts[SEND], peer->displacements[SEND],
                peer->types[SEND], peer->trial->output, peer->counts[RECEIVE],
                peer->displacements[RECEIVE], peer->types[RECEIVE], MPI_COMM_WORLD);
}

static void close_alltoallw(void *context) {
  struct alltoallw *peer = context;
  for (int direction = 0; direction < DIRECTIONS; direction++) {
    for (int other = 0; other < processes; other++)
      if (peer->counts[direction][other])
        MPI_Type_free(&peer->types[direction][other]);
    free(peer->counts[direction]);
    free(peer->displacements[direction]);
    free(peer->types[direction]);
  }
  free(peer);
}

struct method open_alltoallw(const struct trial *trial, int sender_permutes) {
  const librettProblem *tensor = &trial->problem.tensor;
  struct alltoallw *peer = resize_array(NULL, 1, sizeof *peer);
  peer->trial = trial;
  for (int direction = 0; direction < DIRECTIONS; direction++) {
    peer->counts[direction] = resize_array(NULL, (size_t)processes, sizeof(int));
    peer->displacements[direction] = resize_array(NULL, (size_t)processes, sizeof(int));
    peer->types[direction] = resize_array(NULL, (size_t)processes, sizeof(MPI_Datatype));
    for (int other = 0; other < processes; other++) {
      librettMpiBlock in, out;
      struct overlap overlap;
      require_together(librettMpiGetBlocks(&trial->problem, MPI_COMM_WORLD, other, &in, &out));
      int meet = direction == SEND ? find_overlap(tensor, &trial->in, &out, &overlap)
                                   : find_overlap(tensor, &in, &trial->out, &overlap);
      peer->counts[direction][other] = meet;
      peer->displacements[direction][other] = (int)overlap.offsets[direction];
      peer->types[direction][other] =
          meet ? describe(tensor, &overlap, direction, sender_permutes ? tensor->permutation : NULL)
               : MPI_BYTE;
    }
  }
  return (struct method){run_alltoallw, peer, close_alltoallw, 1};
}

struct bare_move {
  const struct trial *trial;
  int bytes;
};

/* `run` moves one of so many equal shares of the tensor at a time. */
static struct method open_bare_move(const struct trial *trial, task_function *run, int64_t shares) {
  int64_t elements = trial->in.elements;
  MPI_Allreduce(MPI_IN_PLACE, &elements, 1, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
  struct bare_move *move = resize_array(NULL, 1, sizeof *move);
  *move = (struct bare_move){trial, (int)(elements / shares * trial->problem.tensor.elementSize)};
  return (struct method){run, move, free, 0};
}

static void run_alltoall(const void *context) {
  const struct bare_move *move = context;
  MPI_Alltoall(move->trial->input, move->bytes, MPI_BYTE, move->trial->output, move->bytes,
               MPI_BYTE, MPI_COMM_WORLD);
}

struct method open_alltoall(const struct trial *trial) {
  return open_bare_move(trial, run_alltoall, (int64_t)processes * processes);
}

static void run_copy(const void *context) {
  const struct bare_move *move = context;
  memcpy(move->trial->output, move->trial->input, (size_t)move->bytes);
}

struct method open_copy(const struct trial *trial) {
  return open_bare_move(trial, run_copy, processes);
}
