/* The settings of a case: everything about it that is not part of the call's signature.
 *
 * What an id generates is frozen. New words go at the end of their lists, and a new setting must
 * change nothing at 0. docs/cases.md describes each of them. */
#ifndef SEAM_CASES_SETTING_H
#define SEAM_CASES_SETTING_H

#include "harness/ops/operation.h"

typedef enum setting {
    /* The main input's. The other inputs' follow, in blocks of the same order. */
    SET_FILL,
    SET_MARK,
    SET_WHERE,
    SET_PATTERN, /* an exact operation names its patterns, and their words */
    SET_PATTERN_2,
    SET_AT,
    SET_ALONG,
    SET_SPLIT,
    SET_THEN,
    SET_THEN_PATTERN,
    SET_LAYOUT,
    SET_OFFSET,
    SETTINGS_PER_INPUT,

    SET_OTHER_LAYOUT = SETTINGS_PER_INPUT + SET_LAYOUT,
    SET_OTHER_OFFSET,

    SET_OUT_OFFSET = MAX_INPUTS * SETTINGS_PER_INPUT, /* one for each output */
    SET_GUARD = SET_OUT_OFFSET + MAX_OUTPUTS,
    SET_STATE,
    SET_LAUNCH,
    SET_SEED,
    SETTING_COUNT
} setting;

/* An input's own copy of a setting of the main input. */
static inline setting input_setting(const operation *op, int input, setting kind) {
    const int block = input == op->main_input ? 0 : input + (input < op->main_input);
    return block * SETTINGS_PER_INPUT + kind;
}

/* The input that it belongs to, or -1. */
static inline int setting_input(const operation *op, setting which) {
    const int block = (int)which / SETTINGS_PER_INPUT;
    if (which >= SET_OUT_OFFSET) return -1;
    return block == 0 ? op->main_input : block - (block <= op->main_input);
}

/* The main input's or the first output's setting of the same kind. */
static inline setting setting_kind(setting which) {
    if (which < SET_OUT_OFFSET) return which % SETTINGS_PER_INPUT;
    return which < SET_GUARD ? SET_OUT_OFFSET : which;
}

static inline bool setting_is_offset(setting which) {
    return setting_kind(which) == SET_OFFSET || setting_kind(which) == SET_OUT_OFFSET;
}

static inline bool setting_is_layout(setting which) { return setting_kind(which) == SET_LAYOUT; }

/* Whether it says what a tensor holds, and not where it lies or how it is run. */
static inline bool setting_is_value(setting which) { return setting_kind(which) < SET_LAYOUT; }

/* The exact fills, */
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

/* and those of the rest, which stay within an input's declared values. */
typedef enum declared_fill {
    DECLARED_RANDOM,
    DECLARED_ONES,
    DECLARED_POSITIVE,
    DECLARED_NEGATIVE,
    DECLARED_SMALL,
    DECLARED_TINY,
    DECLARED_SPREAD,
    DECLARED_LARGE,
    DECLARED_HIGH_MEAN,
    DECLARED_LOW_MEAN,
    DECLARED_RAMP,
    DECLARED_FALLING,
    DECLARED_UNEVEN,
    DECLARED_CONSTANT,
    DECLARED_TIES,
    DECLARED_ZEROS,
    DECLARED_SPARSE,
    DECLARED_WIDE,
    DECLARED_HALVES,
    DECLARED_COMMON_COUNT,
    DECLARED_FAR_HIGH = DECLARED_COMMON_COUNT, /* these three are for an input that goes far */
    DECLARED_FAR_LOW,
    DECLARED_FAR_SPREAD,
    DECLARED_DISTINCT, /* indices that collide as seldom as they can */
    DECLARED_FILL_COUNT
} declared_fill;

/* How many of an input's fills the suites try. */
static inline int planned_fill_count(const operation *op, int input) {
    if (operation_input_is_exact(op, input)) return FILL_LANDMARKS;
    const bool has_more = op->is_builtin || operation_input(op, input)->values.goes_far;
    return has_more ? DECLARED_FILL_COUNT : DECLARED_COMMON_COUNT;
}

typedef enum mark {
    MARK_NONE,
    MARK_ZERO,
    MARK_HIGH,
    MARK_LOW,
    MARK_HIGHEST,
    MARK_LOWEST,
    MARK_EXTREMES,
    MARK_NZERO,
    MARK_ZEROS,
    MARK_INF,
    MARK_NINF,
    MARK_NAN,
    MARK_NNAN,
    MARK_NANS,
    MARK_MIXED,
    MARK_SPECIAL, /* any of the input's declared special values */
    MARK_COUNT
} mark;

static inline bool mark_has_nan(mark kind) {
    return kind == MARK_NAN || kind == MARK_NNAN || kind == MARK_NANS || kind == MARK_MIXED;
}

static inline bool mark_is_not_finite(mark kind) {
    return mark_has_nan(kind) || kind == MARK_INF || kind == MARK_NINF;
}

static inline bool mark_is_for_floats(mark kind) {
    return mark_is_not_finite(kind) || kind == MARK_NZERO || kind == MARK_ZEROS;
}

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
    WHERE_HALF,
    WHERE_LINES, /* every other line, whole */
    WHERE_RAGGED /* the start or the end of each line, up to a position of its own */
} where;

typedef enum layout {
    LAYOUT_DENSE,
    LAYOUT_STEPPED,
    LAYOUT_REVERSED,
    LAYOUT_BROADCAST,
    LAYOUT_MIXED,
    LAYOUT_PADDED,
    LAYOUT_PITCHED,
    LAYOUT_TRANSPOSED,
    LAYOUT_FLIPPED,
    LAYOUT_SMEARED,
    LAYOUT_PERMUTED,
    LAYOUT_MIRRORED,
    LAYOUT_SLICED,
    LAYOUT_REPEATED,
    LAYOUT_FAR,
    LAYOUT_FARTHER,
    LAYOUT_COUNT
} layout;

static inline bool layout_is_far(layout kind) {
    return kind == LAYOUT_FAR || kind == LAYOUT_FARTHER;
}

int layout_least_rank(layout kind);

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

/* The names and words of an operation's settings, which it then owns. */
const setting_spec *settings_describe(operation *op);

/* The setting's position, or -1. */
int setting_find(const operation *op, const char *name);

/* For a name such as "layout" that stands for "x.layout" of any input: its kind, or -1. */
int setting_find_kind(const operation *op, const char *name);

bool setting_parse(const operation *op, setting which, const char *text, int64_t *value,
                   GError **error);
void setting_append(GString *text, const operation *op, setting which, int64_t value);

#endif
