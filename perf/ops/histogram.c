#include "perf/workload.h"

static const workload workloads[] = {
    {"histogram.f16", "256 bins, uniform from 0 to 1",
     "histogram/f16/N/bins=256,min=0,max=1,outside=drop,nan=none/samples=uniform", ONE_LINE, true},
    {"histogram.u8", "256 bins, uniform",
     "histogram/u8/N/bins=256,min=0,max=256,outside=drop/samples=uniform", ONE_LINE, true},
    {"histogram.u8.skewed", "15 samples in 16 fall in one bin",
     "histogram/u8/N/bins=256,min=0,max=256,outside=drop/samples=skewed", ONE_LINE, false},
    {"histogram.f32", "256 bins, uniform from 0 to 1",
     "histogram/f32/N/bins=256,min=0,max=1,outside=drop,nan=none/samples=uniform", ONE_LINE, false},
    {"histogram.f32.bins16", "16 bins",
     "histogram/f32/N/bins=16,min=0,max=1,outside=drop,nan=none/samples=uniform", ONE_LINE, false},
    {"histogram.f32.bins4096", "4096 bins",
     "histogram/f32/N/bins=4096,min=0,max=1,outside=drop,nan=none/samples=uniform", ONE_LINE,
     false},
    {0},
};

const workload_family workloads_histogram = {
    .op = &signature_histogram,
    .workloads = workloads,
    .conventions = WORDS("upper", "outside", "nan", "precision"),
};
