/* librett._core. Its interface is in _core.pyi. */
#include "bindings/python/src/job.h"
#include "bindings/python/src/launch.h"

#include <omp.h>
#include <pthread.h>

/* Adds the item's number to the exception that is being raised. */
static void note_item(Py_ssize_t index) {
  PyObject *type = NULL;
  PyObject *value = NULL;
  PyObject *traceback = NULL;
  PyErr_Fetch(&type, &value, &traceback);
  PyErr_NormalizeException(&type, &value, &traceback);
  Py_XDECREF(PyObject_CallMethod(value, "add_note", "N",
                                 PyUnicode_FromFormat("in item %zd of the batch", index)));
  PyErr_Restore(type, value, traceback);
}

static bool refuse_devices(int first, int other) {
  PyObject *names = Py_BuildValue("NN", rett_device_name(first), rett_device_name(other));
  if (names)
    PyErr_Format(PyExc_ValueError, "a batch runs on one device, but has arrays on %S and on %S",
                 PyTuple_GetItem(names, 0), PyTuple_GetItem(names, 1));
  Py_XDECREF(names);
  return false;
}

static bool run_jobs(PyObject *jobs, const rett_framework *framework, librettBatchItem *items,
                     PyObject *results) {
  const Py_ssize_t count = PyList_Size(results);
  int first_device = RETT_ON_HOST;
  for (Py_ssize_t i = 0; i < count; i++) {
    int device = RETT_ON_HOST;
    PyObject *job = PyList_GetItem(jobs, i);
    PyObject *result = job ? rett_read_job(job, framework, &items[i], &device) : NULL;
    if (i == 0)
      first_device = device;
    if (!result || PyList_SetItem(results, i, result) < 0 ||
        (device != first_device && !refuse_devices(first_device, device))) {
      if (count > 1)
        note_item(i);
      return false;
    }
  }
  if (count > 1 && !rett_check_items_apart(items, (size_t)count))
    return false;
  return count == 0 || rett_launch(items, (size_t)count, first_device, framework->current_stream);
}

static PyObject *run(PyObject *module, PyObject *const *arguments, Py_ssize_t argument_count) {
  (void)module;
  if (argument_count != 4 || !PyList_Check(arguments[0]))
    return PyErr_Format(PyExc_TypeError, "run takes jobs, reader, allocate and current_stream");
  const rett_framework framework = {arguments[1], arguments[2], arguments[3]};
  const Py_ssize_t count = PyList_Size(arguments[0]);
  librettBatchItem *items = PyMem_Calloc((size_t)count, sizeof *items);
  if (!items)
    return PyErr_NoMemory();
  PyObject *results = PyList_New(count);
  if (results && !run_jobs(arguments[0], &framework, items, results))
    Py_CLEAR(results);
  for (Py_ssize_t i = 0; i < count; i++)
    PyMem_Free((void *)items[i].problem);
  PyMem_Free(items);
  return results;
}

static int add_constants(PyObject *module) {
#if defined(LIBRETT_USES_CUDA)
  const char *gpu_backend = "CUDA";
#elif defined(LIBRETT_USES_HIP)
  const char *gpu_backend = "HIP";
#else
  const char *gpu_backend = NULL;
#endif
  PyObject *constants =
      Py_BuildValue("{ss sz s{si si si si si si}}", "version", LIBRETT_VERSION, "gpu_backend",
                    gpu_backend, "number_types", "float16", LIBRETT_FLOAT16, "bfloat16",
                    LIBRETT_BFLOAT16, "float32", LIBRETT_FLOAT32, "float64", LIBRETT_FLOAT64,
                    "complex64", LIBRETT_COMPLEX64, "complex128", LIBRETT_COMPLEX128);
  const int status = constants ? PyDict_Update(PyModule_GetDict(module), constants) : -1;
  Py_XDECREF(constants);
  return status;
}

/* A forked child would wait forever for its parent's OpenMP threads. The next call starts more. */
static void dismiss_threads(void) {
  (void)omp_pause_resource_all(omp_pause_soft);
}

static PyMethodDef methods[] = {{"run", (PyCFunction)(void (*)(void))run, METH_FASTCALL, NULL},
                                {NULL, NULL, 0, NULL}};
static PyModuleDef_Slot slots[] = {{Py_mod_exec, (void *)add_constants}, {0, NULL}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "librett._core",
                                 .m_methods = methods, .m_slots = slots};

PyMODINIT_FUNC PyInit__core(void);
PyMODINIT_FUNC PyInit__core(void) {
  if (pthread_atfork(dismiss_threads, NULL, NULL) != 0)
    return PyErr_NoMemory();
  return PyModuleDef_Init(&definition);
}
