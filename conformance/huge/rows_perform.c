#include "conformance/huge/rows.h"

#include "conformance/huge/call.h"
#include "harness/cases/dimension.h"
#include "harness/cases/experiment.h"
#include "harness/cases/judge/independence.h"

#include <inttypes.h>

/* A block's rows have an odd factor, so an offset that wraps lands on other values. */
enum { LEAST_BLOCK_ROWS = 8 * 31, LEAST_BLOCK_SIZE = 1 << 18, MOST_BLOCK_SIZE = 1 << 24 };

typedef struct repetition {
    int dimension;
    int64_t rows, block_rows;
    experiment block;
    experiment twice; /* two blocks in a row */
    tensor seen[MAX_OUTPUTS], accepted[MAX_OUTPUTS];
} repetition;

static void repetition_clear(repetition *rows) {
    experiment_clear(&rows->block);
    experiment_clear(&rows->twice);
    for (int i = 0; i < MAX_OUTPUTS; i++) {
        tensor_clear(&rows->seen[i]);
        tensor_clear(&rows->accepted[i]);
    }
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(repetition, repetition_clear)

static bool cannot_repeat(const char *why, verdict *outcome) {
    return verdict_set(outcome, STATUS_SKIPPED,
                       "a case of this size is made by repeating a block of rows, but %s", why);
}

static bool is_about_placement(setting which) {
    return !setting_is_value(which) && which != SET_LAUNCH && which != SET_SEED;
}

static bool generate_rows(const test_case *test, int dimension, int64_t rows, experiment *made,
                          verdict *outcome) {
    test_case small = *test;
    dimension_set(&small, dimension, rows);
    if (!case_repair(&small) || !reference_is_defined_for(&small.request))
        return cannot_repeat("the operation is not defined for such a block", outcome);
    if (case_size(&small) > 2 * MOST_BLOCK_SIZE)
        return cannot_repeat("such a block is too large", outcome);
    return experiment_generate(&small, made) ||
           verdict_set(outcome, STATUS_SKIPPED, "no host memory for the inputs");
}

/* But for the order in which a library happens to sum. */
static bool is_repeated(const tensor *whole, const tensor *block) {
    const line all = tensor_parts(whole), once = tensor_parts(block);
    for (int64_t i = 0; i < all.length; i++) {
        const number x = line_get(all, i), y = line_get(once, i % once.length);
        if (number_is_same(x, y)) continue;
        if (seam_is_integer(all.type) || !(fabs(x.real - y.real) < 0x1p-32 * (1 + fabs(y.real))))
            return false;
    }
    return true;
}

/* Before it is rounded, if the reference works in f64. */
static const tensor *answer_of(const experiment *data, int output) {
    return data->request.op->hooks ? &data->expected[output] : &data->wide.outputs[output];
}

/* An exact operation works line by line, unless it moves the rows to another axis. */
static bool has_independent_rows(const request *call, int dimension) {
    if (call->op->hooks == NULL) return independent_dimensions(call) & DIMENSION_BIT(dimension);
    request longer = *call;
    output_spec before[MAX_OUTPUTS], after[MAX_OUTPUTS];
    longer.batch[dimension]++;
    request_outputs(call, before);
    request_outputs(&longer, after);
    return after[0].desc.shape[0] > before[0].desc.shape[0];
}

/* A row may be independent of the others, and still depend on its own number, or on theirs. */
static bool reference_repeats(repetition *rows, verdict *outcome) {
    const request *call = &rows->block.request;
    for (int i = 0; i < call->input_count; i++) {
        const tensor *from = &rows->block.inputs[i], *to = &rows->twice.inputs[i];
        const size_t size = desc_bytes(&from->desc);
        memcpy(to->data, from->data, size);
        if (input_has_rows(call, i, rows->dimension)) memcpy(to->data + size, from->data, size);
    }
    if (!experiment_expect(&rows->twice, outcome)) return false;
    bool repeats = true;
    for (int i = 0; i < call->op->signature.output_count; i++)
        repeats &= is_repeated(answer_of(&rows->twice, i), answer_of(&rows->block, i));
    experiment_clear(&rows->twice);
    return repeats || cannot_repeat("a row's answer depends on where it lies", outcome);
}

static bool make_block(repetition *rows, const test_case *test, verdict *outcome) {
    const request *call = &test->request;
    rows->dimension = row_dimension(call);
    if (rows->dimension < 0 || !has_independent_rows(call, rows->dimension))
        return cannot_repeat("the operation has no independent rows", outcome);
    if (case_has_any(test, is_about_placement))
        return cannot_repeat("that needs dense, aligned tensors and a fresh state", outcome);
    rows->rows = request_dimension(call, rows->dimension);
    const int64_t width = rows->rows ? row_width(call, rows->dimension) : 0;
    if (width == 0) return cannot_repeat("its rows are empty", outcome);
    rows->block_rows = LEAST_BLOCK_ROWS;
    while (rows->block_rows * width < LEAST_BLOCK_SIZE) rows->block_rows *= 2;
    return generate_rows(test, rows->dimension, 2 * rows->block_rows, &rows->twice, outcome) &&
           generate_rows(test, rows->dimension, rows->block_rows, &rows->block, outcome) &&
           experiment_expect(&rows->block, outcome) && reference_repeats(rows, outcome);
}

static bool send(huge_call *t, const repetition *rows, verdict *outcome) {
    for (int i = 0; i < t->bound.call.input_count; i++) {
        region *input = &t->inputs[i];
        if (!region_open(input, t->on, desc_bytes(&t->stored[i]), outcome)) return false;
        t->bound.inputs[i].data = input->data;
        const tensor *block = &rows->block.inputs[i];
        const size_t size = desc_bytes(&block->desc);
        for (size_t done = 0; done < input->size; done += size) {
            if (!region_write(input, done, MIN(size, input->size - done), block->data, outcome))
                return false;
        }
    }
    for (int i = 0; i < t->bound.call.output_count; i++) {
        region *output = &t->outputs[i];
        if (!region_open(output, t->on, desc_bytes(&t->specs[i].desc), outcome) ||
            !region_spoil(output, 0, output->size, outcome)) {
            return false;
        }
        t->bound.outputs[i].data = output->data;
    }
    return true;
}

/* Most kernels give the same bits for each block, and then only the first needs the judge. The
 * rows that the last block lacks are the reference's. */
static bool judge_block(const huge_call *t, repetition *rows, int64_t index, launcher *on,
                        verdict *outcome) {
    launched result = {0};
    bool is_known = index > 0;
    for (int i = 0; i < t->bound.call.output_count; i++) {
        const tensor *seen = &rows->seen[i];
        const size_t size = desc_bytes(&seen->desc), offset = (size_t)index * size;
        const size_t present = MIN(size, t->outputs[i].size - offset);
        if (!region_read(&t->outputs[i], offset, present, seen->data, outcome)) return false;
        memcpy(seen->data + present, rows->block.expected[i].data + present, size - present);
        is_known = is_known && memcmp(seen->data, rows->accepted[i].data, present) == 0;
        result.outputs[i] = *seen;
    }
    if (is_known) return true;
    if (!experiment_judge(&rows->block, on, &result, outcome)) {
        g_autofree char *place =
            g_strdup_printf("counting from row %" PRId64 ", ", index * rows->block_rows);
        return verdict_prefix(outcome, place);
    }
    for (int i = 0; i < t->bound.call.output_count; i++)
        memcpy(rows->accepted[i].data, rows->seen[i].data, desc_bytes(&rows->seen[i].desc));
    return true;
}

static bool input_is_intact(const region *input, const tensor *block, const char *name,
                            verdict *outcome) {
    const size_t size = desc_bytes(&block->desc);
    g_autofree char *seen = g_malloc(size);
    for (size_t done = 0; done < input->size; done += size) {
        const size_t part = MIN(size, input->size - done);
        if (!region_read(input, done, part, seen, outcome)) return false;
        if (memcmp(seen, block->data, part) != 0)
            return verdict_set(outcome, STATUS_FAIL, "wrote to the read-only input %s", name);
    }
    return region_check_guard(input, name, outcome);
}

static bool judge(const huge_call *t, repetition *rows, launcher *on, verdict *outcome) {
    for (int i = 0; i < t->bound.call.output_count; i++) {
        const tensor_desc *desc = &rows->block.expected[i].desc;
        if (!tensor_allocate(&rows->seen[i], desc) || !tensor_allocate(&rows->accepted[i], desc))
            return verdict_set(outcome, STATUS_SKIPPED, "no host memory for the answer");
        if (!region_check_guard(&t->outputs[i], t->specs[i].name, outcome)) return false;
    }
    for (int64_t index = 0; index * rows->block_rows < rows->rows; index++) {
        if (!judge_block(t, rows, index, on, outcome)) return false;
    }
    for (int i = 0; i < t->bound.call.input_count; i++) {
        const char *name = operation_input(t->test->request.op, i)->name;
        if (!input_is_intact(&t->inputs[i], &rows->block.inputs[i], name, outcome)) return false;
    }
    return region_check_guard(&t->scratch, "the scratch memory", outcome);
}

void rows_perform(const test_case *test, launcher *on, verdict *outcome) {
    experiment staged;
    experiment_stage(test, &staged);
    g_auto(huge_call) t = {.test = test};
    g_auto(repetition) rows = {0};
    if (experiment_is_supported(&staged, on, outcome) && make_block(&rows, test, outcome) &&
        huge_call_offer(&t, on, outcome) && send(&t, &rows, outcome) &&
        huge_call_run(&t, outcome)) {
        judge(&t, &rows, on, outcome);
    }
}
