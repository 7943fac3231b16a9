#include "perf/workload.h"

static const workload workloads[] = {
    {"gradient.f32", "a square image", "gradient/f32/N/fill=wide", NEAR_SQUARE, true},
    {"gradient.f32.transposed", "stored by columns", "gradient/f32/N/fill=wide,layout=transposed",
     NEAR_SQUARE, false},
    {0},
};

const workload_family workloads_gradient = {
    .op = &signature_gradient,
    .workloads = workloads,
};
