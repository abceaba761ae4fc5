/* Plan, execute and destroy from 16 threads, each on its own stream, over more shapes than the
 * cache holds, with every result checked. */
#ifndef RETT_TESTS_ROBUSTNESS_SOAK_H
#define RETT_TESTS_ROBUSTNESS_SOAK_H

#include "tests/support/memory.h"

/* Asserts that the library's heap is as large after all rounds as after a fifth of them, and
 * returns by how much the process, and `device_bytes` if it is not NULL, grew in between. */
typedef struct {
  int64_t process_bytes, device_bytes;
} soak_growth;

soak_growth soak(memory_kind kind, int64_t rounds, int64_t (*device_bytes)(void));

/* The most memory that the process has had resident. */
int64_t peak_process_bytes(void);

/* Covers the allocator's slack, and is under 10 bytes for each of 800,000 rounds. */
enum { SOAK_SLACK_BYTES = 7 << 20 };

#endif
