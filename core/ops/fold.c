#include "core/ops/fold.h"

const char *const fold_combines[] = {"sum", "product", "min",          "max", "count",
                                     "all", "any",     "last_nonzero", NULL};
const char *const scan_combines[] = {"sum", "product", "min", "max", "last_nonzero", NULL};
const char *const fold_nan_rules[] = {"propagate", "skip", "skip_unless_all",
                                      "replace",   "none", NULL};

static seam_combine combine_of(const request *of) {
    const char *word = of->op->params[0].words[(int)of->params[0]];
    int index = 0;
    while (strcmp(fold_combines[index], word) != 0) index++;
    return index;
}

static bool accumulates(seam_combine combine) {
    return combine == SEAM_SUM || combine == SEAM_PRODUCT;
}

const char *fold_combine_rule(const request *of) {
    const seam_type type = request_main(of)->type;
    const seam_combine combine = combine_of(of);
    if (seam_is_complex(type) && combine != SEAM_SUM) return "complex values take only combine=sum";
    if (!seam_is_integer(type) && combine == SEAM_LAST_NONZERO) {
        return "combine=last_nonzero is for integers";
    }
    return NULL;
}

const char *fold_axis_rule(const request *of) {
    return request_number(of, "axis") < request_main(of)->rank
               ? NULL
               : "axis must be less than the rank of the values";
}

const char *fold_nan_rule(const request *of) {
    if (request_is(of, "nan", "none")) return NULL;
    const seam_combine combine = combine_of(of);
    const bool orders = combine == SEAM_MIN || combine == SEAM_MAX;
    if (seam_is_integer(request_main(of)->type) || !(orders || accumulates(combine))) {
        return "nan must be none for integers, and for count, all and any";
    }
    if (request_is(of, "nan", "replace") && orders) return "nan=replace is for sum and product";
    if (request_is(of, "nan", "skip_unless_all") && (!orders || request_number(of, "exclusive"))) {
        return "nan=skip_unless_all is for min and max, and not for an exclusive scan";
    }
    return NULL;
}

const char *fold_nan_value_rule(const request *of) {
    const double value = request_number(of, "nan_value");
    if (!request_is(of, "nan", "replace")) return value == 0 ? NULL : "nan_value needs nan=replace";
    return type_holds(request_main(of)->type, value)
               ? NULL
               : "nan_value must be exact in the input's type";
}

const char *fold_init_rule(const request *of) {
    const double init = request_number(of, "init");
    if (!request_number(of, "has_init")) return init == 0 ? NULL : "init needs has_init=1";
    const seam_combine combine = combine_of(of);
    if ((combine == SEAM_ALL || combine == SEAM_ANY) && init != 0 && init != 1) {
        return "init must be 0 or 1 for all and any";
    }
    return !isnan(init) && type_holds(fold_output(of).type, init)
               ? NULL
               : "init must be a number that is exact in the output type";
}

const char *fold_out_type_rule(const request *of) {
    const seam_type input = request_main(of)->type, output = of->out_type;
    if (!accumulates(combine_of(of))) return "only sum and product have a choice of output type";
    const bool is_long = seam_is_integer(input) && (output == SEAM_I64 || output == SEAM_U64);
    return output == input || output == seam_accumulator(input) || is_long
               ? NULL
               : "the output type must be the default, the input's, or for integers i64 or u64";
}

const char *fold_keys_rule(const request *of) {
    return of->inputs[0].shape[0] == of->inputs[1].shape[(int)request_number(of, "axis")]
               ? NULL
               : "there must be one key for each position of the values along axis";
}

const char *fold_in_place_rule(const request *of) {
    if (request_is(of, "in_place", "none")) return NULL;
    const form output = fold_output(of);
    const form *input = request_is(of, "in_place", "keys") ? &of->inputs[0] : request_main(of);
    return input->type == output.type && input->rank == output.rank
               ? NULL
               : "an in_place input must have the type and rank of the output";
}

form fold_output(const request *of) {
    form output = *request_main(of);
    output.type =
        of->out_type == DEFAULT_TYPE ? seam_fold_type(combine_of(of), output.type) : of->out_type;
    return output;
}
