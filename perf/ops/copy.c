/* copy is an operation for benchmarks only, so all that there is to it is here. */
#include "core/random.h"
#include "perf/workload.h"

static int outputs_of(const request *of, output_spec *out) {
    out[0] = (output_spec){.name = "bytes", .form = of->inputs[0], .keeps_bits = true};
    return 1;
}

static const signature signature_copy = {
    .name = "copy",
    .summary = "copies bytes",
    .inputs = {{"bytes", TYPE_BIT(SEAM_U8), 1, 1, false}},
    .outputs = outputs_of,
};

/* Random, since some devices compress their memory. */
static void fill_randomly(const tensor *input) {
    uint32_t *words = (uint32_t *)input->data;
    const size_t count = form_bytes(&input->form) / sizeof *words;
    for (size_t i = 0; i < count; i++) words[i] = (uint32_t)random_at(0, i);
}

static bool judge(const experiment *of, const tensor *outputs, verdict *outcome) {
    const char *from = of->inputs[0].data, *to = outputs[0].data;
    if (memcmp(to, from, form_bytes(&outputs[0].form)) == 0) return true;
    size_t first = 0;
    while (to[first] == from[first]) first++;
    return verdict_set(outcome, STATUS_FAIL, "byte %zu of the copy differs from the input", first);
}

static const workload workloads[] = {
    {"copy", "the roof; N counts 4-byte elements", NULL, ONE_LINE, true},
    {0},
};

const workload_family workloads_copy = {
    .op = &signature_copy,
    .workloads = workloads,
    .judge = judge,
    .fill = fill_randomly,
};
