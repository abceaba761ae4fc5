/* Strides describe views: a 2 x 3 block of one array is turned clockwise into a block of another.
 * A negative stride reads the block's rows from the last, so the pointer addresses that row. */
#include <librett.h>
#include <stdio.h>

enum { WIDTH = 6 };

int main(void) {
  const char page[3][WIDTH] = {"-----", "-abc-", "-def-"};
  char canvas[3][WIDTH] = {".....", ".....", "....."};
  librettProblem problem = {.rank = 2,
                            .extents = (int64_t[]){2, 3},
                            .permutation = (int[]){1, 0},
                            .elementSize = 1,
                            .inputStrides = (int64_t[]){-WIDTH, 1},
                            .outputStrides = (int64_t[]){WIDTH, 1},
                            .backend = LIBRETT_BACKEND_HOST};
  if (librettTranspose(&problem, &page[2][1], &canvas[0][2], NULL, NULL, NULL) != LIBRETT_SUCCESS) {
    fprintf(stderr, "%s\n", librettLastError());
    return 1;
  }
  for (int row = 0; row < 3; row++)
    puts(canvas[row]);
  return 0;
}
/* Output:
..da.
..eb.
..fc.
*/
