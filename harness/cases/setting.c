#include "harness/cases/setting.h"

#include "harness/worker/guard.h"

#define MOST_POSITION (INT64_C(1) << 40)

static const char *const exact_fills[] = {
    "ones",    "zeros", "positive",    "negative", "small",     "sparse",    "ramp",
    "falling", "saw",   "falling_saw", "ties",     "scaled",    "close",     "low_half",
    "byte",    "wide",  "rounded",     "distant",  "subnormal", "landmarks", NULL};

static const char *const declared_fills[] = {
    "random",    "ones",     "positive", "negative", "small",   "tiny",       "spread",   "large",
    "high_mean", "low_mean", "ramp",     "falling",  "uneven",  "constant",   "ties",     "zeros",
    "sparse",    "wide",     "halves",   "far_high", "far_low", "far_spread", "distinct", NULL};

static const setting_spec kinds[SETTING_COUNT] = {
    [SET_FILL] = {"fill", exact_fills, 0},
    [SET_MARK] = {"mark",
                  WORDS("none", "zero", "high", "low", "highest", "lowest", "extremes", "nzero",
                        "zeros", "inf", "ninf", "nan", "nnan", "nans", "mixed", "special"),
                  0},
    [SET_WHERE] = {"where",
                   WORDS("at", "last", "all", "head", "tail", "twice", "period", "once", "sparse",
                         "half", "lines", "ragged"),
                   0},
    [SET_AT] = {"at", NULL, MOST_POSITION},
    [SET_ALONG] = {"along", WORDS("last", "0", "1", "2", "3", "4"), 0},
    [SET_SPLIT] = {"split", NULL, MOST_POSITION},
    [SET_THEN] = {"then", exact_fills, 0},
    [SET_LAYOUT] = {"layout",
                    WORDS("dense", "stepped", "reversed", "broadcast", "mixed", "padded", "pitched",
                          "transposed", "flipped", "smeared", "permuted", "mirrored", "sliced",
                          "repeated", "far", "farther"),
                    0},
    [SET_OFFSET] = {"offset", NULL, MOST_OFFSET},
    [SET_OUT_OFFSET] = {"out_offset", NULL, MOST_OFFSET},
    [SET_GUARD] = {"guard", guard_names, 0},
    [SET_STATE] = {"state",
                   WORDS("fresh", "twice", "after_other", "after_large", "after_sibling",
                         "after_many"),
                   0},
    [SET_LAUNCH] = {"launch", NULL, UINT32_MAX},
    [SET_SEED] = {"seed", NULL, INT64_MAX - 1},
};

int layout_least_rank(layout kind) {
    switch (kind) {
    case LAYOUT_DENSE: return 0;
    case LAYOUT_STEPPED:
    case LAYOUT_REVERSED:
    case LAYOUT_BROADCAST:
    case LAYOUT_MIXED:
    case LAYOUT_FAR:
    case LAYOUT_FARTHER: return 1;
    default: return 2;
    }
}

static setting_spec prefixed(setting kind, const char *prefix, const char *joint) {
    setting_spec made = kinds[kind];
    g_autofree char *name = made.name ? g_strconcat(prefix, joint, made.name, NULL) : NULL;
    made.name = g_intern_string(name);
    return made;
}

static void describe_classic(const operation *op, setting_spec *all) {
    all[SET_ALONG].name = NULL;
    all[SET_PATTERN] = op->hooks->patterns[0];
    all[SET_PATTERN_2] = op->hooks->patterns[1];
    all[SET_THEN_PATTERN] = op->hooks->patterns[2];
    all[SET_OTHER_LAYOUT] = prefixed(SET_LAYOUT, "other", "_");
    all[SET_OTHER_OFFSET] = prefixed(SET_OFFSET, "other", "_");
    all[SET_OUT_OFFSET + 1] = prefixed(SET_OUT_OFFSET, "other", "_");
}

static void describe_declared(const operation *op, setting_spec *all) {
    const signature *known = &op->signature;
    for (int i = 0; i < known->input_count; i++) {
        for (setting kind = 0; kind < SETTINGS_PER_INPUT; kind++) {
            setting_spec *made = &all[input_setting(op, i, kind)];
            *made = prefixed(kind, known->inputs[i].name, ".");
            if (made->words == exact_fills && !operation_input_is_exact(op, i))
                made->words = declared_fills;
            if (kind == SET_ALONG && op->axis_param) made->name = NULL;
        }
    }
    if (op->hooks) all[SET_PATTERN] = op->hooks->patterns[0];
    for (int i = 0; i < known->output_count; i++) {
        all[SET_OUT_OFFSET + i] = prefixed(SET_OUT_OFFSET, known->outputs[i].name, ".");
    }
}

const setting_spec *settings_describe(operation *op) {
    setting_spec *all = g_memdup2(kinds, sizeof kinds);
    g_ptr_array_add(op->allocations, all);
    (op->classic ? describe_classic : describe_declared)(op, all);
    return all;
}

int setting_find(const operation *op, const char *name) {
    int found = -1;
    for (int i = 0; i < SETTING_COUNT; i++) {
        const char *known = op->settings[i].name;
        if (known == NULL || (known[0] | 0x20) != (name[0] | 0x20)) continue;
        if (strcmp(known, name) == 0) return i;
        if (g_ascii_strcasecmp(known, name) == 0) found = i;
    }
    return found;
}

int setting_find_kind(const operation *op, const char *name) {
    for (setting kind = 0; kind <= SET_OUT_OFFSET && !op->classic; kind++) {
        if (!kinds[kind].name || !op->settings[kind].name) continue;
        if (g_ascii_strcasecmp(kinds[kind].name, name) == 0) return kind;
    }
    return -1;
}

bool setting_parse(const operation *op, setting which, const char *text, int64_t *value,
                   GError **error) {
    const setting_spec *spec = &op->settings[which];
    if (spec->words == NULL) return integer_parse(spec->name, text, 0, spec->most, value, error);
    int word = 0;
    if (!word_parse(spec->name, spec->words, text, &word, error)) return false;
    *value = word;
    return true;
}

void setting_append(GString *text, const operation *op, setting which, int64_t value) {
    if (op->settings[which].words) {
        g_string_append(text, op->settings[which].words[value]);
    } else {
        integer_append(text, value);
    }
}
