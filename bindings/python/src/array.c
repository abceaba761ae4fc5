#include "bindings/python/src/array.h"

#include <dlpack/dlpack.h>

static bool check_rank(int rank) {
  return rank <= LIBRETT_MAX_RANK ||
         RETT_RAISE(PyExc_ValueError, "the array has %d dimensions; the limit is %d", rank,
                    LIBRETT_MAX_RANK);
}

/* No format is asked for, because NumPy has none for dates or for other packages' dtypes. */
static bool read_buffer(PyObject *object, rett_array *array) {
  Py_buffer buffer;
  if (PyObject_GetBuffer(object, &buffer, PyBUF_STRIDES) < 0)
    return false;
  const bool fits = check_rank(buffer.ndim);
  rett_view *view = &array->view;
  view->data = buffer.buf;
  view->element_bytes = buffer.itemsize;
  view->rank = buffer.ndim;
  for (int axis = 0; fits && axis < buffer.ndim; axis++) {
    view->extents[axis] = buffer.shape[axis];
    view->strides[axis] = buffer.strides[axis];
  }
  array->device = RETT_ON_HOST;
  array->read_only = buffer.readonly != 0;
  PyBuffer_Release(&buffer);
  return fits;
}

static bool read_device(DLDevice device, int *number) {
#ifdef __HIP_PLATFORM_AMD__
  const bool on_gpu = device.device_type == kDLROCM;
#else
  const bool on_gpu = device.device_type == kDLCUDA || device.device_type == kDLCUDAManaged;
#endif
  *number = on_gpu ? device.device_id : RETT_ON_HOST;
  return on_gpu || device.device_type == kDLCPU ||
         RETT_RAISE(PyExc_RuntimeError,
                    "this build of librett has no backend for the array's device (DLPack type %d)",
                    (int)device.device_type);
}

static bool read_tensor(const DLTensor *tensor, rett_array *array) {
  if (!check_rank(tensor->ndim) || !read_device(tensor->device, &array->device))
    return false;
  const int bits = tensor->dtype.bits * tensor->dtype.lanes;
  if (bits % 8 != 0)
    return RETT_RAISE(PyExc_TypeError, "elements of %d bits are not whole bytes", bits);
  rett_view *view = &array->view;
  view->data = (char *)((uintptr_t)tensor->data + tensor->byte_offset);
  view->element_bytes = bits / 8;
  view->rank = tensor->ndim;
  uint64_t dense = 1;
  for (int axis = view->rank - 1; axis >= 0; axis--) {
    /* Unsigned, as an unused stride may be anything and CuPy wraps negative ones around. */
    const uint64_t stride = tensor->strides ? (uint64_t)tensor->strides[axis] : dense;
    view->extents[axis] = tensor->shape[axis];
    view->strides[axis] = (int64_t)(stride * (uint64_t)view->element_bytes);
    dense *= (uint64_t)tensor->shape[axis];
  }
  array->read_only = false;
  return true;
}

static bool read_through_exchange_api(PyObject *object, PyObject *capsule, rett_array *array) {
  const DLPackExchangeAPI *api = PyCapsule_GetPointer(capsule, "dlpack_exchange_api");
  if (!api)
    return false;
  if (api->header.version.major != DLPACK_MAJOR_VERSION || !api->dltensor_from_py_object_no_sync)
    return RETT_RAISE(PyExc_RuntimeError, "cannot use the framework's DLPack %u.%u exchange API",
                      api->header.version.major, api->header.version.minor);
  DLTensor tensor;
  return api->dltensor_from_py_object_no_sync(object, &tensor) == 0 && read_tensor(&tensor, array);
}

static bool read_through_capsule(PyObject *object, PyObject *export, rett_array *array) {
  PyObject *capsule = PyObject_CallFunctionObjArgs(export, object, NULL);
  if (!capsule)
    return false;
  const DLManagedTensor *managed = PyCapsule_GetPointer(capsule, "dltensor");
  const bool done = managed && read_tensor(&managed->dl_tensor, array);
  Py_DECREF(capsule);
  return done;
}

bool rett_read_array(PyObject *object, PyObject *reader, rett_array *array) {
  if (reader == Py_None)
    return read_buffer(object, array);
  if (PyCapsule_CheckExact(reader))
    return read_through_exchange_api(object, reader, array);
  return read_through_capsule(object, reader, array);
}
