#include "perf/workload.h"

static const workload workloads[] = {
    {"scan_by_key.sum.i32", "i32 keys, runs of mean length 16",
     "scan_by_key/i32+i32/N/combine=sum/fill=small,keys=random,at=16", ONE_LINE, true},
    {0},
};

const workload_family workloads_scan_by_key = {
    .op = &signature_scan_by_key,
    .workloads = workloads,
    .conventions = WORDS("exclusive"),
};
