/* A right implementation of every operation, which works tile by tile and has a hook at each step
 * that real kernels get wrong. A fault, or a right but different implementation, is a set of hooks.
 * Each hook replaces the plain_ function of the same name, and usually falls back on it. */
#ifndef FAULTS_MODEL_H
#define FAULTS_MODEL_H

#include "number.h"

#include <seam/fold.h>

struct job;

/* What `sort` moves: `rank` orders it, and the others are stored bits. */
typedef struct item {
    uint64_t rank, key, value;
} item;

/* The sum of exp(x - peak) over some logits, of which `peak` is the greatest. */
typedef struct exp_sum {
    double peak, sum;
} exp_sum;

/* What `normalize` subtracts, and the mean square of what is left. */
typedef struct moments {
    double centre, mean_square;
} moments;

typedef struct launch {
    const char *name;
    int64_t width;
} launch;

struct hooks {
    /* Runs before each line, on its own copy of the job. It may change the job, and returns true
     * if the plain kernel is not to run. */
    bool (*kernel)(struct job *job);
    void (*after)(const struct job *job);
    number (*load)(const struct job *job, number x);

    number (*lift)(const struct job *job, number x);
    number (*combine)(const struct job *job, number a, number b);
    number (*fold)(const struct job *job, int64_t begin, int64_t end);
    void (*scan)(const struct job *job, int64_t begin, int64_t end);

    /* These three are reached only where a fold or scan crosses from one tile to the next. */
    number (*partial)(const struct job *job, number tile_total);
    number (*merge)(const struct job *job, number total, number tile_total);
    number (*carry)(const struct job *job, number carry, int64_t tile_start);

    bool (*starts_run)(const struct job *job, int64_t i);
    bool (*beats)(const struct job *job, int64_t i, int64_t best);
    int64_t (*bin)(const struct job *job, number x);
    bool (*same)(const struct job *job, int64_t i);
    uint64_t (*term)(const struct job *job, int64_t i);
    bool (*keeps)(const struct job *job, int64_t i);
    uint64_t (*rank)(const struct job *job, int64_t i);
    void (*arrange)(const struct job *job, item *items, item *spare);

    int64_t (*index)(const struct job *job, int64_t i); /* an index or an offset, as it is read */
    exp_sum (*exp_sum)(const struct job *job, line logits);
    moments (*moments)(const struct job *job);
    number (*dot)(const struct job *job, line a, line b);
    void (*weigh)(const struct job *job, line scores); /* turns them into weights, in place */

    size_t (*scratch_size)(const seam_call *call, int64_t tile);
    const launch *launches; /* ends in a NULL name */
};

struct binning {
    int64_t bins;
    double min, max;
    bool clamp, closed;
    __int128 fixed_min, fixed_max; /* for integer samples, in units of 2^-16 */
};

struct ordering {
    bool descending, stable, nans_tie, zeros_tie;
};

/* One line of one call. An operation sets only the members that it has. */
struct job {
    const seam_call *call;
    const struct hooks *hooks;
    int64_t tile;
    int64_t width; /* of the launch: threads, or lanes in a subgroup */
    seam_status *status;

    int axis;
    int64_t line_index, line_count;
    line in, out;
    line keys, out_keys;
    line flags, indices, count;
    line other; /* the second tensor of `equal`, the updates of `scatter`, or a weight */
    line bias;
    matrix right, values; /* b of `matmul`; k and v of `attention` */

    seam_fold fold;
    number identity;
    struct binning binning;
    struct ordering ordering;
    double atol;
    bool comparable; /* `equal`: type and shape agree */
    uint64_t header; /* `hash`: the digest of type and shape */
    bool sets;       /* `scatter`: an update replaces its cell */
    bool takes_log;  /* `softmax` */
    bool is_layer;   /* `normalize`: the mean is subtracted */
    double eps, scale;
    int64_t seen; /* `attention`: how many keys this query sees */
};

#define SEAM_OP(name) void model_##name(struct job *job);
#include "operations.def"
#undef SEAM_OP

/* lines.c */

