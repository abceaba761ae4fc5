/* What only a real GPU can show: streams, graphs and the state of its context. */
#ifndef RETT_TESTS_DEVICE_H
#define RETT_TESTS_DEVICE_H

#include "src/rett_gpu_runtime.h"
#include "tests/support/operands.h"
#include "tests/support/suite.h"

/* A dense case for the GPU, and its classic plan. */
test_case sample_case(void);
librettHandle plan_sample(gpuStream_t stream);

/* Plans, executes and destroys the sample, and checks the result. */
void assert_sample_works(void);

void add_graph_tests(Suite *suite);
void add_stream_tests(Suite *suite);
void add_context_tests(Suite *suite);

/* In trap.cu: launches a kernel that faults. */
void launch_trap(void);

#endif
