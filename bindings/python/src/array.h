/* Finds the memory of a Python array. */
#ifndef RETT_PYTHON_ARRAY_H
#define RETT_PYTHON_ARRAY_H

#include <Python.h>

#include "bindings/views.h"

/* Every function of the module that returns a bool has raised when it returns false. */
#define RETT_RAISE(...) (PyErr_Format(__VA_ARGS__), false)

enum { RETT_ON_HOST = -1 };

typedef struct {
  rett_view view;
  int device; /* a GPU's number, or RETT_ON_HOST */
  bool read_only;
} rett_array;

/* `reader` is None for the buffer protocol, the capsule of a DLPack exchange API, or a function
 * that exports a DLPack capsule. The memory is valid while `object` lives and is not resized. */
bool rett_read_array(PyObject *object, PyObject *reader, rett_array *array);

#endif
