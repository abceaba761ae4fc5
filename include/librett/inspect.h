/* A look inside the planner, for tools and tests. UNSTABLE: any release may change this header. */
#ifndef LIBRETT_INSPECT_H
#define LIBRETT_INSPECT_H

#include "librett.h"

#ifdef __cplusplus
extern "C" {
#endif

#define LIBRETT_MAX_CANDIDATES 256

typedef struct librettCandidate_t {
  char text[160];   /* the family, a space, then the plan's settings */
  double occupancy; /* resident threads as a fraction of the most that the device holds */
  double predictedSeconds;
} librettCandidate;

/* The arguments of a run. Their alignment and kind of arithmetic decide which candidates exist; the
 * pointers are not followed. A NULL librettOperands stands for a plain, fully aligned transpose. */
typedef struct librettOperands_t {
  const void *input;
  void *output;
  const librettScalar *alpha, *beta;
} librettOperands;

/* Lists the candidates, best first. An empty tensor has none. */
LIBRETT_API librettResult librettInspectCandidates(librettHandle plan,
                                                   const librettOperands *operands,
                                                   librettCandidate list[LIBRETT_MAX_CANDIDATES],
                                                   int *count);

/* Makes a second plan that runs entry `candidate` of that list when given such operands. */
LIBRETT_API librettResult librettInspectForce(librettHandle plan, const librettOperands *operands,
                                              int candidate, librettHandle *forced);

/* The name of the device that a new plan would be made for, or the reason that there is none. */
LIBRETT_API librettResult librettInspectDeviceName(librettBackend backend, char *text,
                                                   size_t capacity);

/* The name of described GPU number `index`, or NULL past the last. */
LIBRETT_API const char *librettInspectDescribedDevice(int index);

/* From now on, plan GPU work for a described device; such plans cannot run. NULL: the real GPU. */
LIBRETT_API librettResult librettInspectUseDescribedDevice(const char *name);

typedef struct librettCacheCounters_t {
  uint64_t hits, misses, evictions;
  uint64_t records;  /* distinct problems held now */
  uint64_t capacity; /* records kept beyond those in use */
  uint64_t handles;  /* live ones */
  uint64_t bytes;    /* heap held by records and handles */
} librettCacheCounters;

LIBRETT_API void librettInspectCache(librettCacheCounters *counters);

#ifdef __cplusplus
}
#endif

#endif
