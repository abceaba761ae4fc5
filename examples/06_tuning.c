/* Measure the best plan once, and keep the choice in a file for later runs. */
#include <librett.h>
#include <stdio.h>

#define TUNING_FILE "example.tuning"
enum { ROWS = 300, COLUMNS = 500 };

static float matrix[ROWS][COLUMNS], transposed[COLUMNS][ROWS];

int main(void) {
  librettProblem problem = {.rank = 2,
                            .extents = (int64_t[]){ROWS, COLUMNS},
                            .permutation = (int[]){1, 0},
                            .type = LIBRETT_FLOAT32,
                            .order = LIBRETT_ROW_MAJOR,
                            .backend = LIBRETT_BACKEND_HOST};
  matrix[12][34] = 56;
  int tuned = librettLoadTuning(TUNING_FILE) == LIBRETT_SUCCESS;
  librettHandle plan;
  librettResult status = librettCreate(&plan, &problem);
  if (status == LIBRETT_SUCCESS && !tuned)
    status = librettMeasure(plan, matrix, transposed, NULL);
  if (status == LIBRETT_SUCCESS && !tuned)
    status = librettSaveTuning(TUNING_FILE);
  if (status == LIBRETT_SUCCESS)
    status = librettRun(plan, matrix, transposed, NULL, NULL, NULL);
  if (status != LIBRETT_SUCCESS) {
    fprintf(stderr, "%s\n", librettLastError());
    return 1;
  }
  librettDestroy(plan);
  fprintf(stderr, "%s %s\n", tuned ? "loaded" : "measured and saved", TUNING_FILE);
  printf("%g\n", transposed[34][12]);
  return 0;
}
/* Output:
56
*/
