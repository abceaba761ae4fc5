/* Transposes arrays that OpenMP has mapped to a GPU, between two target regions.
 * It stops if there is no GPU, unless given --allow-host. */
#include <librett.h>

#include <omp.h>
#include <stdio.h>
#include <string.h>

enum { NX = 101, NY = 67, NZ = 43 };

static double a[NX][NY][NZ], b[NZ][NX][NY];

/* OpenMP's regions do not wait for the library's stream. */
static int wait_for_gpu(void) {
#if defined(LIBRETT_USES_CUDA)
  return cudaStreamSynchronize(NULL) == cudaSuccess;
#elif defined(LIBRETT_USES_HIP)
  return hipStreamSynchronize(NULL) == hipSuccess;
#else
  return 0;
#endif
}

static librettResult transpose_mapped_arrays(int on_host) {
  const librettProblem problem = {.rank = 3,
                                  .extents = (int64_t[]){NX, NY, NZ},
                                  .permutation = (int[]){2, 0, 1},
                                  .type = LIBRETT_FLOAT64,
                                  .order = LIBRETT_ROW_MAJOR,
                                  .backend = on_host ? LIBRETT_BACKEND_HOST : LIBRETT_BACKEND_GPU};
  librettResult status;
#pragma omp target data use_device_addr(a, b)
  status = librettTranspose(&problem, a, b, NULL, NULL, NULL);
  return status;
}

int main(int argc, char **argv) {
  /* OpenMP falls back to the host without a word, so ask where a region runs. */
  int on_host = 1;
#pragma omp target map(from : on_host)
  on_host = omp_is_initial_device();
  if (on_host && (argc < 2 || strcmp(argv[1], "--allow-host") != 0)) {
    fprintf(stderr, "no offload device; see --allow-host\n");
    return 1;
  }

#pragma omp target enter data map(alloc : a, b)
#pragma omp target teams distribute parallel for collapse(3)
  for (int i = 0; i < NX; i++)
    for (int j = 0; j < NY; j++)
      for (int k = 0; k < NZ; k++)
        a[i][j][k] = (i * NY + j) * NZ + k + 1;

  const librettResult status = transpose_mapped_arrays(on_host);
  if (status != LIBRETT_SUCCESS || !(on_host || wait_for_gpu())) {
    fprintf(stderr, "%s\n", status != LIBRETT_SUCCESS ? librettLastError() : "the GPU failed");
    return 1;
  }

  int wrong = 0;
#pragma omp target teams distribute parallel for collapse(3) reduction(+ : wrong)
  for (int k = 0; k < NZ; k++)
    for (int i = 0; i < NX; i++)
      for (int j = 0; j < NY; j++)
        wrong += b[k][i][j] != (i * NY + j) * NZ + k + 1;
#pragma omp target exit data map(delete : a, b)

  printf("%d wrong of %d elements, on the %s\n", wrong, NX * NY * NZ, on_host ? "host" : "device");
  return wrong != 0;
}
