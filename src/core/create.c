/* Planning on the backend that a problem names. The classic calls need nothing from this object. */
#include "src/core/choose_backend.h"
#include "src/core/error.h"
#include "src/core/plan.h"

librettResult rett_choose_backend(librettBackend wanted, const rett_backend **backend) {
  switch (wanted) {
  case LIBRETT_BACKEND_DEFAULT:
    *backend = rett_default_backend();
    return LIBRETT_SUCCESS;
  case LIBRETT_BACKEND_HOST:
    *backend = &rett_host_backend;
    return LIBRETT_SUCCESS;
  case LIBRETT_BACKEND_GPU:
    *backend = rett_gpu_backend();
    if (!*backend)
      return RETT_FAIL(LIBRETT_INVALID_DEVICE, "this build of librett has no GPU backend; "
                                               "configure with ENABLE_CUDA=ON or ENABLE_HIP=ON");
    return LIBRETT_SUCCESS;
  }
  return RETT_REFUSE("backend is %d, which is not a librettBackend", (int)wanted);
}

librettResult rett_backend_of(const librettProblem *problem, const rett_backend **backend) {
  if (!problem)
    return RETT_REFUSE("the problem is NULL");
  return rett_choose_backend(problem->backend, backend);
}

librettResult librettCreate(librettHandle *plan, const librettProblem *problem) {
  const rett_backend *backend = NULL;
  RETT_TRY(rett_clear_plan(plan));
  RETT_TRY(rett_backend_of(problem, &backend));
  return rett_create(plan, problem, backend, NULL);
}
