#include "mpi/grid.h"

#include "mpi/status.h"

#include <inttypes.h>
#include <stdlib.h>

static librettResult read_parts(const char *name, const int *given, int slowest, int processes,
                                rett_grid *grid) {
  grid->cells = 1;
  for (int axis = 0; axis < grid->rank; axis++) {
    const int slabs = axis == slowest ? processes : 1;
    const int parts = given ? given[axis] : slabs;
    if (parts < 1)
      return REFUSE("%s.grid[%d] is %d; an axis has at least 1 part", name, axis, parts);
    if (parts > processes / grid->cells)
      return REFUSE("%s.grid[%d] = %d makes %" PRId64 " blocks, but the communicator's size is %d",
                    name, axis, parts, (int64_t)parts * grid->cells, processes);
    grid->parts[axis] = parts;
    grid->cells *= parts;
  }
  return LIBRETT_SUCCESS;
}

static librettResult check_sizes(const char *name, const rett_grid *grid, int axis) {
  const int64_t extent = grid->extents[axis];
  int64_t left = extent;
  for (int part = 0; part < grid->parts[axis]; part++) {
    const int64_t size = grid->sizes[axis][part];
    if (size < 0 || size > left)
      return REFUSE("%s.sizes[%d][%d] is %" PRId64 ", but %" PRId64 " of the axis's %" PRId64
                    " indices are left",
                    name, axis, part, size, left, extent);
    left -= size;
  }
  if (left > 0)
    return REFUSE("%s.sizes[%d] add up to %" PRId64 ", but the axis's extent is %" PRId64, name,
                  axis, extent - left, extent);
  return LIBRETT_SUCCESS;
}

static librettResult mark_owners(const char *name, const rett_grid *grid, int processes,
                                 bool *taken) {
  for (int cell = 0; cell < grid->cells; cell++) {
    const int owner = grid->owners[cell];
    if (owner < 0 || owner >= processes)
      return REFUSE("%s.owners[%d] is %d; the processes are numbered 0 to %d", name, cell, owner,
                    processes - 1);
    if (taken[owner])
      return REFUSE("%s.owners[%d] repeats process %d, which can hold one block only", name, cell,
                    owner);
    taken[owner] = true;
  }
  return LIBRETT_SUCCESS;
}

static librettResult check_owners(const char *name, const rett_grid *grid, int processes) {
  bool *taken = calloc((size_t)processes, sizeof *taken);
  if (!taken)
    return NO_MEMORY("checking the owners");
  const librettResult status = mark_owners(name, grid, processes, taken);
  free(taken);
  return status;
}

librettResult rett_read_grid(const char *name, const librettMpiDistribution *given,
                             librettOrder order, int processes, rett_grid *grid) {
  const int slowest = order == LIBRETT_ROW_MAJOR ? 0 : grid->rank - 1;
  TRY(read_parts(name, given->grid, slowest, processes, grid));
  for (int axis = 0; axis < grid->rank; axis++) {
    grid->sizes[axis] = given->sizes ? given->sizes[axis] : NULL;
    if (grid->sizes[axis])
      TRY(check_sizes(name, grid, axis));
  }
  grid->owners = given->owners;
  return grid->owners ? check_owners(name, grid, processes) : LIBRETT_SUCCESS;
}

int64_t rett_part_size(const rett_grid *grid, int axis, int64_t part) {
  if (grid->sizes[axis])
    return grid->sizes[axis][part];
  return grid->extents[axis] / grid->parts[axis] + (part < grid->extents[axis] % grid->parts[axis]);
}

static int64_t part_offset(const rett_grid *grid, int axis, int64_t part) {
  if (!grid->sizes[axis]) {
    const int64_t longer = grid->extents[axis] % grid->parts[axis];
    return grid->extents[axis] / grid->parts[axis] * part + (part < longer ? part : longer);
  }
  int64_t offset = 0;
  for (int64_t earlier = 0; earlier < part; earlier++)
    offset += grid->sizes[axis][earlier];
  return offset;
}

int rett_cell_owner(const rett_grid *grid, int cell) {
  return grid->owners ? grid->owners[cell] : cell;
}

int rett_cell_of(const rett_grid *grid, int process) {
  for (int cell = 0; cell < grid->cells; cell++)
    if (rett_cell_owner(grid, cell) == process)
      return cell;
  return RETT_NO_CELL;
}

void rett_cell_block(const rett_grid *grid, int cell, librettMpiBlock *block) {
  *block = (librettMpiBlock){0};
  if (cell == RETT_NO_CELL)
    return;
  uint64_t elements = 1; /* may wrap on its way to the zero of an empty tensor */
  for (int axis = grid->rank - 1; axis >= 0; axis--) {
    const int64_t part = cell % grid->parts[axis];
    cell /= (int)grid->parts[axis];
    block->offsets[axis] = part_offset(grid, axis, part);
    block->extents[axis] = rett_part_size(grid, axis, part);
    elements *= (uint64_t)block->extents[axis];
  }
  block->elements = (int64_t)elements;
}
