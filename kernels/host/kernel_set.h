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
                                          [RETT_WIDE_STORE] = move_wide_store,
                                          [RETT_SQUARE] = move_square,
                                          [RETT_HALF_LANE] = move_half_lane},
                                 .scale = scale_rows,
                                 .store = store_rows,
                                 .stream = stream_rows,
                                 .drain = drain_rows,
                                 .scale_buffer = scale_buffer};
