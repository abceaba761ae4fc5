/* Creating and destroying plans. Each step that can fail on one process alone ends in an agreement,
 * so that all processes take the next step or none does. */
#include "mpi/plan.h"

#include "mpi/status.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>

enum { HUGE_PAGE_BYTES = 2 << 20 };

static int64_t longest_part(const rett_grid *grid, int axis) {
  int64_t longest = 0;
  for (int part = 0; part < grid->parts[axis]; part++)
    longest = MAX(longest, rett_part_size(grid, axis, part));
  return longest;
}

/* No piece between any two processes is larger. */
static int64_t piece_bound(const rett_mpi_problem *problem) {
  uint64_t bytes = problem->tensor.elementSize; /* may wrap on its way to an empty tensor's zero */
  for (int to = 0; to < problem->tensor.rank; to++) {
    const int64_t in = longest_part(&problem->grids[RETT_INPUT], (int)problem->permutation[to]);
    const int64_t out = longest_part(&problem->grids[RETT_OUTPUT], to);
    bytes *= (uint64_t)MIN(in, out);
  }
  return (int64_t)bytes;
}

/* Small pieces get small slots, and more of them, so that many peers are served at once. */
static void size_slots(const rett_mpi_problem *problem, rett_mpi_plan *plan) {
  const int64_t piece = piece_bound(problem);
  const int64_t chunk = MIN(piece, problem->chunk_bytes);
  plan->slot_bytes = MAX(roundup(chunk, RETT_LINE_BYTES), RETT_LINE_BYTES);
  const int64_t useful = piece <= plan->slot_bytes ? plan->processes - 1 : RETT_MAX_SLOTS;
  const int64_t affordable = problem->workspace_bytes / RETT_SIDES / plan->slot_bytes;
  plan->slot_count = (int)MAX(1, MIN(MIN(useful, affordable), RETT_MAX_SLOTS));
}

static size_t side_bytes(const rett_mpi_plan *plan) {
  return (size_t)(plan->slot_count * plan->slot_bytes);
}

/* All that a process can do before it has heard from the others. */
static librettResult prepare(const rett_mpi_problem *problem, const rett_axes *axes,
                             rett_mpi_plan *plan) {
  plan->conjugate = problem->tensor.conjugate;
  for (rett_side side = 0; side < RETT_SIDES; side++)
    TRY(rett_open_view(problem, axes, side, plan->process, &plan->sides[side].view));
  size_slots(problem, plan);
#if RETT_MPI_HAS_GPU
  if (problem->tensor.backend == LIBRETT_BACKEND_GPU)
    return rett_open_device(plan->slot_count, &plan->device);
#endif
  return LIBRETT_SUCCESS;
}

/* Collective. An MPI that takes device pointers knows the best way between a node's GPUs. */
static librettResult choose_routes(const rett_mpi_problem *problem, rett_mpi_plan *plan) {
  bool direct = false;
  if (plan->device) {
    direct = plan->device->mpi_takes_pointers && !problem->no_device_pointers;
    TRY(rett_everywhere(plan->communicator, &direct));
    plan->staged = !direct;
  }
  if (direct || problem->no_shared_memory || !rett_worth_sharing(piece_bound(problem)))
    return LIBRETT_SUCCESS;
  return rett_open_node(plan->communicator, side_bytes(plan), plan->device, &plan->node);
}

static bool has_own_slots(const rett_mpi_plan *plan, rett_side side) {
  if (side == RETT_INPUT && plan->node.memory)
    return false;
  for (int i = 0; i < plan->sides[side].count; i++)
    if (plan->sides[side].transfers[i].neighbour == RETT_NO_NEIGHBOUR)
      return true;
  return false;
}

/* MPI has the kernel pin a message's pages, which is far quicker for a huge one. */
static librettResult allocate_on_host(size_t bytes, char **memory) {
  const bool huge = bytes >= HUGE_PAGE_BYTES;
  if (posix_memalign((void **)memory, huge ? HUGE_PAGE_BYTES : RETT_LINE_BYTES, bytes) != 0)
    return FAIL(LIBRETT_OUT_OF_MEMORY, "out of host memory for %zu bytes of workspace", bytes);
  if (huge)
    (void)madvise(*memory, bytes, MADV_HUGEPAGE);
  return LIBRETT_SUCCESS;
}

static librettResult allocate_slots(rett_mpi_plan *plan) {
  const bool sends = has_own_slots(plan, RETT_INPUT), receives = has_own_slots(plan, RETT_OUTPUT);
  const size_t bytes = (sends + receives) * side_bytes(plan);
  if (bytes > 0)
    TRY(plan->device ? plan->device->allocate(!plan->staged, bytes, &plan->workspace)
                     : allocate_on_host(bytes, &plan->workspace));
  if (plan->node.memory)
    plan->sides[RETT_INPUT].slots = rett_node_part(&plan->node, plan->node.own);
  if (sends)
    plan->sides[RETT_INPUT].slots = plan->workspace;
  if (receives)
    plan->sides[RETT_OUTPUT].slots = plan->workspace + bytes - side_bytes(plan);
  return LIBRETT_SUCCESS;
}

