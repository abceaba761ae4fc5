#include "tests/mpi/spread.h"

#include "tests/support/oracle.h"
#include "tests/support/random.h"

#include <string.h>

enum { GUARD_BYTES = MEMORY_ALIGNMENT };

static int64_t extent_of(const spread *s, int side, int axis) {
  return s->whole.extents[side == IN ? axis : s->whole.permutation[axis]];
}

static int axis_by_speed(const spread *s, int speed) {
  return s->whole.order == LIBRETT_ROW_MAJOR ? s->whole.rank - 1 - speed : speed;
}

static void deal_evenly(int64_t extent, int parts, int64_t *sizes) {
  memset(sizes, 0, (size_t)parts * sizeof *sizes);
  for (int64_t index = 0; index < extent; index++)
    sizes[index % parts]++;
}

static void deal_at_random(uint64_t *state, int64_t extent, int parts, int64_t *sizes) {
  const int last = (int)random_between(state, 0, parts - 1);
  for (int i = 1; i < parts; i++)
    extent -= sizes[(last + i) % parts] = random_between(state, 0, extent);
  sizes[last] = extent;
}

/* Counts through the grid, last axis first, until it comes to this process's block. */
static void find_block(int rank, spread_side *side) {
  int parts[LIBRETT_MAX_RANK] = {0};
  for (int cell = 0; side->owners[cell] != process; cell++) {
    int axis = rank - 1;
    for (; axis >= 0 && ++parts[axis] == side->grid[axis]; axis--)
      parts[axis] = 0;
    if (axis < 0)
      return;
  }
  side->block.elements = 1;
  for (int axis = 0; axis < rank; axis++) {
    for (int part = 0; part < parts[axis]; part++)
      side->block.offsets[axis] += side->sizes[axis][part];
    side->block.extents[axis] = side->sizes[axis][parts[axis]];
    side->block.elements *= side->block.extents[axis];
  }
}

/* Dense without a random state. With one, axes may be padded or reversed. */
static void lay_out(const spread *s, const int64_t *extents, uint64_t *state, int64_t *strides) {
  int64_t stride = state && random_percent(state, 15) ? 2 : 1;
  for (int speed = 0; speed < s->whole.rank; speed++) {
    const int axis = axis_by_speed(s, speed);
    strides[axis] = state && random_percent(state, 15) ? -stride : stride;
    stride *= extents[axis];
    if (state && speed < 3 && random_percent(state, 40))
      stride += random_between(state, 1, 3);
  }
}

static void settle_side(spread *s, int which) {
  spread_side *side = &s->sides[which];
  for (int axis = 0; axis < s->whole.rank; axis++)
    if (!side->size_lists[axis])
      deal_evenly(extent_of(s, which, axis), side->grid[axis], side->sizes[axis]);
  side->block = (librettMpiBlock){0};
  find_block(s->whole.rank, side);
  lay_out(s, side->block.extents, NULL, side->strides);
}

void spread_in_slabs(spread *s, const test_case *whole) {
  *s = (spread){.whole = *whole};
  s->whole.has_in_strides = s->whole.has_out_strides = false;
  s->problem.tensor = case_problem(&s->whole);
  for (int which = 0; which < SIDES; which++) {
    for (int speed = 0; speed < whole->rank; speed++)
      s->sides[which].grid[axis_by_speed(s, speed)] = speed == whole->rank - 1 ? processes : 1;
    for (int cell = 0; cell < processes; cell++)
      s->sides[which].owners[cell] = cell;
    settle_side(s, which);
  }
}

static librettMpiDistribution distribute(spread *s, int which, uint64_t *state) {
  spread_side *side = &s->sides[which];
  librettMpiDistribution given = {0};
  const int rank = s->whole.rank;
  if (rank > 0 && random_percent(state, 85)) {
    given.grid = side->grid;
    for (int axis = 0; axis < rank; axis++)
      side->grid[axis] = 1;
    int left = random_percent(state, 75) ? processes : (int)random_between(state, 1, processes);
    for (int factor = 2; left > 1; factor++)
      for (; left % factor == 0; left /= factor)
        side->grid[random_between(state, 0, rank - 1)] *= factor;
  }
  for (int axis = 0; axis < rank; axis++)
    if (random_percent(state, 30)) {
      deal_at_random(state, extent_of(s, which, axis), side->grid[axis], side->sizes[axis]);
      side->size_lists[axis] = side->sizes[axis];
      given.sizes = side->size_lists;
    }
  if (random_percent(state, 40)) {
    random_permutation(state, processes, side->owners);
    given.owners = side->owners;
  }
  settle_side(s, which);
  return given;
}

static const int64_t *maybe_strided(spread *s, int which, uint64_t *state) {
  if (random_percent(state, 65))
    return NULL;
  lay_out(s, s->sides[which].block.extents, state, s->sides[which].strides);
  return s->sides[which].strides;
}

