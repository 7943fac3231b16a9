#include "perf/workload.h"

static const workload workloads[] = {
    {"scan.sum.i32", "one line, inclusive", "scan/i32/N/combine=sum/fill=small", ONE_LINE, true},
    {"scan.sum.i32.strided", "every second element",
     "scan/i32/N/combine=sum/fill=small,layout=stepped", ONE_LINE, false},
    {"scan.sum.i32.rows", "along rows of 16", "scan/i32/N/combine=sum,axis=1/fill=small", 16,
     false},
    {0},
};

const workload_family workloads_scan = {
    .op = &signature_scan,
    .workloads = workloads,
    .conventions = WORDS("exclusive"),
};
