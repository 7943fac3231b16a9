/* Splits lines of elements among work-groups. */
#ifndef OPENCL_GRID_H
#define OPENCL_GRID_H

#include "tuning.h"

/* Below this length, a CPU's lines share the overhead of a work-group. */
enum { CPU_SHORT_LINE = 256 };

typedef struct grid_request {
    i64 lines;
    i64 length;
    bool across;    /* neighbouring lines are closer in memory than neighbouring elements */
    bool one_line;  /* a work-group must have a single lane */
    i64 wish_lanes; /* on a GPU, at least this many lanes where there are lines for them */
} grid_request;

grid make_grid(const tuning *t, grid_request request);

/* The grid for one line of `length` elements. */
grid single_line(const tuning *t, i64 length);

static inline i64 least(i64 a, i64 b) { return a < b ? a : b; }
static inline i64 greatest(i64 a, i64 b) { return a > b ? a : b; }
static inline i64 divide_up(i64 a, i64 b) { return (a + b - 1) / b; }
static inline i64 round_up(i64 a, i64 b) { return divide_up(a, b) * b; }

#endif
