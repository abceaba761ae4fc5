#include "tests/mpi/interpose.h"

#include "src/rett_gpu_runtime.h"
#include "tests/mpi/harness.h"
#include "tests/support/memory.h"

#include <dlfcn.h>
#include <stdlib.h>

enum { MOST_DETOURS = 256 };

/* A message that goes through host memory. It is known by where the caller keeps its request. */
typedef struct {
  const MPI_Request *request;
  char *host;
  void *destination; /* on the device; NULL for a send */
  int bytes;
} detour;

interposer interposed;
static detour detours[MOST_DETOURS];

void reset_interposer(void) {
  interposed = (interposer){0};
}

int MPIX_Query_cuda_support(void);
int MPIX_Query_rocm_support(void);

static int takes_device_pointers(const char *question) {
  int (*real)(void) = (int (*)(void))dlsym(RTLD_NEXT, question);
  return interposed.takes_device_pointers || (real && real());
}

int MPIX_Query_cuda_support(void) {
  return takes_device_pointers(__func__);
}

int MPIX_Query_rocm_support(void) {
  return takes_device_pointers(__func__);
}

static bool is_on_device(const void *pointer) {
#ifdef RETT_HAS_GPU
  gpu_memory memory;
  return gpu_memory_at(pointer, &memory) == gpuSuccess && memory.kind == GPU_MEMORY_DEVICE;
#else
  (void)pointer;
  return false;
#endif
}

static detour *find_detour(const MPI_Request *request) {
  for (int i = 0; i < MOST_DETOURS; i++)
    if (detours[i].request == request)
      return &detours[i];
  return NULL;
}

/* Counts a message, and returns its detour if it needs one. */
static detour *observe(message_watch *watch, const char *data, int bytes,
                       const MPI_Request *request) {
  watch->bytes += bytes;
  if (data >= watch->first && data < watch->end)
    watch->bytes_in_range += bytes;
  if (!interposed.takes_device_pointers || bytes == 0 || !is_on_device(data))
    return NULL;
  interposed.device_bytes += bytes;
  detour *unused = find_detour(NULL);
  if (!unused)
    test_die("over %d messages are in flight", MOST_DETOURS);
  *unused = (detour){.request = request, .host = malloc((size_t)bytes), .bytes = bytes};
  return unused;
}

int MPI_Isend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
              MPI_Request *request) {
  if (interposed.fails_sends)
    return MPI_ERR_OTHER;
  const detour *way = observe(&interposed.sent, buf, count, request);
  if (way)
    memory_copy(MEMORY_DEVICE, way->host, buf, (size_t)count);
  return PMPI_Isend(way ? way->host : buf, count, datatype, dest, tag, comm, request);
}

int MPI_Irecv(void *buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm,
              MPI_Request *request) {
  detour *way = observe(&interposed.received, buf, count, request);
  if (way)
    way->destination = buf;
  return PMPI_Irecv(way ? way->host : buf, count, datatype, source, tag, comm, request);
}

int MPI_Test(MPI_Request *request, int *flag, MPI_Status *status) {
  const int code = PMPI_Test(request, flag, status);
  detour *way = *flag ? find_detour(request) : NULL;
  if (way) {
    if (way->destination)
      memory_copy(MEMORY_DEVICE, way->destination, way->host, (size_t)way->bytes);
    free(way->host);
    *way = (detour){0};
  }
  return code;
}

int MPI_Comm_split_type(MPI_Comm comm, int split_type, int key, MPI_Info info, MPI_Comm *newcomm) {
  if (interposed.node_size == 0)
    return PMPI_Comm_split_type(comm, split_type, key, info, newcomm);
  return PMPI_Comm_split(comm, process / interposed.node_size, key, newcomm);
}
