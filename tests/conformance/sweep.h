/* Fills and checks tensors too large to hold a second copy of, where they lie. Each input byte is a
 * hash of its address within the input, so the right output is known without reading the input. */
#ifndef RETT_TESTS_CONFORMANCE_SWEEP_H
#define RETT_TESTS_CONFORMANCE_SWEEP_H

#include "tests/support/oracle.h"

#ifdef __cplusplus
#define SWEEP_FUNCTION __device__ static inline
#else
#define SWEEP_FUNCTION static inline
#endif

typedef enum {
  SWEEP_FILL,  /* writes the input, walking it in the layout's order */
  SWEEP_CHECK, /* counts the wrong bytes of the output, and zeroes them all */
  SWEEP_STRAYS /* counts the output's bytes that are not zero */
} sweep_action;

typedef struct {
  sweep_action action;
  oracle_layout layout;
  char *in, *out;
} sweep;

/* Never zero. */
SWEEP_FUNCTION char sweep_byte(int64_t offset) {
  uint64_t bits = (uint64_t)offset * 0x9e3779b97f4a7c15U;
  bits = (bits ^ (bits >> 32)) * 0xbf58476d1ce4e5b9U;
  const uint8_t byte = (uint8_t)(bits >> 56);
  return (char)(byte ? byte : 1);
}

SWEEP_FUNCTION int64_t sweep_element(const sweep *s, int64_t in, int64_t out) {
  int64_t faults = 0;
  for (int64_t i = 0; i < s->layout.element_bytes; i++) {
    if (s->action == SWEEP_FILL) {
      s->in[in + i] = sweep_byte(in + i);
    } else if (s->action == SWEEP_CHECK) {
      faults += s->out[out + i] != sweep_byte(in + i);
      s->out[out + i] = 0;
    } else {
      faults += s->out[out + i] != 0;
    }
  }
  return faults;
}

/* Visits elements first, first + step, ... below `end`, and returns the faults. */
SWEEP_FUNCTION int64_t sweep_elements(const sweep *s, int64_t first, int64_t end, int64_t step) {
  const oracle_layout *layout = &s->layout;
  int64_t faults = 0;
  while (first < end) {
    int64_t in = 0;
    int64_t out = 0;
    int64_t rest = first;
    for (int i = 0; i < layout->rank; rest /= layout->extents[i++]) {
      in += rest % layout->extents[i] * layout->in[i];
      out += rest % layout->extents[i] * layout->out[i];
    }
    const int64_t row_end = first - first % layout->extents[0] + layout->extents[0];
    for (; first < end && first < row_end; first += step) {
      faults += sweep_element(s, in, out);
      in += step * layout->in[0];
      out += step * layout->out[0];
    }
  }
  return faults;
}

#ifdef __cplusplus
extern "C"
#endif
    /* Sweeps device memory on the stream, and adds the faults to a counter there. */
    void
    sweep_on_device(const sweep *s, unsigned long long *faults, librett_gpuStream_t stream);

#endif