typedef void plain_kernel(const struct job *job);

typedef struct binding {
    line *line;
    const DLTensor *tensor;
} binding;

line line_of(const DLTensor *tensor, int axis, int64_t index);
void run_line(const struct job *job, plain_kernel *plain);
/* Runs once per line along job->axis, with each bound member of the job pointing at that line. */
void each_line(struct job *job, plain_kernel *plain, const binding *bindings, int count);
/* Where the job's line lies on another `axis` of `tensor`. */
int64_t position_on(const struct job *job, const DLTensor *tensor, int axis);
/* The last two axes, at one position of the others. */
matrix matrix_of(const DLTensor *tensor, int64_t batch);
/* Memory for the caller to free. If there is none, the call is marked so, and this is NULL. */
void *allocate(const struct job *job, int64_t count, size_t size);
/* The elements in row-major order, a complex one as two. `*copy` is for the caller to free. */
line flatten(const struct job *job, const DLTensor *tensor, void **copy);

/* Random bits that are the same each time the case is replayed. */
uint64_t noise(const struct job *job, uint64_t salt);

static inline number load(const struct job *job, line l, int64_t i) {
    return job->hooks->load ? job->hooks->load(job, get(l, i)) : get(l, i);
}

static inline int64_t plain_index(const struct job *job, int64_t i) {
    return get(job->indices, i).i;
}

static inline int64_t index_at(const struct job *job, int64_t i) {
    return job->hooks->index ? job->hooks->index(job, i) : plain_index(job, i);
}

/* Where the tile that holds element `i` ends, or `end` if that comes first. */
static inline int64_t tile_end(const struct job *job, int64_t i, int64_t end) {
    return end <= job->tile ? end : smaller(end, (i / job->tile + 1) * job->tile);
}

static inline bool is_in_place(const struct job *job) { return job->in.at == job->out.at; }
static inline bool is_last_axis(const struct job *job) {
    return job->axis == job->call->inputs[0].ndim - 1;
}

/* folding.c */

void prepare_fold(struct job *job, const DLTensor *values, const DLTensor *result);
number plain_lift(const struct job *job, number x);
number plain_combine(const struct job *job, number a, number b);
number plain_fold(const struct job *job, int64_t begin, int64_t end);
void plain_scan(const struct job *job, int64_t begin, int64_t end);
bool plain_starts_run(const struct job *job, int64_t i);

number lifted(const struct job *job, int64_t i); /* element `i` as a partial result */
number combine(const struct job *job, number a, number b);
number first_carry(const struct job *job); /* `init`, else the identity */
number fold_range(const struct job *job, number total, int64_t begin, int64_t end);
number scan_range(const struct job *job, number carry, int64_t begin, int64_t end);
number fold_span(const struct job *job, int64_t begin, int64_t end);
void scan_span(const struct job *job, int64_t begin, int64_t end);
int64_t run_end(const struct job *job, int64_t begin);

/* Each operation's own file. */

enum { NO_BIN = -1 };

bool plain_beats(const struct job *job, int64_t i, int64_t best);
number half_difference(seam_type type, number after, number before);
int64_t plain_bin(const struct job *job, number x);
bool plain_same(const struct job *job, int64_t i);
uint64_t canonical_bits(line l, int64_t i);
bool plain_keeps(const struct job *job, int64_t i);
uint64_t rank_of(line keys, int64_t i, struct ordering ordering);
void sort_items(item *items, item *spare, int64_t count); /* stable */
void order_line(const struct job *job, item *items, item *spare);
number reduced(const struct job *job, int64_t begin, int64_t end); /* with `init`; may be empty */
exp_sum exp_sum_of(line logits, int64_t begin, int64_t end);
exp_sum joined(exp_sum a, exp_sum b);
exp_sum plain_exp_sum(const struct job *job, line logits);
double mean_of(line l);
double mean_square_about(line l, double centre);
moments plain_moments(const struct job *job);
number plain_dot(const struct job *job, line a, line b);
void divide_powers(line scores, exp_sum total);
void plain_weigh(const struct job *job, line scores);

#endif
