#include "tests/support/operands.h"

#include "tests/support/oracle.h"
#include "tests/support/suite.h"

#include <sanitizer/asan_interface.h>
#include <stdio.h>
#include <string.h>

enum { GUARD_BYTES = MEMORY_ALIGNMENT, MOST_SLOT_BYTES = 16 << 20, NAN_BYTE = 0xff };

static bool is_protected(memory_kind kind) {
  return kind == MEMORY_ENDS_AT_PROTECTED_PAGE || kind == MEMORY_STARTS_AT_PROTECTED_PAGE;
}

static void upload(memory_kind kind, void *to, const void *from, size_t bytes) {
  const char *error = memory_copy(kind, to, from, bytes);
  if (error)
    test_die("cannot fill a buffer: %s", error);
}

/* A side whose scalar is zero is filled with NaNs, which must not reach the result. */
static void fill(librettType type, const librettScalar *scalar, char *data, size_t bytes,
                 uint64_t seed) {
  if (type != LIBRETT_BYTES && scalar->real == 0 && scalar->imag == 0)
    memset(data, NAN_BYTE, bytes);
  else
    oracle_fill(type, data, bytes, seed);
}

static void place_input(test_operands *operands, const test_case *c, memory_kind kind,
                        const memory_block *values, int64_t origin) {
  const size_t offset = is_protected(kind) ? 0 : (size_t)c->in_offset;
  operands->input_block = memory_allocate(kind, offset + values->bytes);
  char *start = operands->input_block.data + offset;
  upload(kind, start, values->data, values->bytes);
  if (kind == MEMORY_HOST)
    ASAN_POISON_MEMORY_REGION(operands->input_block.data, offset);
  operands->input = start + origin;
}

static void place_outputs(test_operands *operands, const test_case *c, memory_kind kind, int slots,
                          oracle_span span) {
  operands->out_bytes = (size_t)span.bytes;
  if (is_protected(kind)) {
    operands->out_start = kind == MEMORY_ENDS_AT_PROTECTED_PAGE ? GUARD_BYTES : 0;
    operands->slot_bytes = operands->out_bytes + GUARD_BYTES;
    slots = 1;
  } else {
    operands->out_start = GUARD_BYTES + (size_t)c->out_offset;
    const size_t end = operands->out_start + operands->out_bytes;
    operands->slot_bytes = (end / MEMORY_ALIGNMENT + 1) * MEMORY_ALIGNMENT + GUARD_BYTES;
  }
  const int fitting = (int)(MOST_SLOT_BYTES / operands->slot_bytes);
  operands->slots = slots <= fitting ? slots : fitting + (fitting == 0);
  const size_t bytes = operands->slots * operands->slot_bytes;
  operands->output_block = memory_allocate(kind, bytes);
  operands->output = operands->output_block.data + operands->out_start + span.origin;
  if (kind >= MEMORY_DEVICE)
    operands->staging = memory_allocate(operands->slots > 1 ? MEMORY_PINNED : MEMORY_HOST, bytes);
}

test_operands operands_create(const test_case *c, memory_kind kind, int slots) {
  const librettProblem problem = case_problem(c);
  const oracle_layout layout = oracle_layout_of(&problem);
  const oracle_span in = oracle_span_of(&layout, layout.in);
  const oracle_span out = oracle_span_of(&layout, layout.out);
  const librettType type =
      oracle_is_plain(&problem, case_alpha(c), case_beta(c)) ? LIBRETT_BYTES : c->type;
  const librettScalar alpha = c->has_alpha ? c->alpha : (librettScalar){1, 0};
  const librettScalar beta = c->has_beta ? c->beta : (librettScalar){0, 0};
  const uint64_t seed = (uint64_t)(in.bytes * 257 + c->in_offset) << 32;

  test_operands operands = {0};
  memory_block values = memory_allocate(MEMORY_HOST, (size_t)in.bytes);
  fill(type, &alpha, values.data, values.bytes, seed);
  place_input(&operands, c, kind, &values, in.origin);
  place_outputs(&operands, c, kind, slots, out);

  operands.initial = memory_allocate(MEMORY_HOST, operands.slot_bytes);
  operands.expected = memory_allocate(MEMORY_HOST, operands.slot_bytes);
  oracle_fill(LIBRETT_BYTES, operands.initial.data, operands.slot_bytes, seed + 1);
  if (type != LIBRETT_BYTES)
    fill(type, &beta, operands.initial.data + operands.out_start, operands.out_bytes, seed + 2);
  memcpy(operands.expected.data, operands.initial.data, operands.slot_bytes);
  oracle_transpose(&problem, values.data + in.origin,
                   operands.expected.data + operands.out_start + out.origin, case_alpha(c),
                   case_beta(c));
  memory_free(&values);
  operands_reset(&operands);
  return operands;
}

void operands_free(test_operands *operands) {
  memory_free(&operands->input_block);
  memory_free(&operands->output_block);
  memory_free(&operands->staging);
  memory_free(&operands->initial);
  memory_free(&operands->expected);
}

/* Where the host reads and writes the slots. */
static char *slots_on_host(const test_operands *operands) {
  return operands->staging.data ? operands->staging.data : operands->output_block.data;
}

void operands_reset(test_operands *operands) {
  for (int slot = 0; slot < operands->slots; slot++)
    memcpy(slots_on_host(operands) + slot * operands->slot_bytes, operands->initial.data,
           operands->slot_bytes);
  if (operands->staging.data)
    upload(operands->output_block.kind, operands->output_block.data, operands->staging.data,
           operands->output_block.bytes);
}

static const char *describe_difference(const test_operands *operands, const char *found,
                                       const char *wanted) {
  size_t first = 0;
  size_t last = 0;
  size_t wrong = 0;
  size_t unwritten = 0;
  for (size_t at = 0; at < operands->slot_bytes; at++) {
    if (found[at] == wanted[at])
      continue;
    first = wrong++ ? first : at;
    last = at;
    unwritten += found[at] == operands->initial.data[at];
  }
  static _Thread_local char text[256];
  snprintf(text, sizeof text,
           "%zu wrong bytes (%zu still as before), from byte %td to %td of an output of %zu; the "
           "first is %02x, not %02x",
           wrong, unwritten, (ptrdiff_t)(first - operands->out_start),
           (ptrdiff_t)(last - operands->out_start), operands->out_bytes,
           (unsigned char)found[first], (unsigned char)wanted[first]);
  return text;
}

static const char *compare(test_operands *operands, const char *wanted, int slots, int *slot) {
  *slot = 0;
  if (operands->staging.data) {
    const char *error = memory_copy(operands->output_block.kind, operands->staging.data,
                                    operands->output_block.data, slots * operands->slot_bytes);
    if (error)
      return error;
  }
  for (; *slot < slots; ++*slot) {
    const char *found = slots_on_host(operands) + *slot * operands->slot_bytes;
    if (memcmp(found, wanted, operands->slot_bytes) != 0)
      return describe_difference(operands, found, wanted);
  }
  return NULL;
}

const char *operands_verify(test_operands *operands, int slots, int *wrong_slot) {
  int unused = 0;
  return compare(operands, operands->expected.data, slots, wrong_slot ? wrong_slot : &unused);
}

const char *operands_verify_untouched(test_operands *operands) {
  int unused = 0;
  return compare(operands, operands->initial.data, operands->slots, &unused);
}
