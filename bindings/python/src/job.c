#include "bindings/python/src/job.h"

/* What an item points to. */
typedef struct {
  librettProblem problem;
  librettScalar alpha, beta;
  int64_t numbers[];
} item_storage;

PyObject *rett_device_name(int device) {
  return PyUnicode_FromFormat(device == RETT_ON_HOST ? "the host" : "GPU %d", device);
}

static bool read_listed_axes(PyObject *axes, int rank, int *permutation) {
  if (PyTuple_Size(axes) != rank)
    return RETT_RAISE(PyExc_ValueError, "axes %R do not match an array of %d dimensions", axes,
                      rank);
  uint64_t seen = 0;
  for (int i = 0; i < rank; i++) {
    PyObject *given = PyTuple_GetItem(axes, i);
    const Py_ssize_t value = PyNumber_AsSsize_t(given, NULL);
    if (value == -1 && PyErr_Occurred())
      return false;
    if (value < -rank || value >= rank)
      return RETT_RAISE(PyExc_ValueError, "axis %S is out of bounds for an array of %d dimensions",
                        given, rank);
    const int axis = (int)(value < 0 ? value + rank : value);
    if (seen >> axis & 1)
      return RETT_RAISE(PyExc_ValueError, "axes %R repeat axis %d", axes, axis);
    seen |= UINT64_C(1) << axis;
    permutation[i] = axis;
  }
  return true;
}

static bool read_axes(PyObject *axes, int rank, int *permutation) {
  if (axes == Py_None) {
    for (int i = 0; i < rank; i++)
      permutation[i] = rank - 1 - i;
    return true;
  }
  if (!PySequence_Check(axes))
    return RETT_RAISE(PyExc_TypeError, "axes must be a sequence of integers or None, not %R", axes);
  PyObject *listed = PySequence_Tuple(axes);
  const bool done = listed && read_listed_axes(listed, rank, permutation);
  Py_XDECREF(listed);
  return done;
}

/* A NULL permutation is the identity. */
static PyObject *shape_of(const rett_view *view, const int *permutation) {
  PyObject *shape = PyTuple_New(view->rank);
  for (int i = 0; shape && i < view->rank; i++) {
    PyObject *extent = PyLong_FromLongLong(view->extents[permutation ? permutation[i] : i]);
    if (!extent || PyTuple_SetItem(shape, i, extent) < 0)
      Py_CLEAR(shape);
  }
  return shape;
}

static PyObject *allocate(const rett_framework *framework, PyObject *a, const rett_view *in,
                          const int *permutation) {
  PyObject *shape = shape_of(in, permutation);
  PyObject *out = shape ? PyObject_CallFunctionObjArgs(framework->allocate, a, shape, NULL) : NULL;
  Py_XDECREF(shape);
  return out;
}

/* Takes over both references. */
static bool refuse_output(const char *format, PyObject *found, PyObject *wanted) {
  if (found && wanted)
    PyErr_Format(PyExc_ValueError, format, found, wanted);
  Py_XDECREF(found);
  Py_XDECREF(wanted);
  return false;
}

static bool check_output(const rett_array *in, const rett_array *out, const int *permutation) {
  if (out->read_only)
    return RETT_RAISE(PyExc_ValueError, "out is read-only");
  if (out->device != in->device)
    return refuse_output("out is on %S, but the array is on %S", rett_device_name(out->device),
                         rett_device_name(in->device));
  bool matches = out->view.rank == in->view.rank;
  for (int i = 0; matches && i < in->view.rank; i++)
    matches = out->view.extents[i] == in->view.extents[permutation[i]];
  if (!matches)
    return refuse_output("out has shape %R, but the result has shape %R",
                         shape_of(&out->view, NULL), shape_of(&in->view, permutation));
  return out->view.element_bytes == in->view.element_bytes ||
         RETT_RAISE(PyExc_TypeError, "the elements of out and of the array differ in size");
}

static bool read_scaling(PyObject *scaling, item_storage *storage, librettBatchItem *item) {
  int type = LIBRETT_BYTES;
  PyObject *alpha = NULL;
  PyObject *beta = NULL;
  if (!PyArg_ParseTuple(scaling, "iO!O!p", &type, &PyComplex_Type, &alpha, &PyComplex_Type, &beta,
                        &storage->problem.conjugate))
    return false;
  storage->problem.type = (librettType)type;
  storage->alpha = (librettScalar){PyComplex_RealAsDouble(alpha), PyComplex_ImagAsDouble(alpha)};
  storage->beta = (librettScalar){PyComplex_RealAsDouble(beta), PyComplex_ImagAsDouble(beta)};
  item->alpha = &storage->alpha;
  item->beta = &storage->beta;
  return true;
}

static bool fill_item(const rett_array *in, const rett_array *out, const int *permutation,
                      PyObject *scaling, librettBatchItem *item) {
  item_storage *storage =
      PyMem_Malloc(sizeof *storage + RETT_PROBLEM_NUMBERS(in->view.rank) * sizeof(int64_t));
  if (!storage)
    return PyErr_NoMemory() != NULL;
  storage->problem = (librettProblem){.order = LIBRETT_ROW_MAJOR,
                                      .backend = in->device == RETT_ON_HOST ? LIBRETT_BACKEND_HOST
                                                                            : LIBRETT_BACKEND_GPU};
  item->problem = &storage->problem;
  item->input = in->view.data;
  item->output = out->view.data;
  if (scaling != Py_None && !read_scaling(scaling, storage, item))
    return false;
  return rett_problem_of_views(&in->view, &out->view, permutation, storage->numbers,
                               &storage->problem) ||
         RETT_RAISE(PyExc_ValueError,
                    "arithmetic needs strides that are multiples of the itemsize");
}

PyObject *rett_read_job(PyObject *job, const rett_framework *framework, librettBatchItem *item,
                        int *device) {
  PyObject *a = NULL;
  PyObject *axes = NULL;
  PyObject *given_out = NULL;
  PyObject *scaling = NULL;
  rett_array in;
  rett_array out;
  int permutation[LIBRETT_MAX_RANK];
  *item = (librettBatchItem){0};
  if (!PyArg_UnpackTuple(job, "job", 4, 4, &a, &axes, &given_out, &scaling) ||
      !rett_read_array(a, framework->reader, &in) || !read_axes(axes, in.view.rank, permutation))
    return NULL;
  *device = in.device;

  PyObject *result =
      given_out == Py_None ? allocate(framework, a, &in.view, permutation) : Py_NewRef(given_out);
  if (result &&
      !(rett_read_array(result, framework->reader, &out) && check_output(&in, &out, permutation) &&
        fill_item(&in, &out, permutation, scaling, item)))
    Py_CLEAR(result);
  return result;
}
