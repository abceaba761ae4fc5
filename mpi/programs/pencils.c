/* The step between two stages of a 3-D FFT: from pencils along x to pencils along y.
 *
 *   mpirun -n 4 example_pencils */
#include <librett/librett_mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { NX = 50, NY = 41, NZ = 30 };

static void require(librettResult result) {
  if (result != LIBRETT_SUCCESS) {
    fprintf(stderr, "%s\n", librettMpiLastError());
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
  }
}

/* The global index along `axis` of a block's element number `element`. */
static int64_t index_of(const librettMpiBlock *block, int64_t element, int axis) {
  for (int faster = 0; faster < axis; faster++)
    element /= block->extents[faster];
  return block->offsets[axis] + element % block->extents[axis];
}

static double field(int64_t x, int64_t y, int64_t z) {
  return (double)(x + NX * (y + NY * z));
}

int main(int argc, char **argv) {
  int process = 0, processes = 0, mesh[2] = {0, 0};
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &process);
  MPI_Comm_size(MPI_COMM_WORLD, &processes);
  MPI_Dims_create(processes, 2, mesh);

  /* (x, y, z) becomes (y, x, z). Each side keeps its first axis whole and cuts the other two. */
  const librettMpiProblem problem = {.tensor = {.rank = 3,
                                                .extents = (int64_t[]){NX, NY, NZ},
                                                .permutation = (int[]){1, 0, 2},
                                                .type = LIBRETT_FLOAT64,
                                                .backend = LIBRETT_BACKEND_HOST},
                                     .input = {.grid = (int[]){1, mesh[0], mesh[1]}},
                                     .output = {.grid = (int[]){1, mesh[0], mesh[1]}}};

  librettMpiBlock in, out;
  require(librettMpiGetBlocks(&problem, MPI_COMM_WORLD, process, &in, &out));
  double *input = malloc((size_t)in.elements * sizeof *input);
  double *output = malloc((size_t)out.elements * sizeof *output);
  for (int64_t i = 0; i < in.elements; i++)
    input[i] = field(index_of(&in, i, 0), index_of(&in, i, 1), index_of(&in, i, 2));

  librettMpiPlan plan;
  require(librettMpiCreate(&plan, &problem, MPI_COMM_WORLD));
  require(librettMpiRun(plan, input, output, NULL, NULL, NULL));
  require(librettMpiDestroy(plan));

  long wrong = 0;
  for (int64_t i = 0; i < out.elements; i++)
    wrong += output[i] != field(index_of(&out, i, 1), index_of(&out, i, 0), index_of(&out, i, 2));
  printf("process %d holds %ld elements, %ld wrong\n", process, (long)out.elements, wrong);

  free(input);
  free(output);
  MPI_Finalize();
  return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
