/* Plan, execute and destroy from 16 threads, each on its own stream, over more shapes than the
 * cache holds, with every result checked. */
#ifndef RETT_TESTS_ROBUSTNESS_SOAK_H
#define RETT_TESTS_ROBUSTNESS_SOAK_H

#include "tests/support/memory.h"

/* Asserts that the cache stays within its capacity, and that the process holds as much after all
 * rounds as after a fifth of them. So does the device, unless `device_bytes` is NULL. */
void soak(memory_kind kind, int64_t rounds, int64_t (*device_bytes)(void));

/* The most memory that the process has had resident. */
int64_t peak_process_bytes(void);

#endif
