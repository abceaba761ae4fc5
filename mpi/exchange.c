/* Runs a plan. Each side's chunks pass through a ring of slots, in stages:
 *
 *   outgoing   pack -> dispatch -> (the message has left, or a neighbour has answered)
 *   incoming   receive -> unpack -> answer a neighbour -> (the answer has left)
 *
 * No stage waits, so one chunk is packed while others travel. Every process takes its chunks by
 * (number within the piece, distance to the peer). As that is one order for all, the first chunk
 * that is unfinished anywhere has a slot at both its ends, and the exchange cannot deadlock.
 *
 * A message's tag is the sender's slot. To a neighbour the message is empty, since it reads that
 * slot itself. A process that has failed sends empty messages whose tag holds its status. */
#include "mpi/plan.h"
#include "mpi/status.h"

#include <stdatomic.h>
#include <string.h>

enum { FAILURE_TAG = RETT_MAX_SLOTS, ANSWER_TAG = 0, MOST_STAGES = 4 };
enum { MESSAGE, ANSWER, REQUESTS };

typedef struct {
  const rett_transfer *transfer;
  rett_chunk chunk;
  int number;
  char *data;    /* the chunk as it travels */
  bool in_block; /* which is the caller's block itself, so that there is nothing to copy */
  MPI_Request requests[REQUESTS];
} slot;

typedef struct {
  int64_t passed[MOST_STAGES]; /* the chunks that each stage is done with */
  int64_t round;               /* the next chunk's number within its piece */
  int transfer;
  slot *slots;
} ring;

typedef struct {
  const rett_mpi_plan *plan;
  const char *input;
  char *output;
  const librettScalar *alpha, *beta;
  librett_gpuStream_t stream;
  bool plain;           /* the output takes the input's bits */
  librettResult status; /* this process's own; after a failure it copies nothing more */
  librettResult peer_status;
  int failed_peer;
  int64_t stayed; /* chunks of the piece that stays */
  ring rings[RETT_SIDES];
} exchange;

/* Leaves *done true if the slot may go on. Returns only failures of MPI. */
typedef librettResult stage(exchange *run, slot *chunk, bool *done);

static bool is_shared(const slot *chunk) {
  return chunk->transfer->neighbour != RETT_NO_NEIGHBOUR;
}

static bool is_sound(const exchange *run) {
  return run->status == LIBRETT_SUCCESS;
}

static void keep_failure(exchange *run, librettResult status) {
  if (is_sound(run))
    run->status = status;
}

static void take_next_chunk(exchange *run, rett_side side, slot *chunk) {
  const rett_traffic *traffic = &run->plan->sides[side];
  ring *queue = &run->rings[side];
  int64_t round = 0;
  do {
    round = queue->round;
    chunk->transfer = &traffic->transfers[queue->transfer];
    if (++queue->transfer == traffic->count) {
      queue->transfer = 0;
      queue->round++;
    }
  } while (round >= chunk->transfer->chunks);
  chunk->chunk = rett_chunk_at(chunk->transfer, round);
  chunk->number = (int)(chunk - queue->slots);
  chunk->requests[MESSAGE] = chunk->requests[ANSWER] = MPI_REQUEST_NULL;
  chunk->in_block = chunk->chunk.shape->contiguous && !is_shared(chunk) && !run->plan->staged &&
                    is_sound(run) && (side == RETT_INPUT || run->plain);
}

static void copy_chunk(exchange *run, rett_side side, const slot *chunk) {
  if (chunk->in_block || !is_sound(run))
    return;
  const rett_mpi_device *device = run->plan->device;
  librett_gpuStream_t stream = device ? device->streams[side] : NULL;
  const librettHandle copy = chunk->chunk.shape->plan;
  const int64_t offset = chunk->chunk.offsets[side];
  run->status = rett_from_core(
      side == RETT_INPUT
          ? librettRun(copy, run->input + offset, chunk->data, NULL, NULL, stream)
          : librettRun(copy, chunk->data, run->output + offset, run->alpha, run->beta, stream));
  if (device && is_sound(run))
    run->status = device->mark(device, side, chunk->number);
}

static bool is_copied(exchange *run, rett_side side, const slot *chunk) {
  const rett_mpi_device *device = run->plan->device;
  bool done = true;
  if (device && !chunk->in_block)
    keep_failure(run, device->poll(device, side, chunk->number, &done));
  return done;
}

static librettResult pack(exchange *run, slot *chunk, bool *done) {
  const rett_mpi_plan *plan = run->plan;
  (void)done;
  take_next_chunk(run, RETT_INPUT, chunk);
  chunk->data = chunk->in_block ? (char *)run->input + chunk->chunk.offsets[RETT_INPUT]
                                : plan->sides[RETT_INPUT].slots + chunk->number * plan->slot_bytes;
  /* The slot's lines are still in the cache of the core that last read them. Stores win them back
   * one by one, four times slower than the pack itself; memset takes them without reading. */
  if (!chunk->in_block && !plan->device)
    memset(chunk->data, 0, (size_t)chunk->chunk.shape->bytes);
  copy_chunk(run, RETT_INPUT, chunk);
  return LIBRETT_SUCCESS;
}

