#include "core/random.h"
#include "perf/workload.h"
#include "reference/reference.h"

#include <inttypes.h>

/* The same for any order of the pairs. Other pairs give it by a chance of 2^-64. */
static uint64_t digest_of_pairs(const tensor *keys, const tensor *values) {
    const line key = tensor_flat(keys), value = tensor_flat(values);
    uint64_t digest = 0;
    for (int64_t i = 0; i < key.length; i++) {
        digest += random_at(random_at(0, bits_load(key.type, line_at(key, i))),
                            bits_load(value.type, line_at(value, i)));
    }
    return digest;
}

/* One line with stable=0 is right if it is in order and holds the pairs that went in. */
static bool judge(const experiment *of, const tensor *outputs, verdict *outcome) {
    bound_call bound;
    request_bind(&of->request, (DLDevice){kDLCPU, 0}, &bound);
    const ordering order = ordering_of(&bound.call);
    const line keys = tensor_flat(&outputs[0]);
    uint64_t previous = 0;
    for (int64_t i = 0; i < keys.length; i++) {
        const uint64_t rank = sort_rank(&order, keys.type, line_at(keys, i));
        if (rank < previous) {
            return verdict_set(outcome, STATUS_FAIL, "keys[%" PRId64 "] is out of order", i);
        }
        previous = rank;
    }
    const int last = of->request.input_count - 1;
    return digest_of_pairs(&outputs[0], &outputs[last]) ==
               digest_of_pairs(&of->inputs[0], &of->inputs[last]) ||
           verdict_set(outcome, STATUS_FAIL, "the %s are in order, but not those of the input",
                       last ? "pairs" : "keys");
}

static const workload workloads[] = {
    {"sort.u32", "32 random bits a key", "sort/u32/N/stable=0/fill=wide", ONE_LINE, true},
    {"sort.u32.bits8", "8 random bits a key", "sort/u32/N/stable=0/fill=byte", ONE_LINE, false},
    {"sort.u32.sorted", "already in order", "sort/u32/N/stable=0/fill=ramp", ONE_LINE, false},
    {"sort.u32.pairs", "with u32 values", "sort/u32+u32/N/stable=0/fill=wide", ONE_LINE, false},
    {"sort.f32", "uniform, of both signs", "sort/f32/N/stable=0,nan=none/fill=rounded", ONE_LINE,
     false},
    {0},
};

const workload_family workloads_sort = {
    .op = &signature_sort,
    .workloads = workloads,
    .conventions = WORDS("stable", "nan", "zeros"),
    .judge = judge,
};
