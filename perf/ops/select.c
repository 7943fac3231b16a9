#include "perf/workload.h"

static const workload workloads[] = {
    {"select.i32", "half kept, at random", "select/i32+u8/N/fill=wide,flags=half", ONE_LINE, true},
    {"select.i32.few", "1% kept", "select/i32+u8/N/fill=wide,flags=sparse", ONE_LINE, false},
    {"select.i32.most", "99% kept", "select/i32+u8/N/fill=wide,flags=most", ONE_LINE, false},
    {0},
};

const workload_family workloads_select = {
    .op = &signature_select,
    .workloads = workloads,
};
