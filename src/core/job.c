#include "src/core/job.h"

#include "src/core/error.h"

#include <inttypes.h>

/* From this size on, a transpose is long enough to hide the check of a buffer's far end. */
enum { BOTH_ENDS_BYTES = 8 << 20 };

static librettResult read_scalar(const char *name, const librettScalar *given, double usual,
                                 int type, double value[2]) {
  value[0] = given ? given->real : usual;
  value[1] = given ? given->imag : 0;
  if (type == RETT_BYTES && (value[0] != usual || value[1] != 0))
    return RETT_REFUSE("%s is (%g, %g), but the problem's type is LIBRETT_BYTES; name the type of "
                       "the numbers to scale or accumulate",
                       name, value[0], value[1]);
  if (type < RETT_COMPLEX64 && value[1] != 0)
    return RETT_REFUSE("%s has the imaginary part %g, but %s is real", name, value[1],
                       rett_type_name(type));
  return LIBRETT_SUCCESS;
}

/* Arithmetic that changes nothing is dropped, which keeps such a run bit-exact. */
static librettResult read_scaling(rett_numbers numbers, const librettOperands *given,
                                  rett_scaling *scaling) {
  *scaling = (rett_scaling){0};
  if (!given->alpha && !given->beta && !numbers.conjugate)
    return LIBRETT_SUCCESS;
  rett_scaling read = {.type = numbers.type, .conjugate = numbers.conjugate};
  RETT_TRY(read_scalar("alpha", given->alpha, 1, numbers.type, read.alpha));
  RETT_TRY(read_scalar("beta", given->beta, 0, numbers.type, read.beta));
  read.accumulate = read.beta[0] != 0 || read.beta[1] != 0;
  if (read.accumulate || read.conjugate || read.alpha[0] != 1 || read.alpha[1] != 0)
    *scaling = read;
  return LIBRETT_SUCCESS;
}

static librettResult check_alignment(const char *role, const void *pointer, int type) {
  const int needed = rett_type_alignment(type);
  if ((uintptr_t)pointer % (uintptr_t)needed != 0)
    return RETT_REFUSE("the %s pointer %p is misaligned: arithmetic on %s needs %d-byte alignment",
                       role, pointer, rett_type_name(type), needed);
  return LIBRETT_SUCCESS;
}

static uint8_t alignment_of(const void *pointer, uintptr_t most) {
  const uintptr_t bits = (uintptr_t)pointer | most;
  return (uint8_t)(bits & -bits);
}

/* Through integers, because the pointer has not been checked yet and may be anything. */
static char *moved(const void *pointer, int64_t bytes) {
  return (char *)((uintptr_t)pointer + (uintptr_t)bytes);
}

librettResult rett_read_operands(const rett_handle *handle, const librettOperands *given,
                                 rett_operands *operands, rett_usage *usage) {
  RETT_TRY(read_scaling(handle->numbers, given, &operands->scaling));
  const int type = operands->scaling.type;
  if (type != RETT_BYTES && !rett_record_is_empty(handle->record)) {
    RETT_TRY(check_alignment("input", given->input, type));
    RETT_TRY(check_alignment("output", given->output, type));
  }
  operands->in = moved(given->input, handle->record->key.offsets.in);
  operands->out = moved(given->output, handle->record->key.offsets.out);
  *usage = (rett_usage){.in_alignment = alignment_of(operands->in, RETT_IN_ALIGNMENT),
                        .out_alignment = alignment_of(operands->out, RETT_OUT_ALIGNMENT),
                        .type = (uint8_t)type,
                        .accumulate = operands->scaling.accumulate};
  return LIBRETT_SUCCESS;
}

typedef struct {
  const char *role;
  const void *given;
  const char *first, *last;
} buffer;

static uintptr_t last_offset(const buffer *side) {
  return (uintptr_t)side->last - (uintptr_t)side->first;
}

