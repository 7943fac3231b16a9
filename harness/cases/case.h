/* A case: a small value from which a whole experiment is rebuilt. It prints as its id.
 *
 * What an id generates is frozen. New words go at the end of their lists, and a new setting must
 * change nothing at 0. docs/cases.md describes each of them. */
#ifndef SEAM_CASES_CASE_H
#define SEAM_CASES_CASE_H

#include "harness/ops/request.h"

typedef enum setting {
    SET_FILL,
    SET_MARK,
    SET_WHERE,
    SET_PATTERN,   /* the operation names these two, */
    SET_PATTERN_2, /* and their words */
    SET_AT,
    SET_LAYOUT,
    SET_OFFSET,
    SET_OTHER_LAYOUT,
    SET_OTHER_OFFSET,
    SET_OUT_OFFSET,
    SET_OTHER_OUT_OFFSET,
    SET_GUARD,
    SET_STATE,
    SET_LAUNCH,
    SET_SEED,
    SETTING_COUNT
} setting;

static inline bool setting_is_offset(setting which) {
    return which == SET_OFFSET || (which >= SET_OTHER_OFFSET && which <= SET_OTHER_OUT_OFFSET);
}

static inline bool setting_is_layout(setting which) {
    return which == SET_LAYOUT || which == SET_OTHER_LAYOUT;
}

typedef enum fill {
    FILL_ONES,
    FILL_ZEROS,
    FILL_POSITIVE,
    FILL_NEGATIVE,
    FILL_SMALL,
    FILL_SPARSE,
    FILL_RAMP,
    FILL_FALLING,
    FILL_SAW,
    FILL_FALLING_SAW,
    FILL_TIES,
    FILL_SCALED,
    FILL_CLOSE,
    FILL_LOW_HALF,
    FILL_BYTE,
    FILL_WIDE,
    FILL_ROUNDED,
    FILL_DISTANT,
    FILL_SUBNORMAL,
    FILL_LANDMARKS /* the huge suite's own */
} fill;

typedef enum mark {
    MARK_NONE,
    MARK_ZERO,
    MARK_HIGH,
    MARK_LOW,
    MARK_HIGHEST,
    MARK_LOWEST,
    MARK_EXTREMES,
    MARK_NZERO, /* from here on, for floats only */
    MARK_ZEROS,
    MARK_INF,
    MARK_NINF,
    MARK_NAN, /* from here on, NaNs */
    MARK_NNAN,
    MARK_NANS,
    MARK_MIXED
} mark;

typedef enum where {
    WHERE_AT,
    WHERE_LAST,
    WHERE_ALL,
    WHERE_HEAD,
    WHERE_TAIL,
    WHERE_TWICE,
    WHERE_PERIOD,
    WHERE_ONCE,
    WHERE_SPARSE,
    WHERE_HALF
} where;

typedef enum layout {
    LAYOUT_DENSE,
    LAYOUT_STEPPED,
    LAYOUT_REVERSED,
    LAYOUT_BROADCAST,
    LAYOUT_MIXED,
    LAYOUT_PADDED, /* from here on, for rank 2 and up */
    LAYOUT_PITCHED,
    LAYOUT_TRANSPOSED,
    LAYOUT_FLIPPED,
    LAYOUT_SMEARED,
    LAYOUT_PERMUTED,
    LAYOUT_MIRRORED,
    LAYOUT_SLICED,
    LAYOUT_REPEATED,
    LAYOUT_COUNT
} layout;

typedef enum history {
    STATE_FRESH,
    STATE_TWICE,
    STATE_AFTER_OTHER,
    STATE_AFTER_LARGE,
    STATE_AFTER_SIBLING,
    STATE_AFTER_MANY
} history;

/* How far from its aligned start a tensor may be placed, in elements. */
enum { MOST_OFFSET = 4096 };

struct test_case {
    request request;
    int64_t settings[SETTING_COUNT];
};

setting_spec setting_spec_of(const operation *op, setting which);

domain domain_of(const request *call);

/* The setting's position, or -1. */
int setting_find(const operation *op, const char *name);

/* Why the setting cannot have its value in this case, or NULL. */
const char *case_why_invalid(const test_case *test, setting which);

/* Makes the rest agree after a change, by falling back to defaults. False if nothing can. */
bool case_repair(test_case *test);

static inline tensor_desc *case_main(test_case *test) {
    return &test->request.inputs[test->request.op->main_input];
}

/* The axis along which positions such as `at` count, or -1 if they count through all elements. */
int case_axis(const test_case *test);

/* The extent of that axis, or the number of elements. */
int64_t case_length(const test_case *test);

/* The number of elements in its largest tensor. */
int64_t case_size(const test_case *test);

/* Whether any setting of that sort differs from its default. */
bool case_has_any(const test_case *test, bool (*is_of_sort)(setting which));

char *case_id(const test_case *test);
bool case_parse(const char *id, test_case *parsed, GError **error);

#endif
