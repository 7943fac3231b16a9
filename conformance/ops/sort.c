#include "conformance/generate/generate.h"
#include "reference/reference.h"

#include <stdlib.h>

enum { VALUES_INDEX, VALUES_SCRAMBLED };

static void shape_values(test_case *of) {
    const seam_type type = of->request.inputs[1].type;
    of->request.inputs[1] = of->request.inputs[0];
    of->request.inputs[1].type = type;
}

static const char *objection(const test_case *of, setting which) {
    return which == SET_PATTERN && of->request.input_count == 1 ? "needs a second input" : NULL;
}

/* Libraries take short cuts for input that is in order, in the opposite order, or nearly so. */
static void presort(test_case *of, const theme *wanted, dice *random) {
    const bool is_opposite = wanted->aim != AIM_PLACE && dice_chance(random, 50);
    const bool falls = request_number(&of->request, "descending") != is_opposite;
    of->settings[SET_FILL] = falls ? FILL_FALLING_SAW : FILL_SAW;
    if (wanted->aim == AIM_PLACE) return;
    of->settings[SET_AT] = 0;
    if (dice_chance(random, 70)) return;
    of->settings[SET_MARK] = falls ? MARK_HIGHEST : MARK_LOWEST;
    of->settings[SET_WHERE] = WHERE_LAST;
}

/* Ties show stability, and the largest key is what a partial tile is padded with. */
static void choose(test_case *of, const theme *wanted, dice *random) {
    static const fill revealing[] = {FILL_WIDE, FILL_SMALL, FILL_WIDE, FILL_TIES, FILL_BYTE};
    of->settings[SET_PATTERN] = dice_chance(random, 70) ? VALUES_SCRAMBLED : VALUES_INDEX;
    if (wanted->aim == AIM_FREE) return;
    /* Round 0 of a sweep is never presorted, so that each length is also shuffled. */
    const bool may_presort = wanted->round > 0 && case_main(of)->rank == 1;
    if (wanted->aim == AIM_PLACE || (may_presort && dice_chance(random, 15))) {
        presort(of, wanted, random);
        return;
    }
    of->settings[SET_FILL] = DICE_PICK(random, revealing);
    if (dice_chance(random, 50)) {
        const bool has_nans = !request_is(&of->request, "nan", "none");
        of->settings[SET_MARK] = has_nans ? MARK_MIXED : MARK_EXTREMES;
        of->settings[SET_WHERE] = dice_chance(random, 50) ? WHERE_SPARSE : WHERE_HALF;
    }
}

/* Every value is different, so each says where it came from. */
static void finish(const test_case *of, const tensor *inputs) {
    if (of->request.input_count == 1) return;
    const line values = tensor_flat(&inputs[1]);
    const uint64_t odd =
        of->settings[SET_PATTERN] == VALUES_INDEX ? 1 : UINT64_C(0xD1342543DE82EF95);
    for (int64_t i = 0; i < values.length; i++) line_set_integer(values, i, (uint64_t)i * odd);
}

typedef struct pair {
    uint64_t bits[2];
} pair;

static int compare_pairs(const void *a, const void *b) { return memcmp(a, b, sizeof(pair)); }

static pair *sorted_pairs(const tensor *outputs, int count, int64_t from, int64_t to) {
    pair *pairs = g_new0(pair, to - from);
    for (int output = 0; output < count; output++) {
        const line all = tensor_flat(&outputs[output]);
        for (int64_t i = from; i < to; i++) {
            pairs[i - from].bits[output] = bits_load(all.type, line_at(all, i));
        }
    }
    qsort(pairs, (size_t)(to - from), sizeof *pairs, compare_pairs);
    return pairs;
}

static void excuse_tie(const tensor *observed, const tensor *expected, int count, int64_t from,
                       int64_t to) {
    g_autofree pair *got = sorted_pairs(observed, count, from, to);
    g_autofree pair *wanted = sorted_pairs(expected, count, from, to);
    if (memcmp(got, wanted, (size_t)(to - from) * sizeof *got) != 0) return;
    for (int output = 0; output < count; output++) {
        const line into = tensor_flat(&expected[output]), source = tensor_flat(&observed[output]);
        memcpy(line_at(into, from), line_at(source, from), (size_t)((to - from) * into.step));
    }
}

/* With stable=0, the pairs whose keys tie may come in any order. */
static void excuse(const experiment *of, const tensor *observed, const tensor *expected) {
    if (request_number(&of->request, "stable")) return;
    bound_call bound;
    request_bind_host(&of->request, of->inputs, expected, &bound);
    const ordering order = ordering_of(&bound.call);
    const line keys = tensor_flat(&expected[0]);
    const int64_t row = expected[0].form.shape[expected[0].form.rank - 1];
    for (int64_t from = 0, to = 1; from < keys.length; from = to++) {
        const uint64_t rank = sort_rank(&order, keys.type, line_at(keys, from));
        while (to % row != 0 && sort_rank(&order, keys.type, line_at(keys, to)) == rank) to++;
        if (to - from > 1) excuse_tie(observed, expected, of->request.input_count, from, to);
    }
}

const examiner examiner_sort = {
    .patterns = {{"values", WORDS("index", "scrambled"), 0}},
    .domain = DOMAIN_MOVE,
    .works_on_rows = true,
    .staple = SEAM_U32,
    .sweeps = 2,
    .expense = 3,
    .shape_other = shape_values,
    .objection = objection,
    .choose = choose,
    .finish = finish,
    .excuse = excuse,
};
