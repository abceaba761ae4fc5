/* librett: tensor transposes on GPUs and CPUs.
 *
 *   output = alpha * op(permute(input)) + beta * output
 *
 * Every call is thread-safe. None prints, exits or aborts: a call that fails returns a status,
 * leaves the output untouched and explains itself through librettLastError. */
#ifndef LIBRETT_LIBRETT_H
#define LIBRETT_LIBRETT_H

#include <stddef.h>
#include <stdint.h>

#if defined(LIBRETT_USES_CUDA)
#include <cuda_runtime.h>
typedef cudaStream_t librett_gpuStream_t;
#elif defined(LIBRETT_USES_HIP)
#ifdef __cplusplus
#include <hip/hip_runtime.h>
#else
#include <hip/hip_runtime_api.h>
#endif
typedef hipStream_t librett_gpuStream_t;
#else
typedef void *librett_gpuStream_t;
#endif

#define LIBRETT_VERSION "0.1.0"
#define LIBRETT_MAX_RANK 64
#define LIBRETT_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

/* Names a plan. Zero is never a live handle. */
typedef unsigned int librettHandle;

typedef enum librettResult_t {
  LIBRETT_SUCCESS = 0,
  LIBRETT_INVALID_PLAN = 1,      /* not a live handle */
  LIBRETT_INVALID_PARAMETER = 2, /* a bad argument */
  LIBRETT_INVALID_DEVICE = 3,    /* no GPU, the wrong one, or one that the build has no code for */
  LIBRETT_INTERNAL_ERROR = 4,    /* the GPU runtime failed, or its context was already broken */
  LIBRETT_UNDEFINED_ERROR = 5,   /* never returned; part of LibreTT's API */
  LIBRETT_OUT_OF_MEMORY = 6,
  LIBRETT_FILE_ERROR = 7 /* a tuning file cannot be read, written or understood */
} librettResult;

/* Why the calling thread's latest failed call failed. Never NULL; valid until its next failure. */
LIBRETT_API const char *librettLastError(void);

/* ---- Describing a transpose ---- */

typedef enum librettBackend_t {
  LIBRETT_BACKEND_DEFAULT = 0, /* the GPU if the library was built for one, otherwise the host */
  LIBRETT_BACKEND_HOST = 1,
  LIBRETT_BACKEND_GPU = 2
} librettBackend;

typedef enum librettOrder_t {
  LIBRETT_COLUMN_MAJOR = 0, /* axis 0 is the fastest, as in Fortran and the classic calls */
  LIBRETT_ROW_MAJOR = 1     /* the last axis is the fastest, as in C and NumPy */
} librettOrder;

typedef enum librettType_t {
  LIBRETT_BYTES = 0, /* opaque elements of elementSize bytes: moved exactly, never scaled */
  LIBRETT_FLOAT16 = 1,
  LIBRETT_BFLOAT16 = 2,
  LIBRETT_FLOAT32 = 3,
  LIBRETT_FLOAT64 = 4,
  LIBRETT_COMPLEX64 = 5, /* two floats */
  LIBRETT_COMPLEX128 = 6 /* two doubles */
} librettType;

/* Zero the struct, then set what differs from the defaults. Its arrays have `rank` entries and are
 * read only during the call. Strides count elements and may be negative; the pointers passed later
 * address the element whose indices are all zero. */
typedef struct librettProblem_t {
  int rank;
  const int64_t *extents;       /* of the input */
  const int *permutation;       /* output axis i is input axis permutation[i]; NULL: identity */
  librettType type;             /* needed only to scale, accumulate or conjugate */
  size_t elementSize;           /* in bytes; 0: the size of `type` */
  librettOrder order;           /* the layout of a side that has no strides */
  const int64_t *inputStrides;  /* by input axis; NULL: dense */
  const int64_t *outputStrides; /* by output axis; NULL: dense */
  int conjugate;                /* nonzero: op conjugates; no effect on real types */
  librettBackend backend;
  uint64_t reserved[4]; /* must be zero; later fields take this room */
} librettProblem;

/* alpha or beta. `imag` must be zero for a real type. */
typedef struct librettScalar_t {
  double real, imag;
} librettScalar;

/* ---- Running it ----
 * alpha defaults to 1 and beta to 0. With beta = 0 the output is never read; with alpha = 0 the
 * input's values do not matter. GPU work is asynchronous on `stream` and can be captured in a
 * graph. Host work ignores `stream` and is complete on return. */

/* Plans for the host or the current GPU. On failure *plan is set to a value that is never live. */
LIBRETT_API librettResult librettCreate(librettHandle *plan, const librettProblem *problem);

LIBRETT_API librettResult librettRun(librettHandle plan, const void *input, void *output,
                                     const librettScalar *alpha, const librettScalar *beta,
                                     librett_gpuStream_t stream);

/* Never waits, and never harms work that is queued, running or captured. */
LIBRETT_API librettResult librettDestroy(librettHandle plan);

/* Create, run and destroy in one call, on the stream's device. */
LIBRETT_API librettResult librettTranspose(const librettProblem *problem, const void *input,
                                           void *output, const librettScalar *alpha,
                                           const librettScalar *beta, librett_gpuStream_t stream);

typedef struct librettBatchItem_t {
  const librettProblem *problem;
  const void *input;
  void *output;
  const librettScalar *alpha, *beta;
} librettBatchItem;

/* Runs many transposes on one backend, many to a launch and in no fixed order, so no item may write
 * what another reads or writes. If one item is invalid, none runs. The items and their problems may
 * be freed on return. */
LIBRETT_API librettResult librettTransposeBatch(size_t count, const librettBatchItem *items,
                                                librett_gpuStream_t stream);

/* Writes one line about the plan into `text`, cut to fit `capacity` bytes with its terminator. */
LIBRETT_API librettResult librettDescribe(librettHandle plan, char *text, size_t capacity);

/* ---- Tuning ---- */

/* Times the best few candidates as plain transposes and remembers the winner for every plan of this
 * problem. Waits for the stream and overwrites the output. Refused during graph capture. */
LIBRETT_API librettResult librettMeasure(librettHandle plan, const void *input, void *output,
                                         librett_gpuStream_t stream);

/* Save and load the winners. The file is replaced atomically. */
LIBRETT_API librettResult librettSaveTuning(const char *path);
LIBRETT_API librettResult librettLoadTuning(const char *path);

/* ---- LibreTT's calls ----
 * Dense column-major tensors on the default backend; librettDestroy is above. */

/* Both optional. Finalize frees cached plans; live handles and later calls keep working. */
LIBRETT_API void librettInitialize(void);
LIBRETT_API void librettFinalize(void);

LIBRETT_API librettResult librettPlan(librettHandle *plan, int rank, const int *extents,
                                      const int *permutation, size_t elementSize,
                                      librett_gpuStream_t stream);

/* librettPlan, then librettMeasure; a winner that is already known is run once instead. */
LIBRETT_API librettResult librettPlanMeasure(librettHandle *plan, int rank, const int *extents,
                                             const int *permutation, size_t elementSize,
                                             librett_gpuStream_t stream, const void *input,
                                             void *output);

/* librettRun with the default scalars, on the stream that the plan was made with. */
LIBRETT_API librettResult librettExecute(librettHandle plan, const void *input, void *output);

#ifdef __cplusplus
}
#endif

#endif
