/* Which accesses happen before which.
 *
 * A launch has one clock, which advances at each synchronization, and every access is stamped with
 * it. Within a block, the times of the last __syncthreads and __syncwarp then settle most
 * questions. A fence takes a snapshot of those times: a history. A later atomic or volatile write
 * leaves the history at its address, and whoever reads there learns it. Histories are never merged,
 * only linked, so that learning costs the same however many threads there are. */
#ifndef SEAM_PTX_ORDERING_H
#define SEAM_PTX_ORDERING_H

#include "emulator/ptx/machine/access.h"

enum { THREAD_BITS = 10 };

typedef struct stamp {
    uint32_t time; /* 0 if there has been no access */
    uint32_t who;  /* the low bits of the block's number, then the thread's */
} stamp;

static inline uint32_t who_is(const warp *w, uint32_t lane) {
    return (uint32_t)w->block->number << THREAD_BITS | thread_of(w, lane);
}

/* Whether the access happens before what this lane does now. */
bool is_ordered_before(stamp earlier, const warp *w, uint32_t lane);

/* __syncwarp. */
void order_lanes(warp *w, lane_mask lanes);

/* A shuffle or a vote orders no access of these lanes, but passes on what they learnt from others.
 */
void share_knowledge(warp *w, lane_mask lanes);

/* __syncthreads. */
void order_block(launch *l, block *b);

/* The two halves of a barrier that only some of a block's threads take part in. */
void release_into(history_ref *target, warp *w, lane_mask lanes);
void acquire_from(history_ref source, warp *w, lane_mask lanes);

void order_fence(warp *w, lane_mask lanes, strength scope);

/* For an atomic or volatile access by one lane. An update is a read and then a write. */
void order_after_read(const memory_access *at, uint32_t lane);
void order_after_write(const memory_access *at, uint32_t lane);

#endif
