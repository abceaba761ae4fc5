/* LibreTT's calls on a CUDA stream, captured in a graph that outlives the plan. */
#include <librett.h>
#include <stdio.h>
#include <stdlib.h>

static void cuda(cudaError_t error) {
  if (error != cudaSuccess) {
    fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(error));
    exit(1);
  }
}

static void rett(librettResult status) {
  if (status != LIBRETT_SUCCESS) {
    fprintf(stderr, "librett: %s\n", librettLastError());
    exit(1);
  }
}

int main(void) {
  int devices = 0;
  if (cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0) {
    fputs("This example needs an NVIDIA GPU.\n", stderr);
    return 77;
  }
  cudaStream_t stream;
  int *input, *output;
  cuda(cudaStreamCreate(&stream));
  cuda(cudaMallocManaged((void **)&input, 6 * sizeof *input, cudaMemAttachGlobal));
  cuda(cudaMallocManaged((void **)&output, 6 * sizeof *output, cudaMemAttachGlobal));

  librettHandle plan;
  cudaGraph_t graph;
  cudaGraphExec_t replay;
  cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  rett(librettPlan(&plan, 2, (int[]){3, 2}, (int[]){1, 0}, sizeof *input, stream));
  rett(librettExecute(plan, input, output));
  rett(librettDestroy(plan));
  cuda(cudaStreamEndCapture(stream, &graph));
  cuda(cudaGraphInstantiateWithFlags(&replay, graph, 0));

  for (int round = 1; round <= 2; round++) {
    for (int i = 0; i < 6; i++)
      input[i] = 10 * round + i;
    cuda(cudaGraphLaunch(replay, stream));
    cuda(cudaStreamSynchronize(stream));
    for (int i = 0; i < 6; i++)
      printf("%d%c", output[i], i < 5 ? ' ' : '\n');
  }
  cuda(cudaGraphExecDestroy(replay));
  cuda(cudaGraphDestroy(graph));
  cuda(cudaFree(input));
  cuda(cudaFree(output));
  cuda(cudaStreamDestroy(stream));
  return 0;
}
/* Output:
10 13 11 14 12 15
20 23 21 24 22 25
*/