static librettResult check_addresses(const buffer *side) {
  if (!side->given)
    return RETT_REFUSE("the %s pointer is NULL", side->role);
  if ((uintptr_t)side->first > (uintptr_t)side->last)
    return RETT_REFUSE("the %s at %p spans %" PRIuPTR " bytes and leaves the address space",
                       side->role, side->given, last_offset(side) + 1);
  return LIBRETT_SUCCESS;
}

static librettResult check_apart(const rett_shape *shape, const rett_operands *operands,
                                 const buffer *in, const buffer *out) {
  if ((uintptr_t)in->last < (uintptr_t)out->first || (uintptr_t)out->last < (uintptr_t)in->first)
    return LIBRETT_SUCCESS;
  const rett_overlap overlap =
      rett_output_overlaps_input(shape, (uintptr_t)operands->in, (uintptr_t)operands->out);
  if (overlap == RETT_OVERLAPPING)
    return RETT_REFUSE("the output at %p overlaps the input at %p; a transpose cannot run in place",
                       out->given, in->given);
  if (overlap == RETT_UNDECIDED)
    return RETT_REFUSE("the output at %p and the input at %p interleave too intricately to prove "
                       "that they do not overlap",
                       out->given, in->given);
  return LIBRETT_SUCCESS;
}

static librettResult check_byte(const rett_device *device, const rett_call *call, const char *byte,
                                const char *role) {
  const uintptr_t granule = (uintptr_t)byte | (RETT_GRANULE_BYTES - 1);
  uintptr_t *known =
      call->granules ? &call->granules[rett_mix(0, granule) % RETT_KNOWN_GRANULES] : NULL;
  if (known && *known == granule)
    return LIBRETT_SUCCESS;
  bool whole_granule = false;
  RETT_TRY(device->backend->check_pointer(device, byte, role, call->stream, &whole_granule));
  if (known && whole_granule)
    *known = granule;
  return LIBRETT_SUCCESS;
}

static librettResult check_reach(const rett_device *device, const rett_call *call,
                                 const buffer *side, const char *end_role) {
  RETT_TRY(check_byte(device, call, side->first, side->role));
  if (last_offset(side) >= BOTH_ENDS_BYTES - 1)
    return check_byte(device, call, side->last, end_role);
  return LIBRETT_SUCCESS;
}

librettResult rett_check_operands(const rett_handle *handle, const librettOperands *given,
                                  const rett_call *call, rett_operands *operands,
                                  rett_usage *usage) {
  const rett_record *record = handle->record;
  RETT_TRY(rett_read_operands(handle, given, operands, usage));
  if (rett_record_is_empty(record))
    return LIBRETT_SUCCESS;
  const buffer in = {"input", given->input, moved(operands->in, record->in.first),
                     moved(operands->in, record->in.last)};
  const buffer out = {"output", given->output, operands->out,
                      moved(operands->out, record->out.last)};
  RETT_TRY(check_addresses(&in));
  RETT_TRY(check_addresses(&out));
  RETT_TRY(check_apart(&record->key.shape, operands, &in, &out));
  if (!rett_record_backend(record)->check_pointer)
    return LIBRETT_SUCCESS;
  RETT_TRY(check_reach(record->key.device, call, &in, "end of the input"));
  return check_reach(record->key.device, call, &out, "end of the output");
}

librettResult rett_make_job(const rett_handle *handle, const librettOperands *given,
                            const rett_call *call, rett_job *job) {
  rett_usage usage;
  job->plan = NULL;
  RETT_TRY(rett_check_operands(handle, given, call, &job->operands, &usage));
  if (rett_record_is_empty(handle->record))
    return LIBRETT_SUCCESS;
  usage.batched = call->batched;
  const rett_plan *plan = NULL;
  RETT_TRY(rett_record_plan(handle->record, usage, &plan));
  job->plan = plan->bytes;
  return LIBRETT_SUCCESS;
}
