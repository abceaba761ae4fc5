/* A race between the model's best few candidates. They take turns over several rounds, so that a
 * drifting clock treats all alike, and each counts its fastest sample, since noise only adds time.
 */
#include "src/core/error.h"
#include "src/core/handles.h"
#include "src/core/job.h"
#include "src/core/plan.h"
#include "src/core/winners.h"

#include <float.h>

enum { ENTRANTS = 8, ROUNDS = 5, ROUNDS_FOR_ALL = 2, MAX_REPEATS = 64 };

static const double sample_seconds = 200e-6; /* well above a timer's resolution */
static const double out_of_the_race = 1.15;  /* times the leader's time */
static const double clear_win = 0.99;        /* times that of the model's choice */

typedef struct {
  const rett_record *record;
  rett_usage usage;
  rett_operands operands;
  librett_gpuStream_t stream;
  rett_candidate entrants[ENTRANTS];
  int count;
} race_state;

static librettResult sample(const race_state *race, const rett_recipe *recipe, int repeats,
                            double *seconds) {
  _Alignas(max_align_t) char plan[RETT_MAX_PLAN_BYTES];
  (void)rett_record_build(race->record, race->usage, recipe, plan);
  const rett_job job = {plan, race->operands};
  return rett_record_backend(race->record)
      ->time(race->record->key.device, &job, repeats, race->stream, seconds);
}

/* The first run also pays for faulting the buffers in, so the second sets the pace. */
static librettResult choose_repeats(const race_state *race, int *repeats) {
  double seconds = 0;
  for (int i = 0; i < 2; i++)
    RETT_TRY(sample(race, &race->entrants[0].recipe, 1, &seconds));
  *repeats =
      seconds * MAX_REPEATS > sample_seconds ? 1 + (int)(sample_seconds / seconds) : MAX_REPEATS;
  return LIBRETT_SUCCESS;
}

static librettResult run_race(const race_state *race, rett_recipe *winner) {
  double fastest[ENTRANTS];
  for (int i = 0; i < ENTRANTS; i++)
    fastest[i] = DBL_MAX;
  int repeats = 1;
  int leader = 0;
  RETT_TRY(choose_repeats(race, &repeats));
  for (int round = 0; round < ROUNDS && race->count > 1; round++)
    for (int i = 0; i < race->count; i++) {
      if (round >= ROUNDS_FOR_ALL && fastest[i] > out_of_the_race * fastest[leader])
        continue;
      double seconds = 0;
      RETT_TRY(sample(race, &race->entrants[i].recipe, repeats, &seconds));
      fastest[i] = seconds < fastest[i] ? seconds : fastest[i];
      leader = fastest[i] < fastest[leader] ? i : leader;
    }
  *winner = race->entrants[fastest[leader] < clear_win * fastest[0] ? leader : 0].recipe;
  return LIBRETT_SUCCESS;
}

/* Allocates first, so that a lack of memory leaves the output untouched. */
static librettResult find_winner(race_state *race) {
  const rett_key *key = &race->record->key;
  RETT_TRY(rett_record_rank(race->record, race->usage, race->entrants, ENTRANTS, &race->count));
  rett_winner *winner = rett_winner_create(key->device->name, race->usage, &key->shape);
  if (!winner)
    return RETT_NO_MEMORY("a measured choice");
  const librettResult status = run_race(race, &winner->recipe);
  if (status == LIBRETT_SUCCESS)
    rett_remember_winners(winner);
  else
    rett_free_winners(winner);
  return status;
}

static librettResult measure(rett_record *record, const librettOperands *given,
                             librett_gpuStream_t stream, bool reuse) {
  race_state race = {.record = record, .stream = stream};
  const rett_handle plain = {.record = record};
  RETT_TRY(rett_check_operands(&plain, given, &(rett_call){.stream = stream}, &race.operands,
                               &race.usage));
  if (rett_record_is_empty(record))
    return LIBRETT_SUCCESS;
  if (reuse) {
    const rett_plan *known = NULL;
    double seconds = 0;
    RETT_TRY(rett_record_plan(record, race.usage, &known));
    if (known->measured) /* still run, so that the call acts the same whatever it remembers */
      return sample(&race, &known->recipe, 1, &seconds);
  }
  return find_winner(&race);
}

librettResult rett_measure(librettHandle plan, const void *input, void *output,
                           librett_gpuStream_t stream, bool reuse) {
  rett_loan loan;
  RETT_TRY(rett_borrow(plan, &loan));
  const librettOperands given = {.input = input, .output = output};
  const librettResult status = measure(loan.handle.record, &given, stream, reuse);
  rett_give_back(&loan);
  return status;
}

librettResult librettMeasure(librettHandle plan, const void *input, void *output,
                             librett_gpuStream_t stream) {
  return rett_measure(plan, input, output, stream, false);
}