void spread_at_random(spread *s, const test_case *whole, uint64_t seed) {
  uint64_t shared = seed, own = ~seed + (uint64_t)process;
  spread_in_slabs(s, whole);
  s->problem.input = distribute(s, IN, &shared);
  s->problem.output = distribute(s, OUT, &shared);
  s->problem.tensor.inputStrides = maybe_strided(s, IN, &own);
  s->problem.tensor.outputStrides = maybe_strided(s, OUT, &own);
  s->problem.noSharedMemory = random_percent(&shared, 40);

  /* Up to some dozens of chunks for the tensor, so that the slots are used many times over. */
  const oracle_layout layout =
      oracle_layout_of(&(librettProblem){.rank = whole->rank,
                                         .extents = whole->extents,
                                         .type = whole->type,
                                         .elementSize = whole->element_bytes});
  const int64_t chunk =
      64 + layout.elements * layout.element_bytes / random_between(&shared, 2, 60);
  if (random_percent(&shared, 50))
    s->problem.chunkBytes = (size_t)chunk;
  if (random_percent(&shared, 50))
    s->problem.workspaceBytes = (size_t)(chunk * random_between(&shared, 4, 20));
}

/* The copy from a whole dense side into this process's block of it. */
static librettProblem cutting(const spread *s, int which, int64_t *whole_strides) {
  int64_t extents[LIBRETT_MAX_RANK];
  for (int axis = 0; axis < s->whole.rank; axis++)
    extents[axis] = extent_of(s, which, axis);
  lay_out(s, extents, NULL, whole_strides);
  return (librettProblem){.rank = s->whole.rank,
                          .extents = s->sides[which].block.extents,
                          .type = s->whole.type,
                          .elementSize = s->whole.element_bytes,
                          .inputStrides = whole_strides,
                          .outputStrides = s->sides[which].strides};
}

static memory_block cut_block(spread *s, int which, const char *whole) {
  spread_side *side = &s->sides[which];
  int64_t strides[LIBRETT_MAX_RANK];
  const librettProblem copy = cutting(s, which, strides);
  const oracle_layout layout = oracle_layout_of(&copy);
  const oracle_span span = oracle_span_of(&layout, layout.out);
  const size_t start =
      GUARD_BYTES + (size_t)(which == IN ? s->whole.in_offset : s->whole.out_offset);
  memory_block block = memory_allocate(MEMORY_HOST, start + (size_t)span.bytes + GUARD_BYTES);
  oracle_fill(LIBRETT_BYTES, block.data, block.bytes, 0);
  side->origin = start + (size_t)span.origin;
  if (side->block.elements == 0)
    return block;
  for (int axis = 0; axis < s->whole.rank; axis++)
    whole += side->block.offsets[axis] * strides[axis] * layout.element_bytes;
  oracle_transpose(&copy, whole, block.data + side->origin, NULL, NULL);
  return block;
}

static void copy_or_die(memory_kind kind, void *to, const void *from, size_t bytes) {
  const char *error = memory_copy(kind, to, from, bytes);
  if (error)
    test_die("cannot copy a block: %s", error);
}

static void restore(const spread_side *side) {
  copy_or_die(side->memory.kind, side->memory.data, side->initial.data, side->memory.bytes);
}

void spread_fill(spread *s, memory_kind kind) {
  const librettProblem problem = case_problem(&s->whole);
  const oracle_layout layout = oracle_layout_of(&problem);
  const size_t bytes = (size_t)(layout.elements * layout.element_bytes);
  memory_block wholes[SIDES];
  for (int which = 0; which < SIDES; which++) {
    wholes[which] = memory_allocate(MEMORY_HOST, bytes + 1);
    oracle_fill(problem.type, wholes[which].data, bytes, 1 + (uint64_t)which);
    s->sides[which].initial = cut_block(s, which, wholes[which].data);
  }
  oracle_transpose(&problem, wholes[IN].data, wholes[OUT].data, case_alpha(&s->whole),
                   case_beta(&s->whole));
  for (int which = 0; which < SIDES; which++) {
    spread_side *side = &s->sides[which];
    side->expected = cut_block(s, which, wholes[which].data);
    side->memory = memory_allocate(kind, side->initial.bytes);
    restore(side);
    memory_free(&wholes[which]);
  }
  const spread_side *in = &s->sides[IN], *out = &s->sides[OUT];
  s->input = in->block.elements ? in->memory.data + in->origin : NULL;
  s->output = out->block.elements ? out->memory.data + out->origin : NULL;
}

void spread_free(spread *s) {
  for (int which = 0; which < SIDES; which++) {
    memory_free(&s->sides[which].memory);
    memory_free(&s->sides[which].initial);
    memory_free(&s->sides[which].expected);
  }
}

librettResult spread_run(spread *s, librettMpiPlan plan) {
  restore(&s->sides[OUT]);
  const bool on_host = s->sides[OUT].memory.kind < MEMORY_DEVICE;
  return librettMpiRun(plan, s->input, s->output, case_alpha(&s->whole), case_beta(&s->whole),
                       on_host ? NULL : memory_stream());
}

bool spread_is_right(const spread *s) {
  bool right = true;
  for (int which = 0; which < SIDES; which++) {
    const spread_side *side = &s->sides[which];
    memory_block found = memory_allocate(MEMORY_HOST, side->memory.bytes);
    copy_or_die(side->memory.kind, found.data, side->memory.data, found.bytes);
    right &= memcmp(found.data, side->expected.data, found.bytes) == 0;
    memory_free(&found);
  }
  return right;
}
