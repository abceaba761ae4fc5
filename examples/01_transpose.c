/* One call, no handle: a 2 x 3 C array becomes a 3 x 2 one. */
#include <librett.h>
#include <stdio.h>

int main(void) {
  const int matrix[2][3] = {{1, 2, 3}, {4, 5, 6}};
  int transposed[3][2];
  librettProblem problem = {.rank = 2,
                            .extents = (int64_t[]){2, 3},
                            .permutation = (int[]){1, 0},
                            .elementSize = sizeof(int),
                            .order = LIBRETT_ROW_MAJOR,
                            .backend = LIBRETT_BACKEND_HOST};
  if (librettTranspose(&problem, matrix, transposed, NULL, NULL, NULL) != LIBRETT_SUCCESS) {
    fprintf(stderr, "%s\n", librettLastError());
    return 1;
  }
  for (int row = 0; row < 3; row++)
    printf("%d %d\n", transposed[row][0], transposed[row][1]);
  return 0;
}
/* Output:
1 4
2 5
3 6
*/
