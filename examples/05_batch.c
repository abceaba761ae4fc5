/* Transposes of different shapes in one call. On a GPU, many share each launch. */
#include <librett.h>
#include <stdio.h>

int main(void) {
  char matrix[7] = "", cube[9] = "";
  const librettProblem flip = {.rank = 2,
                               .extents = (int64_t[]){3, 2},
                               .permutation = (int[]){1, 0},
                               .elementSize = 1,
                               .backend = LIBRETT_BACKEND_HOST};
  const librettProblem reverse = {.rank = 3,
                                  .extents = (int64_t[]){2, 2, 2},
                                  .permutation = (int[]){2, 1, 0},
                                  .elementSize = 1,
                                  .backend = LIBRETT_BACKEND_HOST};
  const librettBatchItem items[] = {{.problem = &flip, .input = "abcdef", .output = matrix},
                                    {.problem = &reverse, .input = "01234567", .output = cube}};
  if (librettTransposeBatch(2, items, NULL) != LIBRETT_SUCCESS) {
    fprintf(stderr, "%s\n", librettLastError());
    return 1;
  }
  printf("%s\n%s\n", matrix, cube);
  return 0;
}
/* Output:
adbecf
04261537
*/