static librettResult dispatch(exchange *run, slot *chunk, bool *done) {
  *done = is_copied(run, RETT_INPUT, chunk);
  if (!*done)
    return LIBRETT_SUCCESS;
  const int bytes = is_sound(run) && !is_shared(chunk) ? (int)chunk->chunk.shape->bytes : 0;
  const int tag = is_sound(run) ? chunk->number : FAILURE_TAG + (int)run->status;
  atomic_thread_fence(memory_order_release);
  TRY_MPI(MPI_Isend, chunk->data, bytes, MPI_BYTE, chunk->transfer->peer, tag,
          run->plan->communicator, &chunk->requests[MESSAGE]);
  if (!is_shared(chunk))
    return LIBRETT_SUCCESS;
  return CALL_MPI(MPI_Irecv, NULL, 0, MPI_BYTE, chunk->transfer->neighbour, ANSWER_TAG,
                  run->plan->node.communicator, &chunk->requests[ANSWER]);
}

static librettResult receive(exchange *run, slot *chunk, bool *done) {
  const rett_mpi_plan *plan = run->plan;
  (void)done;
  take_next_chunk(run, RETT_OUTPUT, chunk);
  if (is_shared(chunk))
    chunk->data = NULL;
  else if (chunk->in_block)
    chunk->data = run->output + chunk->chunk.offsets[RETT_OUTPUT];
  else
    chunk->data = plan->sides[RETT_OUTPUT].slots + chunk->number * plan->slot_bytes;
  return CALL_MPI(MPI_Irecv, chunk->data, chunk->data ? (int)chunk->chunk.shape->bytes : 0,
                  MPI_BYTE, chunk->transfer->peer, MPI_ANY_TAG, plan->communicator,
                  &chunk->requests[MESSAGE]);
}

static librettResult unpack(exchange *run, slot *chunk, bool *done) {
  MPI_Status message;
  int arrived = 0;
  TRY_MPI(MPI_Test, &chunk->requests[MESSAGE], &arrived, &message);
  *done = arrived;
  if (!arrived)
    return LIBRETT_SUCCESS;
  if (message.MPI_TAG >= FAILURE_TAG) {
    run->peer_status = (librettResult)(message.MPI_TAG - FAILURE_TAG);
    run->failed_peer = chunk->transfer->peer;
    return LIBRETT_SUCCESS;
  }
  atomic_thread_fence(memory_order_acquire);
  if (is_shared(chunk))
    chunk->data = rett_node_part(&run->plan->node, chunk->transfer->neighbour) +
                  message.MPI_TAG * run->plan->slot_bytes;
  copy_chunk(run, RETT_OUTPUT, chunk);
  return LIBRETT_SUCCESS;
}

static librettResult answer(exchange *run, slot *chunk, bool *done) {
  *done = is_copied(run, RETT_OUTPUT, chunk);
  if (!*done || !is_shared(chunk))
    return LIBRETT_SUCCESS;
  atomic_thread_fence(memory_order_release);
  return CALL_MPI(MPI_Isend, NULL, 0, MPI_BYTE, chunk->transfer->neighbour, ANSWER_TAG,
                  run->plan->node.communicator, &chunk->requests[ANSWER]);
}

static librettResult retire(exchange *run, slot *chunk, bool *done) {
  int complete = 1;
  (void)run;
  for (int i = 0; i < REQUESTS && complete; i++)
    if (chunk->requests[i] != MPI_REQUEST_NULL)
      TRY_MPI(MPI_Test, &chunk->requests[i], &complete, MPI_STATUS_IGNORE);
  atomic_thread_fence(memory_order_acquire);
  *done = complete;
  return LIBRETT_SUCCESS;
}

static const struct {
  int count;
  stage *stages[MOST_STAGES];
} pipelines[RETT_SIDES] = {{3, {pack, dispatch, retire}}, {4, {receive, unpack, answer, retire}}};

static int64_t retired(const exchange *run, rett_side side) {
  return run->rings[side].passed[pipelines[side].count - 1];
}

/* Offers a stage its next chunk, if it has one. The first stage needs a free slot. */
static librettResult advance(exchange *run, rett_side side, int place, bool *done) {
  ring *queue = &run->rings[side];
  const int64_t next = queue->passed[place];
  *done = place > 0 ? next < queue->passed[place - 1]
                    : next < run->plan->sides[side].chunks &&
                          next < retired(run, side) + run->plan->slot_count;
  if (*done)
    TRY(pipelines[side].stages[place](run, &queue->slots[next % run->plan->slot_count], done));
  queue->passed[place] += *done;
  return LIBRETT_SUCCESS;
}

