/* The buffers of a case, filled and guarded, with the oracle's answer beside them. */
#ifndef RETT_TESTS_SUPPORT_OPERANDS_H
#define RETT_TESTS_SUPPORT_OPERANDS_H

#include "tests/support/case.h"
#include "tests/support/memory.h"

/* The input ends where its block does, and what comes before it is poisoned or never written, so a
 * sanitizer sees any stray read. An output lies in a slot, between guard bands. */
typedef struct {
  const char *input; /* the pointers to pass */
  char *output;      /* in the first slot */
  int slots;         /* outputs that are alike, down to their alignment */
  size_t slot_bytes;
  size_t out_start, out_bytes; /* of the output's span within a slot */
  memory_block input_block, output_block, staging;
  memory_block initial, expected; /* one slot, before and after */
} test_operands;

/* Makes up to `slots` outputs: fewer if they are large. Against a protected page there is one, and
 * the case's offsets do not apply. */
test_operands operands_create(const test_case *c, memory_kind kind, int slots);
void operands_free(test_operands *operands);

/* Puts back what the outputs held at first. */
void operands_reset(test_operands *operands);

/* Waits for memory_stream(), and compares the first `slots` outputs and their guard bands with the
 * oracle. Returns NULL, or says what is wrong in text that lasts until the thread's next call, and
 * sets *wrong_slot if that is not NULL. */
const char *operands_verify(test_operands *operands, int slots, int *wrong_slot);

/* The same, for an output that must still be as it was at first. */
const char *operands_verify_untouched(test_operands *operands);

#define assert_transposed(c, operands)                                                             \
  do {                                                                                             \
    const char *asserted_fault = operands_verify(operands, (operands)->slots, NULL);               \
    ck_assert_msg(!asserted_fault, "%s: %s", case_text(c), asserted_fault);                        \
  } while (0)

#define assert_untouched(operands) ck_assert_pstr_eq(operands_verify_untouched(operands), NULL)

#endif
