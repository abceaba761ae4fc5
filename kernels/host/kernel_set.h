/* Compiles every kernel for one instruction set. The including file sets VECTOR_BYTES, and names
 * the table KERNEL_SET. */
#include "kernels/host/gather.h"
#include "kernels/host/rows.h"
#include "kernels/host/scale.h"
#include "kernels/host/shuffle.h"
#include "kernels/host/transpose.h"

const rett_kernels KERNEL_SET = {.move = {[RETT_GATHER] = move_gather,
                                          [RETT_SHUFFLE] = move_shuffle,
                                          [RETT_WIDE_LOAD] = move_wide_load,
                                          [RETT_WIDE_STORE] = move_wide_store},
                                 .load = load_rows,
                                 .store = store_rows,
                                 .stream = stream_rows,
                                 .drain = drain_rows,
                                 .scale = scale_tile};
