/* A caller of the classic API, valid as C99 and as C++. In a GPU build on a machine with no GPU, it
 * expects a clear refusal. */
#include <librett.h>
#ifndef ONLY_SRC_IS_ON_THE_INCLUDE_PATH
#include <librett/librett.h>
#endif

#include <stdio.h>
#include <string.h>

#if defined(LIBRETT_USES_CUDA)
#define RUNTIME(name) cuda##name
#elif defined(LIBRETT_USES_HIP)
#define RUNTIME(name) hip##name
#endif

static int fail(const char *what) {
  fprintf(stderr, "consumer: %s (%s)\n", what, librettLastError());
  return 1;
}

int main(void) {
  int extents[] = {3, 2};
  int permutation[] = {1, 0};
  char host_text[] = "abcdef ......";
  char *text = host_text;

  librettInitialize();
  librettHandle plan;
  librett_gpuStream_t stream = 0;
  const librettResult status = librettPlan(&plan, 2, extents, permutation, 1, stream);
#ifdef RUNTIME
  int devices = 0;
  if (RUNTIME(GetDeviceCount)(&devices) != RUNTIME(Success) || devices == 0) {
    if (status != LIBRETT_INVALID_DEVICE || !strstr(librettLastError(), "no usable"))
      return fail("a missing GPU was not reported");
    printf("consumer: refused, as it should be: %s\n", librettLastError());
    return 0;
  }
  if (RUNTIME(MallocManaged)((void **)&text, sizeof host_text, RUNTIME(MemAttachGlobal)))
    return fail("no managed memory");
  memcpy(text, host_text, sizeof host_text);
#endif
  if (status || librettExecute(plan, text, text + 7) || librettDestroy(plan))
    return fail("a call failed");
#ifdef RUNTIME
  if (RUNTIME(StreamSynchronize)(stream))
    return fail("the kernel failed");
#endif
  librettFinalize();
  if (strcmp(text, "abcdef adbecf") != 0)
    return fail("the result is wrong");
  puts("consumer: transposed");
  return 0;
}
