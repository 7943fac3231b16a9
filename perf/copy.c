/* copy is an operation for benchmarks only, so all that there is to it is here. */
#include "harness/core/random.h"
#include "perf/workload.h"

/* Random, since some devices compress their memory. */
static void fill_randomly(const tensor *input) {
    uint32_t *words = (uint32_t *)input->data;
    const size_t count = desc_bytes(&input->desc) / sizeof *words;
    for (size_t i = 0; i < count; i++) words[i] = (uint32_t)random_at(0, i);
}

static bool judge(const experiment *data, const tensor *outputs, verdict *outcome) {
    const char *from = data->inputs[0].data, *to = outputs[0].data;
    if (memcmp(to, from, desc_bytes(&outputs[0].desc)) == 0) return true;
    size_t first = 0;
    while (to[first] == from[first]) first++;
    return verdict_set(outcome, STATUS_FAIL, "byte %zu of the copy differs from the input", first);
}

static const workload workloads[] = {
    {"copy", "the roof; N counts 4-byte elements", NULL, ONE_LINE, true},
    {0},
};

const operation *copy_operation(void) {
    static const exact_hooks hooks = {0};
    static const operation descriptor = {
        .declared = {.name = "copy",
                     .summary = "copies bytes",
                     .signature = "bytes: T[...] -> bytes: T[...]",
                     .types = "T: u8",
                     .exact = "bits"},
        .least_batch_rank = 1,
        .most_batch_rank = 1,
        .classic = true,
        .hooks = &hooks,
        .benchmarks = {.workloads = workloads, .judge = judge, .fill = fill_randomly},
    };
    static const operation *compiled;
    if (compiled == NULL) compiled = operation_compile(&descriptor, NULL);
    return compiled;
}
