/* The parts of a suite, each of which lays out slots for one kind of bug. A vendor's tile is
 * unknown and often no power of two, so none of them assumes one. */
#ifndef SEAM_CONFORMANCE_PLAN_PARTS_H
#define SEAM_CONFORMANCE_PLAN_PARTS_H

#include "conformance/plan/planner.h"

/* How far one suite takes each part. */
typedef struct reach {
    int64_t sweep;       /* every length up to here, on each path */
    int64_t batch_sweep; /* every number of lines up to here */
    int most_sweeps;
    int small, middle, upper; /* crossing cases, of up to 64, 4200 and 13000 elements */
    int large, larger;        /* cases of up to 2^17 and up to 2^21 elements */
    int layout_rounds;        /* small cases of each rank, axis and layout */
    bool is_thorough;         /* also has the parts that are too costly for a short run */
} reach;

enum { LONGEST_TILE = 4096 };

void add_depth(planner *into, const reach *how);
void add_shapes(planner *into, const reach *how);
void add_sweeps(planner *into, const reach *how);
void add_hinted(planner *into, const reach *how);
void add_crossing(planner *into, int count, int64_t least, int64_t most);

/* Each likely kernel meets each special value, fill and offset, in more than one tile. */
void add_past_first_tile(planner *into);

/* Special values alone, every convention along long rows and columns, and a long history. */
void add_rare_meetings(planner *into);

case_draft flat_draft(int64_t length, aim purpose, int round);

/* The flat slot's length along `swept`, and `width` along the other axis of a matrix. */
case_draft matrix_draft(case_draft flat, int swept, int64_t width, int axis);

/* Spreads about `elements` over a random rank, with one long axis or none. */
case_draft random_draft(planner *plan, int64_t elements, aim purpose, int round);

/* Adds a flat slot, as one row or one column if the operation takes no rank 1. */
void add_line(planner *into, case_draft flat);

/* On, just before or just after a multiple of a likely tile, or of the product of two. */
int64_t draw_seam(rng *random, int64_t least, int64_t most);

/* For a slot that is no part of a sweep: every operation's patterns come up equally often. */
static inline int any_round(planner *plan) { return (int)rng_below(&plan->random, 60); }

/* Any length a little past `least`. */
static inline int64_t just_past(planner *plan, int64_t least) {
    return least + rng_between(&plan->random, 1, 250);
}

#endif
