#include "perf/workload.h"

static const workload workloads[] = {
    {"hash.f32", "one tensor of random bits", "hash/f32/N/fill=wide", ONE_LINE, true},
    {0},
};

const workload_family workloads_hash = {
    .op = &signature_hash,
    .workloads = workloads,
    .control = "hash/f32+f32/N/fill=wide,pair=last",
};
