#include "perf/workload.h"

static const workload workloads[] = {
    {"reduce.sum.f32", "one line", "reduce/f32/N/combine=sum,nan=none/fill=small", ONE_LINE, true},
    {"reduce.sum.f32.strided", "every second element",
     "reduce/f32/N/combine=sum,nan=none/fill=small,layout=stepped", ONE_LINE, false},
    {"reduce.sum.f32.rows", "along rows of 16",
     "reduce/f32/N/combine=sum,axis=1,nan=none/fill=small", 16, false},
    {"reduce.sum.f32.columns", "down the columns of a square",
     "reduce/f32/N/combine=sum,axis=0,nan=none/fill=small", NEAR_SQUARE, false},
    {0},
};

const workload_family workloads_reduce = {
    .op = &signature_reduce,
    .workloads = workloads,
    .conventions = WORDS("nan"),
};
