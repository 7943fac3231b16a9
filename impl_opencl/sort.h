/* The sort, for top_k as well. */
#ifndef OPENCL_SORT_H
#define OPENCL_SORT_H

#include "task.h"

/* Somewhere for keys and their values to be. An operand that is absent is zeroed. */
typedef struct pairs {
    operand keys, values;
} pairs;

typedef struct sorting {
    ordering order;
    /* If only `to` has values, they are the keys' positions in `from`. */
    pairs from, to;
    i64 lines, length;
    bool in_place;
    /* If not 0, `to` takes only this many pairs of each line, and need not be dense. */
    i64 only_first;
} sorting;

/* Queues a stable sort of each line. */
void launch_sort(task *t, sorting job);

/* Whether lines are so short that each key is simply compared with all the others. */
bool ranks_directly(const tuning *t, i64 length);

/* Makes these the input and the output of the next launch. */
void route(task *t, pairs from, pairs to);

/* Claims scratch memory for dense lines of the types that `like` has. */
pairs reserve_pairs(task *t, pairs like, i64 lines, i64 length);

#endif
