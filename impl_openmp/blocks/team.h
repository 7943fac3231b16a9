/* Threads: starting them, sharing a range among them, and passing a carry between them. */
#ifndef OPENMP_TEAM_H
#define OPENMP_TEAM_H

#include "launch.h"

#include <stdatomic.h>

/* One thread's place in a team, whose size may be less than was asked for. */
typedef struct member {
    int index;
    int count;
    atomic_int_least64_t *turn; /* the next piece of the relay to be linked */
} member;

typedef struct span {
    int64_t begin;
    int64_t end;
} span;

/* Calls `work` on each of up to `threads` threads. One thread costs no parallel region. */
void run_team(int threads, void (*work)(void *job, member self), void *job);

void wait_for_team(member self);

/* This member's part of [0, count), cut at multiples of `grain`. It may be empty. */
span share_of(member self, int64_t count, int64_t grain);

/* The three steps that a piece of work goes through, on the state of the thread that has it. */
typedef struct relay_steps {
    void (*prepare)(void *worker, int64_t piece);
    void (*link)(void *worker);
    void (*finish)(void *worker);
} relay_steps;

/* Every member calls this, once. If `linked`, pieces are dealt round the team and their `link`
 * steps run one at a time, in order: that is where a carry changes hands. A piece is still in its
 * thread's cache when it is finished, so memory is read once. Otherwise `link` is never called. */
void relay(member self, int64_t pieces, bool linked, const relay_steps *steps, void *worker);

/* How many of `count` items make a linked piece, given that at most `limit` fit in the cache. */
int64_t relay_piece_length(const launch *how, int threads, int64_t count, int64_t limit);

#endif
