#include "core/request.h"

static const char *bins_rule(const request *of) {
    return request_number(of, "bins") >= 1 ? NULL : "bins must be at least 1";
}

static bool is_limit(const request *of, const char *name) {
    const double limit = request_number(of, name);
    const seam_type type = of->inputs[0].type;
    return isfinite(limit) && type_holds(SEAM_F32, limit) &&
           (seam_is_integer(type) || type_holds(type, limit));
}

static const char *max_rule(const request *of) {
    if (!is_limit(of, "min") || !is_limit(of, "max")) {
        return "min and max must be finite, and exact in f32 and in a floating input's type "
               "(0.125 is, 0.1 is not)";
    }
    return request_number(of, "min") < request_number(of, "max") ? NULL
                                                                 : "min must be less than max";
}

static const char *upper_rule(const request *of) {
    return request_is(of, "upper", "open") && request_is(of, "outside", "clamp")
               ? "upper=open needs outside=drop"
               : NULL;
}

static const char *nan_rule(const request *of) {
    return seam_is_integer(of->inputs[0].type) && !request_is(of, "nan", "none")
               ? "nan must be none for integers"
               : NULL;
}

static const char *precision_rule(const request *of) {
    return of->inputs[0].type == SEAM_F32 && !request_is(of, "precision", "f32")
               ? "precision must be f32 for f32 samples"
               : NULL;
}

static int outputs(const request *of, output_spec *out) {
    form counts = of->inputs[0];
    counts.type = SEAM_U32;
    counts.rank = MAX(counts.rank - 1, 1);
    counts.shape[counts.rank - 1] = (int64_t)request_number(of, "bins");
    out[0] = (output_spec){.name = "counts", .form = counts};
    return 1;
}

const signature signature_histogram = {
    .name = "histogram",
    .summary = "counts the samples of the last two axes in even bins",
    .inputs = {{"samples", REAL_TYPES, 1, SEAM_MAX_RANK, false}},
    .params =
        {
            {"bins", PARAM_INTEGER, NULL, bins_rule, true},
            {"min", PARAM_REAL, NULL, NULL, true},
            {"max", PARAM_REAL, NULL, max_rule, true},
            {"outside", PARAM_WORD, WORDS("clamp", "drop"), NULL, false},
            {"upper", PARAM_WORD, WORDS("closed", "open"), upper_rule, false},
            {"nan", PARAM_WORD, WORDS("skip", "none"), nan_rule, false},
            {"precision", PARAM_WORD, WORDS("f32", "input"), precision_rule, false},
        },
    .outputs = outputs,
};
