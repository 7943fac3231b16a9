#include "perf/workload.h"

static const workload workloads[] = {
    {"equal.f32", "equal tensors, so all is read", "equal/f32+f32/N/fill=wide", ONE_LINE, true},
    {0},
};

const workload_family workloads_equal = {
    .op = &signature_equal,
    .workloads = workloads,
    .control = "equal/f32+f32/N/fill=wide,pair=last",
};
