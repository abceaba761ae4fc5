#include "bindings/python/src/launch.h"

#include "src/rett_gpu_runtime.h"

static bool is_empty(const librettProblem *problem) {
  bool empty = false;
  for (int axis = 0; axis < problem->rank; axis++)
    empty |= problem->extents[axis] == 0;
  return empty;
}

/* An open-addressed set of items, keyed by their outputs. */
typedef struct {
  const librettBatchItem **slots;
  int bits;
} output_set;

/* The slot of the item that writes to `pointer`, or else the free slot where it belongs. */
static const librettBatchItem **writer_of(const output_set *set, const void *pointer) {
  uint64_t slot = (uintptr_t)pointer * UINT64_C(0x9e3779b97f4a7c15) >> (64 - set->bits);
  while (set->slots[slot] && set->slots[slot]->output != pointer)
    slot = (slot + 1) & ((UINT64_C(1) << set->bits) - 1);
  return &set->slots[slot];
}

static bool check_apart(const output_set *set, const librettBatchItem *items, size_t count) {
  for (size_t i = 0; i < count; i++) {
    if (is_empty(items[i].problem))
      continue;
    const librettBatchItem **writer = writer_of(set, items[i].output);
    if (*writer)
      return RETT_RAISE(PyExc_ValueError, "items %zd and %zu of the batch write the same memory",
                        *writer - items, i);
    *writer = &items[i];
  }
  for (size_t i = 0; i < count; i++) {
    const librettBatchItem *writer = *writer_of(set, items[i].input);
    if (writer && !is_empty(items[i].problem))
      return RETT_RAISE(PyExc_ValueError, "item %zd of the batch writes what item %zu reads",
                        writer - items, i);
  }
  return true;
}

bool rett_check_items_apart(const librettBatchItem *items, size_t count) {
  output_set set = {.bits = 65 - __builtin_clzll(count)};
  set.slots = PyMem_Calloc((size_t)1 << set.bits, sizeof(const librettBatchItem *));
  if (!set.slots)
    return PyErr_NoMemory() != NULL;
  const bool apart = check_apart(&set, items, count);
  PyMem_Free(set.slots);
  return apart;
}

/* A default stream belongs to the current device, which must therefore be the arrays'. Makes
 * `device` current and sets it to the one that was. Without a GPU the library says what is wrong.
 */
static bool exchange_device(int *device) {
#ifdef RETT_HAS_GPU
  const int wanted = *device;
  if (wanted != RETT_ON_HOST && gpuGetDevice(device) == gpuSuccess && *device != wanted)
    return gpuSetDevice(wanted) == gpuSuccess ||
           RETT_RAISE(PyExc_RuntimeError, "cannot select GPU %d: %s", wanted,
                      gpuGetErrorString(gpuGetLastError()));
#endif
  (void)device;
  return true;
}

static bool find_stream(PyObject *current_stream, int device, librett_gpuStream_t *stream) {
  PyObject *address = PyObject_CallFunction(current_stream, "i", device);
  if (!address)
    return false;
  *stream = PyLong_AsVoidPtr(address);
  Py_DECREF(address);
  return *stream || !PyErr_Occurred();
}

static PyObject *exception_for(librettResult status) {
  switch (status) {
  case LIBRETT_INVALID_PARAMETER:
    return PyExc_ValueError;
  case LIBRETT_OUT_OF_MEMORY:
    return PyExc_MemoryError;
  default:
    return PyExc_RuntimeError;
  }
}

bool rett_launch(const librettBatchItem *items, size_t count, int device,
                 PyObject *current_stream) {
  librett_gpuStream_t stream = NULL;
  if (device != RETT_ON_HOST && !find_stream(current_stream, device, &stream))
    return false;
  if (!exchange_device(&device))
    return false;
  PyThreadState *thread = PyEval_SaveThread();
  const librettResult status = count > 1
                                   ? librettTransposeBatch(count, items, stream)
                                   : librettTranspose(items->problem, items->input, items->output,
                                                      items->alpha, items->beta, stream);
  PyEval_RestoreThread(thread);
  if (!exchange_device(&device))
    return false;
  return status == LIBRETT_SUCCESS || RETT_RAISE(exception_for(status), "%s", librettLastError());
}
