/* A GPU backend that plans for a described device and runs the real kernels on host memory, thread
 * by thread, so that sanitizers see every address that they compute. */
#ifndef RETT_TESTS_EMULATOR_EMULATOR_H
#define RETT_TESTS_EMULATOR_EMULATOR_H

#include "src/core/backend.h"

/* For rett_replace_gpu_backend. NULL if no device has that name. The backend plans for the device
 * that was named last. */
const rett_backend *rett_emulated_backend(const char *described_name);

#endif
