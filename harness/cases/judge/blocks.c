#include "harness/cases/judge/blocks.h"

#include "harness/cases/dimension.h"
#include "harness/cases/judge/independence.h"

#include <inttypes.h>

#define BLOCK_WORK 0x1p24
#define LEAST_WORK 0x1p28 /* that is judged, if there is so much */

enum { BLOCK_ELEMENTS = 1 << 16, JUDGED_WORK_PER_ELEMENT = 32 };

/* The outermost, or -1. An inner one may be independent and yet count its positions, as a causal
 * mask does. */
static int dimension_to_cut(const request *call) {
    return __builtin_ffsll((long long)independent_dimensions(call)) - 1;
}

/* With no axis, it is a copy of the whole. */
static bool cut_block(tensor *block, const tensor *whole, int axis, int64_t start, int64_t rows) {
    tensor_desc desc = whole->desc;
    if (axis >= 0) desc.shape[axis] = rows;
    if (!tensor_allocate(block, &desc)) return false;
    size_t slabs = 1;
    for (int before = 0; before < axis; before++) slabs *= (size_t)desc.shape[before];
    const size_t size = desc_bytes(&desc) / slabs, pitch = desc_bytes(&whole->desc) / slabs;
    const char *from = whole->data + (axis < 0 ? 0 : size / (size_t)rows * (size_t)start);
    for (size_t slab = 0; slab < slabs; slab++)
        memcpy(block->data + slab * size, from + slab * pitch, size);
    return true;
}

static bool judge_block(const experiment *data, const tensor *outputs, int dimension, int64_t start,
                        int64_t rows, verdict *outcome) {
    const request *call = &data->request;
    const signature *known = &call->op->signature;
    g_auto(experiment) block = {.request = *call};
    g_auto(wide_call) seen = {0};
    if (dimension >= 0) request_set_dimension(&block.request, dimension, rows);
    request_shape_inputs(&block.request, NULL);
    bool has_memory = true;
    for (int i = 0; i < call->input_count; i++) {
        const int axis =
            dimension < 0 ? -1 : dimension_axis(call, request_input(call, i), dimension);
        has_memory &= cut_block(&block.inputs[i], &data->inputs[i], axis, start, rows);
    }
    launched result = {0};
    for (int i = 0; i < known->output_count; i++) {
        const int axis = dimension < 0 ? -1 : dimension_axis(call, &known->outputs[i], dimension);
        has_memory &= cut_block(&seen.outputs[i], &outputs[i], axis, start, rows);
        result.outputs[i] = seen.outputs[i];
    }
    if (!has_memory) return verdict_set(outcome, STATUS_SKIPPED, "no host memory for the answer");
    if (experiment_expect(&block, outcome) && experiment_judge(&block, NULL, &result, outcome))
        return true;
    g_autofree char *place = g_strdup_printf("counting from position %" PRId64 ", ", start);
    return start > 0 && verdict_prefix(outcome, place);
}

bool judge_in_blocks(const experiment *data, const tensor *outputs, verdict *outcome) {
    const request *call = &data->request;
    const int dimension = dimension_to_cut(call);
    const int64_t rows = dimension < 0 ? 1 : request_dimension(call, dimension);
    const double elements = (double)desc_count(request_main(call)), work = request_work(call);
    const double share = MIN(BLOCK_ELEMENTS / elements, BLOCK_WORK / work);
    const int64_t block_rows = (int64_t)CLAMP(share * (double)rows, 1, (double)rows);
    const int64_t blocks = (rows + block_rows - 1) / block_rows;
    const double affordable = MAX(LEAST_WORK, JUDGED_WORK_PER_ELEMENT * elements) / work;
    const int64_t judged = (int64_t)MIN(MAX(affordable * (double)blocks, 2), (double)blocks);
    for (int64_t i = 0; i < judged; i++) {
        const int64_t start = i * (blocks - 1) / MAX(judged - 1, 1) * block_rows;
        if (!judge_block(data, outputs, dimension, start, MIN(block_rows, rows - start), outcome))
            return false;
    }
    return true;
}
