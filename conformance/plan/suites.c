/* What the quick, standard and deep suites are made of. */
#include "conformance/plan/parts.h"

static const reach reaches[] = {
    [SUITE_QUICK] = {.sweep = 270,
                     .batch_sweep = 70,
                     .most_sweeps = 1,
                     .small = 600,
                     .middle = 400,
                     .upper = 20,
                     .large = 6,
                     .layout_rounds = 1},
    [SUITE_STANDARD] = {.sweep = 4200,
                        .batch_sweep = 4200,
                        .most_sweeps = 8,
                        .small = 3000,
                        .middle = 2400,
                        .upper = 1500,
                        .large = 150,
                        .larger = 9,
                        .layout_rounds = 8,
                        .is_thorough = true},
    [SUITE_DEEP] =
        {.small = 500, .middle = 500, .upper = 200, .large = 40, .larger = 2, .layout_rounds = 1},
};

void plan_slots(planner *into) {
    const reach *how = &reaches[into->spec->suite];
    const int every = how->is_thorough ? (int)into->configs->len : 0;
    add_depth(into, how);
    add_shapes(into, how);
    add_crossing(into, MAX(how->upper / into->knows->expense, every / 2), 4200, 13000);
    if (how->is_thorough) add_past_first_tile(into);
    add_sweeps(into, how);
    add_crossing(into, MAX(how->middle, every), 65, 4200);
    add_crossing(into, MAX(how->small, every), 0, 64);
    if (how->is_thorough) add_rare_meetings(into);
    add_hinted(into, how); /* last, so that it moves no other case to another shard */
}
