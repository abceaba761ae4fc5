#include "planner/gpu/cost.h"

#include <math.h>

float rett_cost_seconds(const rett_cost *cost) {
  float sums[RETT_LIMITS + 1] = {0};
#define RETT_TERM(name, limit, weight) sums[limit] += (float)(weight)*cost->terms[RETT_TERM_##name];
#include "planner/gpu/weights.def"
#undef RETT_TERM
  double powers = 0;
  for (int limit = 0; limit < RETT_LIMITS; limit++) {
    const double square = (double)sums[limit] * sums[limit];
    powers += square * square;
  }
  return sums[RETT_SERIAL] + (float)sqrt(sqrt(powers));
}
