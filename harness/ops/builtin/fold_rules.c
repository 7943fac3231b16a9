#include "harness/ops/builtin/fold_rules.h"

const char *const fold_combines[] = {"sum", "product", "min",          "max", "count",
                                     "all", "any",     "last_nonzero", NULL};
const char *const scan_combines[] = {"sum", "product", "min", "max", "last_nonzero", NULL};
const char *const fold_nan_rules[] = {"propagate", "skip", "skip_unless_all",
                                      "replace",   "none", NULL};

seam_combine request_combine(const request *call) {
    const char *word = call->op->params[0].words[(int)call->params[0]];
    int index = 0;
    while (strcmp(fold_combines[index], word) != 0) index++;
    return index;
}

seam_fold request_fold(const request *call) {
    seam_param params[MAX_PARAMS + MAX_EXTENTS];
    const seam_call bound = {.params = params, .param_count = request_bind_params(call, params)};
    return seam_fold_of(&bound);
}

bool nan_rule_takes_nan(const request *call) { return !request_is(call, "nan", "none"); }

static bool accumulates(seam_combine combine) {
    return combine == SEAM_SUM || combine == SEAM_PRODUCT;
}

const char *fold_combine_rule(const request *call) {
    const seam_type type = request_main(call)->type;
    const seam_combine combine = request_combine(call);
    if (seam_is_complex(type) && combine != SEAM_SUM) return "complex values take only combine=sum";
    if (!seam_is_integer(type) && combine == SEAM_LAST_NONZERO) {
        return "combine=last_nonzero is for integers";
    }
    return NULL;
}

const char *fold_axis_rule(const request *call) {
    return request_number(call, "axis") < request_main(call)->rank
               ? NULL
               : "axis must be less than the rank of the values";
}

const char *fold_nan_rule(const request *call) {
    if (request_is(call, "nan", "none")) return NULL;
    const seam_combine combine = request_combine(call);
    const bool orders = combine == SEAM_MIN || combine == SEAM_MAX;
    if (seam_is_integer(request_main(call)->type) || !(orders || accumulates(combine))) {
        return "nan must be none for integers, and for count, all and any";
    }
    if (request_is(call, "nan", "replace") && orders) return "nan=replace is for sum and product";
    if (request_is(call, "nan", "skip_unless_all") &&
        (!orders || request_number(call, "exclusive"))) {
        return "nan=skip_unless_all is for min and max, and not for an exclusive scan";
    }
    return NULL;
}

const char *fold_nan_value_rule(const request *call) {
    const double value = request_number(call, "nan_value");
    if (!request_is(call, "nan", "replace"))
        return value == 0 ? NULL : "nan_value needs nan=replace";
    return type_holds(request_main(call)->type, value)
               ? NULL
               : "nan_value must be exact in the input's type";
}

const char *fold_init_rule(const request *call) {
    const double init = request_number(call, "init");
    if (!request_number(call, "has_init")) return init == 0 ? NULL : "init needs has_init=1";
    const seam_combine combine = request_combine(call);
    if ((combine == SEAM_ALL || combine == SEAM_ANY) && init != 0 && init != 1) {
        return "init must be 0 or 1 for all and any";
    }
    return !isnan(init) && type_holds(fold_output(call).type, init)
               ? NULL
               : "init must be a number that is exact in the output type";
}

const char *fold_out_type_rule(const request *call) {
    const seam_type input = request_main(call)->type, output = call->out_type;
    if (!accumulates(request_combine(call)))
        return "only sum and product have a choice of output type";
    const bool is_long = seam_is_integer(input) && (output == SEAM_I64 || output == SEAM_U64);
    return output == input || output == seam_accumulator(input) || is_long
               ? NULL
               : "the output type must be the default, the input's, or for integers i64 or u64";
}

const char *fold_in_place_rule(const request *call) {
    if (request_is(call, "in_place", "none")) return NULL;
    const tensor_desc output = fold_output(call);
    const tensor_desc *input =
        request_is(call, "in_place", "keys") ? &call->inputs[0] : request_main(call);
    return input->type == output.type && input->rank == output.rank
               ? NULL
               : "an in_place input must have the type and rank of the output";
}

tensor_desc fold_output(const request *call) {
    tensor_desc output = *request_main(call);
    output.type = call->out_type == DEFAULT_TYPE
                      ? seam_fold_type(request_combine(call), output.type)
                      : call->out_type;
    return output;
}

int fold_adjust_outputs(const request *call, output_spec *outputs, int count) {
    outputs[count - 1 - outputs[count - 1].is_count].desc.type = fold_output(call).type;
    return count;
}
