#include "perf/workload.h"

static const operation *timed_operation(int index) {
    return index < operation_count() ? operation_at(index) : copy_operation();
}

const workload *workload_at(int index) {
    for (int i = 0; i <= operation_count(); i++) {
        for (const workload *each = timed_operation(i)->benchmarks.workloads; each && each->name;
             each++) {
            if (index-- == 0) return each;
        }
    }
    return NULL;
}

const workload *workload_named(const char *name) {
    int index = 0;
    while (workload_at(index) && strcmp(workload_at(index)->name, name) != 0) index++;
    return workload_at(index) ? workload_at(index) : case_workload_named(name);
}

const operation *workload_operation(const workload *work) {
    if (workload_is_case(work)) return case_workload_operation(work);
    for (int i = 0; i <= operation_count(); i++) {
        for (const workload *each = timed_operation(i)->benchmarks.workloads; each && each->name;
             each++) {
            if (each == work) return timed_operation(i);
        }
    }
    return NULL;
}
