/* Turns one transpose's Python arguments into the library's. */
#ifndef RETT_PYTHON_JOB_H
#define RETT_PYTHON_JOB_H

#include "bindings/python/src/array.h"

/* See _core.pyi. */
typedef struct {
  PyObject *reader, *allocate, *current_stream;
} rett_framework;

/* Reads (a, axes, out, scaling), and allocates the output if there is none. Returns a new reference
 * to the output, or raises. Either way, item->problem is then for PyMem_Free. */
PyObject *rett_read_job(PyObject *job, const rett_framework *framework, librettBatchItem *item,
                        int *device);

/* "the host" or "GPU 0", as a new reference. */
PyObject *rett_device_name(int device);

#endif
