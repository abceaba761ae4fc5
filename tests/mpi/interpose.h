/* Stands between the library and MPI, through MPI's profiling interface. */
#ifndef RETT_TESTS_MPI_INTERPOSE_H
#define RETT_TESTS_MPI_INTERPOSE_H

#include <stdbool.h>
#include <stdint.h>

/* The bytes of one direction's messages, in all and within a range of addresses. */
typedef struct {
  const char *first, *end;
  int64_t bytes, bytes_in_range;
} message_watch;

typedef struct {
  int node_size;    /* nonzero: so many processes in a row pass for one node */
  bool fails_sends; /* MPI_Isend returns an error */
  /* Makes any MPI take device pointers, by copying through host memory. */
  bool takes_device_pointers;
  int64_t device_bytes; /* sent or received through device pointers */
  message_watch sent, received;
} interposer;

extern interposer interposed;

void reset_interposer(void);

#endif