/* Keeps pace with the rounds of packing, so that it is done while chunks are under way. */
static void move_staying(exchange *run) {
  const rett_transfer *staying = &run->plan->staying;
  const ring *outgoing = &run->rings[RETT_INPUT];
  const bool all_packed = outgoing->passed[0] == run->plan->sides[RETT_INPUT].chunks;
  if (run->stayed == staying->chunks || (run->stayed >= outgoing->round && !all_packed))
    return;
  const rett_chunk chunk = rett_chunk_at(staying, run->stayed++);
  if (is_sound(run))
    run->status = rett_from_core(
        librettRun(chunk.shape->plan, run->input + chunk.offsets[RETT_INPUT],
                   run->output + chunk.offsets[RETT_OUTPUT], run->alpha, run->beta, run->stream));
}

static librettResult take_turn(exchange *run) {
  bool done = true;
  while (done)
    TRY(advance(run, RETT_OUTPUT, 0, &done));
  TRY(advance(run, RETT_INPUT, 0, &done));
  TRY(advance(run, RETT_INPUT, 1, &done));
  move_staying(run);
  for (int place = 1; place < pipelines[RETT_OUTPUT].count; place++)
    TRY(advance(run, RETT_OUTPUT, place, &done));
  return advance(run, RETT_INPUT, 2, &done);
}

static bool is_over(const exchange *run) {
  return retired(run, RETT_INPUT) == run->plan->sides[RETT_INPUT].chunks &&
         retired(run, RETT_OUTPUT) == run->plan->sides[RETT_OUTPUT].chunks &&
         run->stayed == run->plan->staying.chunks;
}

/* After a failure of MPI: withdraws what is posted, without waiting for any peer. */
static void abandon(exchange *run) {
  for (rett_side side = 0; side < RETT_SIDES; side++)
    for (int64_t chunk = retired(run, side); chunk < run->rings[side].passed[0]; chunk++)
      for (int i = 0; i < REQUESTS; i++) {
        MPI_Request *request = &run->rings[side].slots[chunk % run->plan->slot_count].requests[i];
        if (*request == MPI_REQUEST_NULL)
          continue;
        const bool receiving = (side == RETT_OUTPUT) == (i == MESSAGE);
        if (receiving)
          MPI_Cancel(request);
        MPI_Request_free(request);
      }
}

static librettResult check_blocks(const rett_mpi_plan *plan, const void *input,
                                  const void *output) {
  const rett_view *in = &plan->sides[RETT_INPUT].view, *out = &plan->sides[RETT_OUTPUT].view;
  if (!input && in->block.elements > 0)
    return REFUSE("the input pointer is NULL, but this process's block is not empty");
  if (!output && out->block.elements > 0)
    return REFUSE("the output pointer is NULL, but this process's block is not empty");
  if (in->block.elements > 0 && out->block.elements > 0 &&
      (uintptr_t)input + in->first_byte <= (uintptr_t)output + out->last_byte &&
      (uintptr_t)output + out->first_byte <= (uintptr_t)input + in->last_byte)
    return REFUSE("the output at %p overlaps the input at %p; a transpose cannot run in place",
                  output, input);
  return LIBRETT_SUCCESS;
}

static bool is_usual(const librettScalar *scalar, double usual) {
  return !scalar || (scalar->real == usual && scalar->imag == 0);
}

librettResult librettMpiRun(librettMpiPlan plan, const void *input, void *output,
                            const librettScalar *alpha, const librettScalar *beta,
                            librett_gpuStream_t stream) {
  if (!plan)
    return FAIL(LIBRETT_INVALID_PLAN, "the plan is NULL");
  if (plan->broken)
    return FAIL(LIBRETT_INVALID_PLAN, "MPI failed in an earlier run of this plan; destroy it");
  TRY(rett_check_mpi());
  slot slots[RETT_SIDES][RETT_MAX_SLOTS];
  exchange run = {.plan = plan,
                  .input = input,
                  .output = output,
                  .alpha = alpha,
                  .beta = beta,
                  .stream = stream,
                  .plain = is_usual(alpha, 1) && is_usual(beta, 0) && !plan->conjugate,
                  .status =
                      plan->device ? plan->device->begin(plan->device, stream) : LIBRETT_SUCCESS,
                  .rings = {{.slots = slots[RETT_INPUT]}, {.slots = slots[RETT_OUTPUT]}}};
  if (is_sound(&run))
    run.status = check_blocks(plan, input, output);

  librettResult transport = LIBRETT_SUCCESS;
  while (transport == LIBRETT_SUCCESS && !is_over(&run))
    transport = take_turn(&run);
  if (transport != LIBRETT_SUCCESS) {
    plan->broken = true;
    run.status = transport;
    abandon(&run);
  }
  if (plan->device)
    run.status = plan->device->end(plan->device, stream, run.status);
  if (is_sound(&run) && run.peer_status != LIBRETT_SUCCESS)
    return FAIL(run.peer_status, "process %d failed and sent no data; its own error text says why",
                run.failed_peer);
  return run.status;
}
