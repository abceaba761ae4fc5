/* Compiles every kernel for one instruction set. The including file sets VECTOR_BYTES, and names
 * the table KERNEL_SET. */
#include "kernels/host/gather.h"
#include "kernels/host/rows.h"
#include "kernels/host/scale_direct.h"
#include "kernels/host/shuffle.h"
#include "kernels/host/stream.h"
#include "kernels/host/transpose.h"
#include "kernels/host/two_pass.h"

#if VECTOR_BYTES > 16
#include "kernels/host/strip.h"
#endif

const rett_kernels KERNEL_SET = {
    .move = {[RETT_GATHER] = move_gather,
             [RETT_SHUFFLE] = move_shuffle,
             [RETT_WIDE_LOAD] = move_wide_load,
             [RETT_WIDE_STORE] = move_wide_store,
             [RETT_SQUARE] = move_square,
             [RETT_TWO_PASS] = move_two_pass,
             [RETT_HALF_LANE] = move_half_lane},
    .move_and_scale = {[RETT_GATHER] = scale_elements, [RETT_SQUARE] = scale_squares},
    .scale = scale_rows,
    .store = store_rows,
    .stream = stream_rows,
#if VECTOR_BYTES > 16
    .band = {[RETT_GATHER] = band_gather,
             [RETT_WIDE_STORE] = band_wide_store,
             [RETT_SQUARE] = band_square,
             [RETT_TWO_PASS] = band_two_pass},
    .scale_band = band_scale,
#endif
    .drain = drain_scraps,
    .scale_buffer = scale_buffer};
