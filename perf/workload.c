#include "perf/workload.h"

static const workload_family *const families[] = {
#define SEAM_OP(name) &workloads_##name,
#include <seam/ops.def>
#undef SEAM_OP
    &workloads_copy,
};

const workload *workload_at(int index) {
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++) {
        for (const workload *each = families[i]->workloads; each->name; each++) {
            if (index-- == 0) return each;
        }
    }
    return NULL;
}

const workload *workload_named(const char *name) {
    int index = 0;
    while (workload_at(index) && strcmp(workload_at(index)->name, name) != 0) index++;
    return workload_at(index);
}

const workload_family *workload_family_of(const workload *of) {
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++) {
        for (const workload *each = families[i]->workloads; each->name; each++) {
            if (each == of) return families[i];
        }
    }
    return NULL;
}
