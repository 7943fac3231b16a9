/* The table of faults. Each operation's file lists its own, with one function per fault. */
#ifndef FAULTS_FAULT_H
#define FAULTS_FAULT_H

#include "../model/model.h"

/* No call whose largest tensor has fewer than squares·T² + tiles·T + plus elements goes wrong. */
struct trigger {
    int64_t squares, tiles, plus;
};

struct fault {
    const char *name;
    struct trigger trigger;
    const char *source;   /* the public report; NULL for a kind that is known from practice */
    bool is_for_standard; /* though its trigger is past STANDARD_REACH */
    bool is_known_miss;   /* it needs a call that the suites are documented to leave out */
    struct hooks hooks;
};

/* A row of the table. The function `function` goes in the hook `hook`, and names the fault. */
#define FAULT(function, hook, ...)                                                                 \
    { .name = #function, .hooks.hook = function, __VA_ARGS__ }
#define FROM(elements) .trigger.plus = (elements)
#define FROM_TILES(count, elements) .trigger.tiles = (count), FROM(elements)
#define PAST_TILE FROM_TILES(1, 1)
#define PAST_TILE_SQUARED .trigger.squares = 1, FROM(1)
#define TWO_TO(power) (INT64_C(1) << (power))

/* The largest trigger that the standard suite must reach. The rest are for the huge suite. */
#define STANDARD_REACH TWO_TO(22)

/* The most blocks that CUDA launches in the y and z directions. */
enum { GRID_LIMIT = 65535 };

typedef struct fault_list {
    const char *op;
    const struct fault *faults; /* ends in a NULL name */
} fault_list;

#define SEAM_OP(name) extern const struct fault name##_faults[];
#include "../model/operations.def"
#undef SEAM_OP
extern const struct fault reduce_shape_faults[];
extern const struct fault histogram_shape_faults[];
extern const struct fault sort_shape_faults[];
extern const struct fault scan_launch_faults[];
extern const struct fault reduce_type_faults[];
extern const struct fault select_layout_faults[];

extern const fault_list fault_lists[]; /* ends in a NULL op */
extern const launch thread_counts[], subgroup_widths[];

static inline int64_t trigger_size(struct trigger trigger, int64_t tile) {
    return (trigger.squares * tile + trigger.tiles) * tile + trigger.plus;
}

/* Whether a race goes wrong this time. */
static inline bool one_in(uint64_t odds, const struct job *job, uint64_t salt) {
    return noise(job, salt) % odds == 0;
}

/* Whether `length` elements fill at least one tile and part of another. */
static inline bool has_ragged_tile(const struct job *job, int64_t length) {
    return length > job->tile && length % job->tile != 0;
}

/* Whether the last of several tiles holds one element. */
static inline bool has_lone_element(const struct job *job, int64_t length) {
    return length > job->tile && length % job->tile == 1;
}

/* Whether element `i` of `length` lies in a tile that is full. */
static inline bool is_in_full_tile(const struct job *job, int64_t i, int64_t length) {
    return i < length - length % job->tile;
}

/* Whether a line of keys is more than one tile can sort. */
static inline bool is_long(const struct job *job) { return job->keys.length > job->tile; }

/* The product of the first input's extents after the job's axis. */
static inline int64_t columns_of(const struct job *job) {
    const DLTensor *in = job->call->inputs;
    int64_t columns = 1;
    for (int axis = job->axis + 1; axis < in->ndim; axis++) columns *= in->shape[axis];
    return columns;
}

/* Points the job at its line of a dense tensor that starts where the input does. */
static inline void read_rows_as_dense(struct job *job) {
    job->in.step = (int64_t)seam_type_size(job->in.type);
    job->in.at = seam_data(job->call->inputs);
    job->in.at += job->line_index * job->in.length * job->in.step;
}

/* How many idle lanes fill up the last of several tiles. */
static inline int64_t padding_of(const struct job *job, int64_t length) {
    return has_ragged_tile(job, length) ? job->tile - length % job->tile : 0;
}

/* Stores the last element of an output once more, just after it. */
static inline void store_past_end(const DLTensor *out) {
    const size_t size = out->dtype.bits / 8;
    char *end = (char *)seam_data(out) + seam_element_count(out) * size;
    memcpy(end, end - size, size);
}

/* Makes the call return an error if `failing`, which it also returns. */
static inline bool fail_if(bool failing, const struct job *job) {
    if (failing) *job->status = SEAM_ERROR;
    return failing;
}

#endif
