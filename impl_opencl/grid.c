#include "grid.h"

enum {
    WARP = 32,             /* columns that a GPU should read side by side */
    CPU_COLUMN_STINT = 16, /* rows that stay in the first-level cache at any stride */
    LANE_MIN_CHUNK = 1024, /* keeps the totals small beside the input */
    MAX_CHUNKS = 65535,    /* what GPUs allow in a grid's second dimension */
    MAX_CHUNK = 1 << 30    /* counts within a chunk fit 32 bits */
};

/* The first power of two that reaches `wanted`, or `limit`. */
static i64 power_of_two(i64 wanted, i64 limit) {
    i64 power = 1;
    while (power < wanted && power < limit) power *= 2;
    return power;
}

static void shape_for_cpu(const tuning *t, grid_request request, grid *g) {
    const bool shares = !request.one_line && (request.across || request.length < CPU_SHORT_LINE);
    g->span = 1;
    g->lanes = shares ? power_of_two(request.lines, t->work_group) : 1;
    if (g->across && g->lanes > 1) g->items = least(g->items, CPU_COLUMN_STINT);
}

static void shape_for_gpu(const tuning *t, grid_request request, grid *g) {
    const i64 wish = least(request.across ? WARP : request.wish_lanes, t->work_group / 4);
    const i64 widest = t->work_group / power_of_two(request.one_line ? 1 : request.lines, wish);
    g->span = power_of_two(divide_up(request.length, g->items), widest);
    g->lanes = request.one_line ? 1 : power_of_two(request.lines, t->work_group / g->span);
}

grid make_grid(const tuning *t, grid_request request) {
    grid g = {.lines = request.lines,
              .length = request.length,
              .items = t->items,
              .across = request.across};
    (t->for_cpu ? shape_for_cpu : shape_for_gpu)(t, request, &g);

    /* Lines are cut only as far as it takes to fill the device. */
    const i64 line_groups = greatest(1, divide_up(g.lines, g.lanes));
    const i64 wanted = divide_up(t->compute_units * t->groups_per_unit, line_groups);
    const i64 even = least(divide_up(g.length, least(wanted, MAX_CHUNKS)), MAX_CHUNK);
    const i64 smallest = greatest(t->min_chunk / g.lanes, least(t->min_chunk, LANE_MIN_CHUNK));
    /* Whole tiles, and whole bytes of head bits. */
    const i64 tile = g.span * g.items;
    g.chunk = round_up(greatest(even, smallest), tile % 8 == 0 ? tile : 8 * tile);
    g.chunks = greatest(1, divide_up(g.length, g.chunk));
    return g;
}

grid single_line(const tuning *t, i64 length) {
    return make_grid(t, (grid_request){.lines = 1, .length = length, .one_line = true});
}