static librettResult complete(const rett_mpi_problem *problem, const rett_axes *axes,
                              rett_mpi_plan *plan) {
  TRY(choose_routes(problem, plan));
  TRY(rett_plan_traffic(problem, axes, plan));
  return allocate_slots(plan);
}

/* Collective. `so_far` is how this process has fared. */
static librettResult build(const librettMpiProblem *given, librettResult so_far,
                           rett_mpi_plan *plan) {
  rett_mpi_problem problem = {0};
  rett_axes axes;
  MPI_Comm all = plan->communicator;
  TRY_MPI(MPI_Comm_set_errhandler, all, MPI_ERRORS_RETURN);
  TRY_MPI(MPI_Comm_rank, all, &plan->process);
  if (so_far == LIBRETT_SUCCESS)
    so_far = rett_read_mpi_problem(given, plan->processes, &problem);
  TRY(rett_agree(all, so_far));
  TRY(rett_agree(all, rett_compare_problems(&problem, all)));
  rett_number_axes(&problem, &axes);
  TRY(rett_agree(all, prepare(&problem, &axes, plan)));
  return rett_agree(all, complete(&problem, &axes, plan));
}

static librettResult free_communicators(rett_mpi_plan *plan) {
  int ended = 0;
  TRY_MPI(MPI_Finalized, &ended);
  if (ended)
    return LIBRETT_SUCCESS;
  if (plan->node.communicator != MPI_COMM_NULL)
    TRY_MPI(MPI_Comm_free, &plan->node.communicator);
  return CALL_MPI(MPI_Comm_free, &plan->communicator);
}

static void free_workspace(rett_mpi_plan *plan) {
  if (plan->device && plan->workspace)
    plan->device->release(!plan->staged, plan->workspace);
  else
    free(plan->workspace);
  rett_close_node(plan->device, &plan->node);
}

static librettResult take_apart(rett_mpi_plan *plan) {
  for (rett_side side = 0; side < RETT_SIDES; side++) {
    for (int i = 0; i < plan->sides[side].count; i++)
      rett_free_transfer(&plan->sides[side].transfers[i]);
    free(plan->sides[side].transfers);
  }
  rett_free_transfer(&plan->staying);
  if (!plan->broken) /* otherwise MPI may yet read it, for a send that it never finished */
    free_workspace(plan);
  if (plan->device)
    plan->device->close(plan->device);
  return free_communicators(plan);
}

librettResult librettMpiCreate(librettMpiPlan *plan, const librettMpiProblem *problem,
                               MPI_Comm communicator) {
  if (plan)
    *plan = NULL;
  rett_mpi_plan draft = {.node = RETT_NO_NODE};
  TRY(rett_check_communicator(communicator, &draft.processes));
  TRY_MPI(MPI_Comm_dup, communicator, &draft.communicator);
  rett_mpi_plan *kept = malloc(sizeof *kept);
  librettResult status = !plan   ? REFUSE("the pointer to the plan is NULL")
                         : !kept ? NO_MEMORY("a plan")
                                 : LIBRETT_SUCCESS;
  status = build(problem, status, &draft);
  if (status == LIBRETT_SUCCESS && plan && kept) {
    *kept = draft;
    *plan = kept;
    return LIBRETT_SUCCESS;
  }
  free(kept);
  take_apart(&draft);
  return status;
}

librettResult librettMpiDestroy(librettMpiPlan plan) {
  if (!plan)
    return LIBRETT_SUCCESS;
  const librettResult status = take_apart(plan);
  free(plan);
  return status;
}

librettResult librettMpiDescribe(librettMpiPlan plan, char *text, size_t capacity) {
  if (!plan)
    return FAIL(LIBRETT_INVALID_PLAN, "the plan is NULL");
  if (!text && capacity > 0)
    return REFUSE("text is NULL, but capacity is %zu", capacity);
  const rett_traffic *sent = &plan->sides[RETT_INPUT], *received = &plan->sides[RETT_OUTPUT];
  int neighbours = 0;
  for (int i = 0; i < sent->count; i++)
    neighbours += sent->transfers[i].neighbour != RETT_NO_NEIGHBOUR;
  const int sides = (sent->slots != NULL) + (received->slots != NULL);
  const char *gpu_route = plan->staged ? "gpu-staged" : "gpu-direct";
  (void)snprintf(text, capacity,
                 "%s peers=%d shared=%d bytes=%" PRId64 " chunks=%" PRId64 " slot=%" PRId64
                 " workspace=%zu",
                 plan->device ? gpu_route : "host", sent->count, neighbours, sent->bytes,
                 sent->chunks, plan->slot_bytes, sides * side_bytes(plan));
  return LIBRETT_SUCCESS;
}
