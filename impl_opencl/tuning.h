/* Every number that changes speed and never a result. A launch variant is one set of them. */
#ifndef OPENCL_TUNING_H
#define OPENCL_TUNING_H

#include "kernels/params/frame.h"

#include <seam/kit/opencl.h>

typedef struct tuning {
    /* A CPU gives a line to one work-item, which runs long loops. A GPU shares it among many. */
    bool for_cpu;
    i64 work_group; /* a power of two; a call with less to do uses fewer work-items */
    i64 items;      /* elements of a tile per work-item; odd on a GPU, to spread over the banks */
    i64 min_chunk;  /* the fewest elements worth a work-group */
    i64 compute_units;
    i64 groups_per_unit;
    i64 radix_bits;
    i64 specialize_from; /* calls with this many elements get a program of their own */
    i64 vectors_from;    /* and with this many, on a CPU, one that works on vectors */
    i64 local_bytes;
    char name[128];
} tuning;

enum { MAX_VARIANTS = 8 };

typedef struct variants {
    tuning list[MAX_VARIANTS];
    uint32_t count;
} variants;

/* Lists the variants that suit the open device and agree with the options. */
seam_status choose_variants(seam_cl *cl, const seam_option *options, size_t count, variants *out);

#endif
