/* The 32-bit range is dealt to the lanes a block at a time, round and round. A block's live handles
 * are all in the table of the lane that owns it; when it is dealt again they move with it, and
 * their values are passed over.
 *
 * Many threads may run the plans that one has made. So that they do not queue at its lane, each
 * keeps copies of such handles, and destroying a handle that was copied revokes all copies. */
#include "src/core/handles.h"

#include "src/core/error.h"

static rett_lock dealing;                   /* taken before any lane's lock */
static uint16_t next_block = 0xA5C3;        /* far from what uninitialised memory tends to hold */
static _Atomic uint8_t owners[RETT_BLOCKS]; /* one more than the lane's number, or zero */

static struct { RETT_APART _Atomic uint64_t count; } revocations;

static rett_lane *owner_of(uint32_t block) {
  const int owner = atomic_load(&owners[block]);
  return owner ? &rett_lanes[owner - 1] : NULL;
}

static bool move_handles(rett_handle_table *from, rett_handle_table *to, librettHandle first) {
  size_t live = 0;
  for (uint32_t i = 0; from->count > 0 && i < RETT_BLOCK_VALUES; i++)
    live += rett_table_find(from, first + i) != NULL;
  if (!rett_table_reserve(to, live))
    return false;
  for (librettHandle value = first; live > 0; value++) {
    rett_handle *handle = rett_table_find(from, value);
    if (handle) {
      *rett_table_insert(to, value) = *handle;
      rett_table_remove(from, handle);
      live--;
    }
  }
  return true;
}

/* With both lanes locked. A block that is still being given out stays where it is. */
static bool hand_over(uint32_t block, rett_lane *from, rett_lane *to) {
  if (from->values_left > 0 && from->next_value / RETT_BLOCK_VALUES == block)
    return true;
  const librettHandle first = block * RETT_BLOCK_VALUES;
  if (from != to && !move_handles(&from->handles, &to->handles, first))
    return false;
  atomic_store(&owners[block], (uint8_t)(to - rett_lanes + 1));
  to->next_value = first;
  to->values_left = RETT_BLOCK_VALUES;
  return true;
}

/* Offers the next block to a lane that is not locked. False if there is no memory. */
static bool deal(rett_lane *to) {
  rett_take_lock(&dealing);
  const uint32_t block = next_block;
  rett_lane *from = owner_of(block) ? owner_of(block) : to;
  rett_lock_lane(from < to ? from : to);
  if (from != to)
    rett_lock_lane(from < to ? to : from);
  bool dealt = true;
  if (to->values_left == 0) { /* another thread of the lane may have been quicker */
    dealt = hand_over(block, from, to);
    next_block++;
  }
  if (from != to)
    rett_leave_lane(from);
  rett_leave_lane(to);
  rett_drop_lock(&dealing);
  return dealt;
}

static bool make_room(rett_lane *lane) {
  bool dealt = true;
  while (dealt && lane->values_left == 0) {
    rett_leave_lane(lane);
    dealt = deal(lane);
    rett_lock_lane(lane);
  }
  return dealt && rett_table_reserve(&lane->handles, 1);
}

librettResult rett_handle_add(rett_lane *lane, rett_record *record, rett_numbers numbers,
                              librett_gpuStream_t stream, librettHandle *value) {
  rett_handle *handle = NULL;
  while (!handle) {
    if (!make_room(lane)) {
      rett_lane_release(lane, record);
      return RETT_NO_MEMORY("a handle");
    }
    const librettHandle next = lane->next_value++;
    lane->values_left--;
    handle = next != 0 ? rett_table_insert(&lane->handles, next) : NULL;
  }
  *value = handle->value;
  *handle = (rett_handle){.value = *value, .numbers = numbers, .record = record, .stream = stream};
  return LIBRETT_SUCCESS;
}

/* On success, the handle's lane is locked. */
static librettResult find_locked(librettHandle value, rett_lane **lane, rett_handle **handle) {
  const uint32_t block = value / RETT_BLOCK_VALUES;
  for (rett_lane *owner = owner_of(block); owner;) {
    *lane = owner;
    rett_lock_lane(owner);
    *handle = rett_table_find(&owner->handles, value);
    if (*handle)
      return LIBRETT_SUCCESS;
    owner = owner_of(block) != owner ? owner_of(block) : NULL; /* it may just have moved */
    rett_leave_lane(*lane);
  }
  return RETT_FAIL(LIBRETT_INVALID_PLAN,
                   "handle %u is not a live plan: it was destroyed, or no plan was made", value);
}

/* The slot is checked first: if the handle is live after that, the record there is really its. */
static bool borrow_copy(rett_lane *lane, librettHandle value, rett_loan *loan) {
  const rett_handle_copy *copy = &lane->copies[value % RETT_LANE_COPIES];
  if (copy->handle.value != value || !copy->slot || copy->slot->record != copy->handle.record ||
      copy->revocations != atomic_load(&revocations.count))
    return false;
  copy->slot->stock--;
  *loan = (rett_loan){copy->handle, lane};
  return true;
}

static void lend(rett_lane *lane, const rett_handle *handle, rett_loan *loan) {
  rett_lane_retain(lane, handle->record);
  *loan = (rett_loan){*handle, lane};
}

/* Copies a handle at its second visit, so that one that is passed on for one run costs no more. */
static librettResult borrow_from_owner(rett_lane *own, librettHandle value, rett_loan *loan) {
  rett_lane *owner = NULL;
  rett_handle *handle = NULL;
  RETT_TRY(find_locked(value, &owner, &handle));
  handle->copied = handle->visited && handle->record->shared;
  handle->visited = true;
  lend(owner, handle, loan);
  const uint64_t revoked = atomic_load(&revocations.count);
  rett_leave_lane(owner);
  if (loan->handle.copied) {
    rett_lock_lane(own);
    own->copies[value % RETT_LANE_COPIES] =
        (rett_handle_copy){loan->handle, rett_lane_adopt(own, loan->handle.record), revoked};
    rett_leave_lane(own);
  }
  return LIBRETT_SUCCESS;
}

librettResult rett_borrow(librettHandle value, rett_loan *loan) {
  rett_lane *own = rett_enter_lane();
  const rett_handle *handle = rett_table_find(&own->handles, value);
  if (handle)
    lend(own, handle, loan);
  const bool found = handle || borrow_copy(own, value, loan);
  rett_leave_lane(own);
  return found ? LIBRETT_SUCCESS : borrow_from_owner(own, value, loan);
}

void rett_give_back(const rett_loan *loan) {
  rett_lock_lane(loan->lane);
  rett_lane_release(loan->lane, loan->handle.record);
  rett_leave_lane(loan->lane);
}

librettResult librettDestroy(librettHandle plan) {
  rett_lane *lane = NULL;
  rett_handle *handle = NULL;
  RETT_TRY(find_locked(plan, &lane, &handle));
  if (handle->copied)
    atomic_fetch_add(&revocations.count, 1);
  rett_lane_release(lane, handle->record);
  rett_table_remove(&lane->handles, handle);
  rett_leave_lane(lane);
  return LIBRETT_SUCCESS;
}

void rett_skip_handle_blocks(unsigned blocks) {
  rett_take_lock(&dealing);
  next_block = (uint16_t)(next_block + blocks);
  rett_drop_lock(&dealing);
}
