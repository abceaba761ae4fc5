/* A lock for short sections that are seldom contended. It costs one atomic operation where a mutex
 * costs two, which is a fifth of the time of planning a known shape. Zero is unlocked. */
#ifndef RETT_SRC_CORE_LOCK_H
#define RETT_SRC_CORE_LOCK_H

#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <unistd.h>

/* Keeps data that different threads write on different pairs of cache lines. */
#define RETT_APART _Alignas(128)

typedef struct {
  atomic_bool held;
} rett_lock;

/* Ends by sleeping, so that a holder of lower priority gets to run. */
__attribute__((cold)) static inline void rett_wait_for_lock(rett_lock *lock) {
  enum { SPINS = 1000, YIELDS = 100, SLEEP_MICROSECONDS = 50 };
  for (long tries = 0; atomic_load_explicit(&lock->held, memory_order_relaxed); tries++)
    if (tries > SPINS + YIELDS)
      usleep(SLEEP_MICROSECONDS);
    else if (tries > SPINS)
      sched_yield();
}

static inline void rett_take_lock(rett_lock *lock) {
  while (atomic_exchange_explicit(&lock->held, true, memory_order_acquire))
    rett_wait_for_lock(lock);
}

static inline void rett_drop_lock(rett_lock *lock) {
  atomic_store_explicit(&lock->held, false, memory_order_release);
}

#endif
