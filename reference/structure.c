/* `equal` and `hash` extended to a whole call: its name, its parameters and its list of tensors. */
#include "reference/reference.h"

#include <seam/hash.h>

static bool params_equal(const seam_param *a, const seam_param *b) {
    return strcmp(a->name, b->name) == 0 && strcmp(a->text, b->text) == 0 &&
           a->integer == b->integer && real_is_same(a->real, b->real);
}

bool seam_calls_equal(const seam_call *a, const seam_call *b) {
    bool equal = strcmp(a->op, b->op) == 0 && a->param_count == b->param_count &&
                 a->input_count == b->input_count && a->output_count == b->output_count;
    for (int i = 0; equal && i < a->param_count; i++) {
        equal = params_equal(&a->params[i], seam_find_param(b, a->params[i].name));
    }
    for (int i = 0; equal && i < a->output_count; i++) {
        equal = seam_same_type_and_shape(&a->outputs[i], &b->outputs[i]);
    }
    for (int i = 0; equal && i < a->input_count; i++) {
        equal = tensors_equal(&a->inputs[i], &b->inputs[i], 0);
    }
    return equal;
}

static uint64_t mix_text(uint64_t hash, const char *text) {
    do hash = seam_hash_finish(hash, (unsigned char)*text);
    while (*text++);
    return hash;
}

static uint64_t param_hash(const seam_param *param) {
    uint64_t real = 0;
    if (param->real != 0)
        real = isnan(param->real) ? UINT64_MAX : bits_load(SEAM_F64, &param->real);
    const uint64_t hash = mix_text(mix_text(0, param->name), param->text);
    return seam_hash_finish(seam_hash_finish(hash, (uint64_t)param->integer), real);
}

uint64_t seam_call_hash(const seam_call *call) {
    uint64_t params = 0; /* a sum, since their order does not matter */
    for (int i = 0; i < call->param_count; i++) params += param_hash(&call->params[i]);
    uint64_t hash = mix_text(params, call->op);
    for (int i = 0; i < call->output_count; i++) {
        hash = seam_hash_finish(hash, seam_hash_header(&call->outputs[i]));
    }
    for (int i = 0; i < call->input_count; i++) {
        hash = seam_hash_finish(hash, tensor_hash(&call->inputs[i]));
    }
    return hash;
}
