#include "src/core/record.h"

#include "src/core/error.h"
#include "src/core/heap.h"
#include "src/core/winners.h"

#include <inttypes.h>

typedef struct {
  rett_usage usage;
  rett_recipe recipe;
  bool measured;
} choice;

static size_t record_size(const rett_key *key) {
  return offsetof(rett_record, key) + rett_key_size(key);
}

static librettResult check_output(const rett_shape *shape) {
  int axis = 0;
  const rett_overlap overlap = rett_output_overlaps_itself(shape, &axis);
  if (overlap == RETT_DISJOINT)
    return LIBRETT_SUCCESS;
  return RETT_REFUSE("%s: see the axis of outputStrides that steps %" PRId64 " bytes",
                     overlap == RETT_OVERLAPPING
                         ? "the output overlaps itself"
                         : "the output is too intricate to prove that it does not overlap itself",
                     shape->axes[axis].out);
}

librettResult rett_record_create(const rett_key *key, rett_record **created) {
  RETT_TRY(check_output(&key->shape));
  rett_record *record = rett_allocate(record_size(key));
  if (!record)
    return RETT_NO_MEMORY("a problem's record");
  memcpy(&record->key, key, rett_key_size(key));
  record->in = rett_input_span(&key->shape);
  record->out = rett_output_span(&key->shape);
  *created = record;
  return LIBRETT_SUCCESS;
}

static void free_plan(rett_plan *plan) {
  if (plan)
    rett_free(plan, sizeof *plan + plan->size);
}

void rett_record_destroy(rett_record *record) {
  for (rett_plan *plan = atomic_load(&record->plans); plan;) {
    rett_plan *next = plan->next;
    free_plan(plan);
    plan = next;
  }
  rett_free(record, record_size(&record->key));
}

/* A planner may copy the whole struct, so it is not given the record's shortened shape. */
static rett_task make_task(const rett_record *record, rett_usage usage, rett_shape *room) {
  memcpy(room, &record->key.shape, rett_shape_size(&record->key.shape));
  return (rett_task){.shape = room, .usage = usage, .hardware = record->key.device->hardware};
}

librettResult rett_record_rank(const rett_record *record, rett_usage usage, rett_candidate *ranked,
                               int capacity, int *count) {
  rett_shape shape;
  const rett_task task = make_task(record, usage, &shape);
  *count = rett_record_backend(record)->planner->rank(&task, ranked, capacity);
  if (*count < 1)
    return RETT_FAIL(LIBRETT_INVALID_DEVICE,
                     "%s can run no plan for this tensor of %" PRId64 " bytes",
                     record->key.device->name, rett_shape_volume(&shape));
  return LIBRETT_SUCCESS;
}

size_t rett_record_build(const rett_record *record, rett_usage usage, const rett_recipe *recipe,
                         void *plan) {
  rett_shape shape;
  const rett_task task = make_task(record, usage, &shape);
  return rett_record_backend(record)->planner->build(&task, recipe, plan);
}

/* A remembered recipe may come from a file, so it counts only if the planner offers it now. */
static librettResult choose_remembered(const rett_record *record, choice *chosen) {
  rett_candidate ranked[RETT_MAX_CANDIDATES];
  int count = 0;
  RETT_TRY(rett_record_rank(record, chosen->usage, ranked, RETT_MAX_CANDIDATES, &count));
  for (int i = 0; i < count; i++)
    chosen->measured |= rett_same_recipe(&ranked[i].recipe, &chosen->recipe);
  if (!chosen->measured)
    chosen->recipe = ranked[0].recipe;
  return LIBRETT_SUCCESS;
}

static librettResult choose(const rett_record *record, choice *chosen) {
  if (rett_recall_winner(&record->key, chosen->usage, &chosen->recipe))
    return choose_remembered(record, chosen);
  rett_candidate best;
  int count = 0;
  RETT_TRY(rett_record_rank(record, chosen->usage, &best, 1, &count));
  chosen->recipe = best.recipe;
  return LIBRETT_SUCCESS;
}

static rett_plan *find_plan(rett_plan *plan, const choice *chosen) {
  while (plan &&
         !(rett_same_usage(plan->usage, chosen->usage) && plan->measured == chosen->measured &&
           rett_same_recipe(&plan->recipe, &chosen->recipe)))
    plan = plan->next;
  return plan;
}

static const rett_plan *find_twin(const rett_plan *plan, const void *bytes, size_t size) {
  while (plan && (plan->size != size || memcmp(plan->own_bytes, bytes, size) != 0))
    plan = plan->next;
  return plan;
}

static rett_plan *build_plan(rett_record *record, const choice *chosen, unsigned tuning) {
  _Alignas(max_align_t) char bytes[RETT_MAX_PLAN_BYTES] = {0};
  const size_t built = rett_record_build(record, chosen->usage, &chosen->recipe, bytes);
  const rett_plan *twin = find_twin(atomic_load(&record->plans), bytes, built);
  const size_t size = twin ? 0 : built;
  rett_plan *plan = rett_allocate(sizeof *plan + size);
  if (!plan)
    return NULL;
  plan->usage = chosen->usage;
  plan->measured = chosen->measured;
  atomic_init(&plan->tuning, tuning);
  plan->size = (uint32_t)size;
  plan->recipe = chosen->recipe;
  memcpy(plan->own_bytes, bytes, size);
  plan->bytes = twin ? twin->own_bytes : plan->own_bytes;
  return plan;
}

/* The list holds each choice once, however many threads race to add it. */
static librettResult adopt(rett_record *record, const choice *chosen, unsigned tuning,
                           const rett_plan **adopted) {
  rett_plan *built = NULL;
  rett_plan *head = atomic_load(&record->plans);
  do {
    rett_plan *known = find_plan(head, chosen);
    if (known) {
      free_plan(built);
      atomic_store(&known->tuning, tuning);
      *adopted = known;
      return LIBRETT_SUCCESS;
    }
    if (!built)
      built = build_plan(record, chosen, tuning);
    if (!built)
      return RETT_NO_MEMORY("a plan");
    built->next = head;
  } while (!atomic_compare_exchange_strong(&record->plans, &head, built));
  *adopted = built;
  return LIBRETT_SUCCESS;
}

librettResult rett_record_plan(rett_record *record, rett_usage usage, const rett_plan **plan) {
  *plan = rett_record_ready_plan(record, usage);
  if (*plan)
    return LIBRETT_SUCCESS;
  /* Read before choosing, so that a winner that arrives meanwhile makes this choice stale. */
  const unsigned tuning = atomic_load(&record->tuning);
  choice chosen = {.usage = usage};
  RETT_TRY(choose(record, &chosen));
  return adopt(record, &chosen, tuning, plan);
}

librettResult rett_record_force(rett_record *record, rett_usage usage, const rett_recipe *recipe) {
  const rett_plan *plan = NULL;
  return adopt(record, &(choice){.usage = usage, .recipe = *recipe}, 0, &plan);
}
