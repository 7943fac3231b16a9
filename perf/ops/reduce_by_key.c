#include "perf/workload.h"

static const workload workloads[] = {
    {"reduce_by_key.sum.f32", "i32 keys, runs of mean length 16",
     "reduce_by_key/i32+f32/N/combine=sum,nan=none/fill=small,keys=random,at=16", ONE_LINE, true},
    {"reduce_by_key.sum.f32.runs1", "no key repeats",
     "reduce_by_key/i32+f32/N/combine=sum,nan=none/fill=small,keys=unique", ONE_LINE, false},
    {"reduce_by_key.sum.f32.runs1024", "runs of mean length 1024",
     "reduce_by_key/i32+f32/N/combine=sum,nan=none/fill=small,keys=random,at=1024", ONE_LINE,
     false},
    {"reduce_by_key.count.i32", "i32 keys, runs of mean length 16",
     "reduce_by_key/i32+i32/N/combine=count/fill=small,keys=random,at=16", ONE_LINE, true},
    {0},
};

const workload_family workloads_reduce_by_key = {
    .op = &signature_reduce_by_key,
    .workloads = workloads,
    .conventions = WORDS("nan"),
};
