/* The parameters that reduce, arg_reduce, scan and the by-key operations share, as plain values. */
#ifndef SEAM_FOLD_H
#define SEAM_FOLD_H

#include <seam/tensor.h>

typedef enum seam_combine {
    SEAM_SUM,
    SEAM_PRODUCT,
    SEAM_MIN,
    SEAM_MAX,
    SEAM_COUNT,
    SEAM_ALL,
    SEAM_ANY,
    SEAM_LAST_NONZERO
} seam_combine;

typedef enum seam_nan_rule {
    SEAM_NAN_PROPAGATE,
    SEAM_NAN_SKIP,
    SEAM_NAN_SKIP_UNLESS_ALL,
    SEAM_NAN_REPLACE,
    SEAM_NAN_NONE
} seam_nan_rule;

typedef struct seam_fold {
    seam_combine combine;
    seam_nan_rule nan;
    int axis;
    bool exclusive;
    bool has_init;
    double init;
    double nan_value;
} seam_fold;

/* The position of the parameter's value among `words`, which end in NULL; 0 if it is absent. */
static inline int seam_word_index(const seam_call *call, const char *name,
                                  const char *const *words) {
    const char *text = seam_text(call, name);
    for (int i = 0; words[i] != NULL; i++) {
        if (strcmp(words[i], text) == 0) return i;
    }
    return 0;
}

static inline seam_fold seam_fold_of(const seam_call *call) {
    static const char *const combines[] = {"sum", "product", "min",          "max", "count",
                                           "all", "any",     "last_nonzero", NULL};
    static const char *const rules[] = {"propagate", "skip", "skip_unless_all",
                                        "replace",   "none", NULL};
    seam_fold fold;
    fold.combine = (seam_combine)seam_word_index(call, "combine", combines);
    fold.nan = (seam_nan_rule)seam_word_index(call, "nan", rules);
    fold.axis = (int)seam_int(call, "axis");
    fold.exclusive = seam_int(call, "exclusive") != 0;
    fold.has_init = seam_int(call, "has_init") != 0;
    fold.init = seam_real(call, "init");
    fold.nan_value = seam_real(call, "nan_value");
    return fold;
}

/* The output type of `combine`, unless the call asks for another accumulator. */
static inline seam_type seam_fold_type(seam_combine combine, seam_type input) {
    if (combine == SEAM_SUM || combine == SEAM_PRODUCT) return seam_accumulator(input);
    if (combine == SEAM_COUNT) return SEAM_U32;
    if (combine == SEAM_ALL || combine == SEAM_ANY) return SEAM_U8;
    return input;
}

#endif
