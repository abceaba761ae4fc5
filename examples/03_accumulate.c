/* Scale, conjugate and add in the same pass: the Hermitian part (A + A^H) / 2 of a matrix. */
#include <complex.h>
#include <librett.h>
#include <stdio.h>
#include <string.h>

int main(void) {
  const double complex a[2][2] = {{1 + 1 * I, 2 + 6 * I}, {4 + 2 * I, 5 - 3 * I}};
  double complex sum[2][2];
  memcpy(sum, a, sizeof sum);
  librettProblem problem = {.rank = 2,
                            .extents = (int64_t[]){2, 2},
                            .permutation = (int[]){1, 0},
                            .type = LIBRETT_COMPLEX128,
                            .conjugate = 1,
                            .backend = LIBRETT_BACKEND_HOST};
  const librettScalar half = {.real = 0.5};
  if (librettTranspose(&problem, a, sum, &half, &half, NULL) != LIBRETT_SUCCESS) {
    fprintf(stderr, "%s\n", librettLastError());
    return 1;
  }
  for (int row = 0; row < 2; row++)
    printf("%g%+gi %g%+gi\n", creal(sum[row][0]), cimag(sum[row][0]), creal(sum[row][1]),
           cimag(sum[row][1]));
  return 0;
}
/* Output:
1+0i 3+2i
3-2i 5+0i
*/
