/* Right implementations that use a freedom of the specification to the full. None may ever fail. */
#ifndef FAULTS_KIND_H
#define FAULTS_KIND_H

#include "../model/model.h"

struct kind {
    const char *name;
    const char *ops; /* those that it does differently, between spaces; it declines the rest */
    struct hooks hooks;
    bool flushes_subnormals;
};

#define REDUCTIONS "reduce reduce_by_key"
#define SEGMENTS "segmented_reduce"
#define SCANS "scan scan_by_key"

/* `x` in the least precision in which the job's floats may be accumulated. */
static inline double rounded(const struct job *job, double x) {
    return job->in.type == SEAM_F64 ? x : (float)x;
}

/* `x` after it has been stored in the input's own type. */
static inline double stored(const struct job *job, double x) {
    return narrowed(job->in.type, real(x)).f;
}

void shuffle(const struct job *job, item *items, int64_t count);

/* Each ends in a NULL name. */
extern const struct kind order_kinds[], tie_kinds[], binning_kinds[], hash_kinds[], leeway_kinds[];
extern const struct kind movement_kinds[], row_kinds[], product_kinds[];
extern const struct kind *const kind_lists[]; /* ends in NULL */

#endif
