/* Finds the argument on which processes disagree. */
#include "mpi/problem.h"
#include "mpi/status.h"

#include <inttypes.h>

typedef enum { NUMBER, BY_AXIS, DIGEST } field_kind;

typedef struct {
  const char *name;
  field_kind kind;
  const int64_t *values;
} field;

static int64_t mix(int64_t digest, int64_t value) {
  const uint64_t bits = ((uint64_t)digest + (uint64_t)value + 1) * 0x9e3779b97f4a7c15U;
  return (int64_t)(bits ^ bits >> 32);
}

static int64_t digest_sizes(const rett_grid *grid) {
  int64_t digest = 0;
  for (int axis = 0; axis < grid->rank; axis++)
    for (int part = 0; part < grid->parts[axis]; part++)
      digest = mix(digest, rett_part_size(grid, axis, part));
  return digest;
}

static int64_t digest_owners(const rett_grid *grid) {
  int64_t digest = 0;
  for (int cell = 0; cell < grid->cells; cell++)
    digest = mix(digest, rett_cell_owner(grid, cell));
  return digest;
}

static int length_of(const field *entry) {
  return entry->kind == BY_AXIS ? LIBRETT_MAX_RANK : 1;
}

static librettResult compare_field(const field *own, const int64_t *first) {
  for (int i = 0; i < length_of(own); i++) {
    if (own->values[i] == first[i])
      continue;
    if (own->kind == DIGEST)
      return REFUSE("%s differ from those of process 0", own->name);
    if (own->kind == BY_AXIS)
      return REFUSE("%s[%d] is %" PRId64 ", but %" PRId64 " on process 0", own->name, i,
                    own->values[i], first[i]);
    return REFUSE("%s is %" PRId64 ", but %" PRId64 " on process 0", own->name, own->values[i],
                  first[i]);
  }
  return LIBRETT_SUCCESS;
}

librettResult rett_compare_problems(const rett_mpi_problem *problem, MPI_Comm communicator) {
  const librettProblem *tensor = &problem->tensor;
  const rett_grid *input = &problem->grids[RETT_INPUT], *output = &problem->grids[RETT_OUTPUT];
  /* A field comes before those whose defaults depend on it. */
  const field fields[] = {
      {"rank", NUMBER, &(int64_t){tensor->rank}},
      {"extents", BY_AXIS, input->extents},
      {"permutation", BY_AXIS, problem->permutation},
      {"type", NUMBER, &(int64_t){tensor->type}},
      {"elementSize", NUMBER, &(int64_t){(int64_t)tensor->elementSize}},
      {"order", NUMBER, &(int64_t){tensor->order}},
      {"conjugate", NUMBER, &(int64_t){tensor->conjugate != 0}},
      {"backend", NUMBER, &(int64_t){tensor->backend}},
      {"input.grid", BY_AXIS, input->parts},
      {"input.sizes", DIGEST, &(int64_t){digest_sizes(input)}},
      {"input.owners", DIGEST, &(int64_t){digest_owners(input)}},
      {"output.grid", BY_AXIS, output->parts},
      {"output.sizes", DIGEST, &(int64_t){digest_sizes(output)}},
      {"output.owners", DIGEST, &(int64_t){digest_owners(output)}},
      {"the chunk size (from chunkBytes and workspaceBytes)", NUMBER, &problem->chunk_bytes},
      {"workspaceBytes", NUMBER, &problem->workspace_bytes},
      {"noSharedMemory", NUMBER, &(int64_t){problem->no_shared_memory}},
      {"noDevicePointers", NUMBER, &(int64_t){problem->no_device_pointers}}};
  enum { FIELDS = sizeof fields / sizeof *fields };

  int64_t first[FIELDS * LIBRETT_MAX_RANK];
  int count = 0;
  for (int f = 0; f < FIELDS; f++)
    for (int i = 0; i < length_of(&fields[f]); i++)
      first[count++] = fields[f].values[i];
  TRY_MPI(MPI_Bcast, first, count, MPI_INT64_T, 0, communicator);
  for (int f = 0, at = 0; f < FIELDS; at += length_of(&fields[f++]))
    TRY(compare_field(&fields[f], &first[at]));
  return LIBRETT_SUCCESS;
}
