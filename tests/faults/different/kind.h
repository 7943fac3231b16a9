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
#define SCANS "scan scan_by_key"

/* Each ends in a NULL name. */
extern const struct kind order_kinds[], tie_kinds[], binning_kinds[], hash_kinds[], leeway_kinds[];
extern const struct kind *const kind_lists[]; /* ends in NULL */

#endif
