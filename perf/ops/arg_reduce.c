#include "perf/workload.h"

static const workload workloads[] = {
    {"arg_reduce.max.f32", "one line of random bits",
     "arg_reduce/f32/N/combine=max,nan=none/fill=wide", ONE_LINE, true},
    {0},
};

const workload_family workloads_arg_reduce = {
    .op = &signature_arg_reduce,
    .workloads = workloads,
    .conventions = WORDS("nan", "ties"),
};
