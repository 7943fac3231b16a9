/* Finds at which sizes a shrunk case fails, and puts that into words. */
#include "conformance/diagnose/finding.h"

enum { EVERY_SIZE_BELOW = 4300, WINDOW = 140, MULTIPLES = 5, NEIGHBOURHOOD = 1 << 16 };

typedef struct size_samples {
    prober *with;
    const test_case *test;
    int dimension;
    int64_t last_pass;         /* below the first failure, or -1 */
    GArray *failing, *passing; /* of int64_t, past the first failure */
} size_samples;

bool is_marked_in_the_middle(const test_case *test) {
    const int64_t *settings = test->settings;
    return settings[SET_MARK] && settings[SET_WHERE] == WHERE_AT && settings[SET_AT] > 1 &&
           settings[SET_AT] == case_length(test) / 2;
}

static answer probe_size(const size_samples *samples, int64_t size, bool tries_again) {
    test_case candidate = *samples->test;
    dimension_set(&candidate, samples->dimension, size);
    if (is_marked_in_the_middle(samples->test)) candidate.settings[SET_AT] = size / 2;
    const answer found = probe(samples->with, &candidate);
    if (found != ANSWER_PASSES || !tries_again) return found;
    candidate.settings[SET_SEED] ^= 1; /* random values can be right by luck */
    return probe(samples->with, &candidate) == ANSWER_FAILS ? ANSWER_FAILS : found;
}

static void sample(size_samples *samples, int64_t size) {
    const int64_t *settings = samples->test->settings;
    const bool is_constant = samples->test->request.op->classic && !settings[SET_SEED] &&
                             (settings[SET_FILL] == FILL_ONES || settings[SET_FILL] == FILL_ZEROS);
    const answer found = probe_size(samples, size, !is_constant);
    if (found != ANSWER_NONE)
        g_array_append_val(found == ANSWER_FAILS ? samples->failing : samples->passing, size);
}

static void sample_beyond(size_samples *samples, int64_t first) {
    for (int64_t size = first + 1; size <= first + 3; size++) sample(samples, size);
    for (int64_t k = 2; k <= MULTIPLES && first > 2 && first < NEIGHBOURHOOD * 16 / k; k++) {
        for (int side = -1; side <= 1; side++) sample(samples, k * (first - side) + side);
    }
    for (int64_t size = first + 4; size <= first + WINDOW && first < NEIGHBOURHOOD; size++)
        sample(samples, size);
}

static int64_t gcd(int64_t a, int64_t b) { return b == 0 ? ABS(a) : gcd(b, a % b); }

/* The period that holds all of `sizes` and `anchor`, and none of `others`; or 0. */
static int64_t period_of(const GArray *sizes, int64_t anchor, const GArray *others) {
    int64_t period = 0;
    for (guint i = 0; i < sizes->len; i++)
        period = gcd(period, g_array_index(sizes, int64_t, i) - anchor);
    for (guint i = 0; period > 1 && i < others->len; i++) {
        if ((g_array_index(others, int64_t, i) - anchor) % period == 0) return 0;
    }
    return period > 1 ? period : 0;
}

static int64_t extreme(const GArray *sizes, int sign, int64_t start) {
    for (guint i = 0; i < sizes->len; i++) {
        const int64_t size = g_array_index(sizes, int64_t, i);
        if (size * sign > start * sign) start = size;
    }
    return start;
}

/* "129 elements" or "K=129". Without `is_named`, "129" or "K=129". */
static void append_size(GString *words, const size_samples *samples, const char *size,
                        bool is_named) {
    const char *name = dimension_name(samples->test, samples->dimension);
    if (dimension_is_symbol(samples->test, samples->dimension)) {
        g_string_append_printf(words, "%s=%s", name, size);
    } else if (is_named) {
        const bool is_one = strcmp(size, "1") == 0 && !g_str_has_suffix(name, "es");
        g_string_append_printf(words, "%s %.*s", size, (int)strlen(name) - is_one, name);
    } else {
        g_string_append(words, size);
    }
}

static void append_number(GString *words, const char *lead, const size_samples *samples,
                          int64_t size, bool is_named) {
    g_autofree char *digits = g_strdup_printf("%lld", (long long)size);
    append_size(g_string_append(words, lead), samples, digits, is_named);
}

static void describe_period(GString *words, const size_samples *samples, const boundary *found) {
    const long long first = found->first, period = found->period;
    const bool is_symbol = dimension_is_symbol(samples->test, samples->dimension);
    g_autoptr(GString) formula = g_string_new(NULL);
    g_string_printf(formula, is_symbol ? "%lldi" : "%lldk", period);
    if (first % period) g_string_append_printf(formula, "+%lld", first % period);
    append_size(g_string_append(words, "fails only at "), samples, formula->str, true);
    g_string_append_printf(words, " (%lld, %lld, %lld, ...)", first, first + period,
                           first + 2 * period);
}

static void describe_threshold(GString *words, const size_samples *samples, int64_t first) {
    const char *name = dimension_name(samples->test, samples->dimension);
    const bool is_symbol = dimension_is_symbol(samples->test, samples->dimension);
    if (samples->last_pass >= (is_symbol ? 1 : 2)) {
        append_number(words, "passes up to ", samples, samples->last_pass, true);
        append_number(words, ", fails from ", samples, first, false);
    } else if (is_symbol) {
        append_number(words, "fails from ", samples, first, true);
    } else if (first == 0) {
        g_string_append_printf(words, "fails with no %s, and with more", name);
    } else {
        g_string_append_printf(words, "fails with %lld or more %s", (long long)first, name);
    }
    const long long spared =
        samples->passing->len > 1 ? period_of(samples->passing, 0, samples->failing) : 0;
    if (spared) g_string_append_printf(words, "; multiples of %lld pass", spared);
    if (samples->passing->len > 0 && !spared) g_string_append(words, ", though not at every size");
}

static void put_into_words(const size_samples *samples, boundary *found) {
    const long long first = found->first, last = extreme(samples->failing, 1, first);
    g_autoptr(GString) words = g_string_new(NULL);
    if (found->period) {
        describe_period(words, samples, found);
    } else if (samples->passing->len > 0 && last < extreme(samples->passing, -1, INT64_MAX)) {
        g_autofree char *range =
            g_strdup_printf(last > first ? "%lld to %lld" : "%lld", first, last);
        append_size(g_string_append(words, "fails only at "), samples, range, true);
        found->last = last;
    } else {
        describe_threshold(words, samples, first);
    }
    g_strlcpy(found->words, words->str, sizeof found->words);
}

/* From the top down, so that what is said of the sizes just below holds if the allowance runs out.
 */
static int64_t find_smaller_failure(size_samples *samples, int64_t first) {
    for (int64_t size = first - 1; size >= MAX(first - EVERY_SIZE_BELOW, 0); size--) {
        const answer found = probe_size(samples, size, false);
        if (found == ANSWER_FAILS) return size;
        if (found == ANSWER_PASSES && samples->last_pass < 0) samples->last_pass = size;
        if (first > EVERY_SIZE_BELOW && samples->last_pass >= 0) break;
    }
    return -1;
}

boundary find_boundary(prober *with, test_case *test, int dimension) {
    g_autoptr(GArray) failing = g_array_new(false, false, sizeof(int64_t));
    g_autoptr(GArray) passing = g_array_new(false, false, sizeof(int64_t));
    size_samples sizes = {with, test, dimension, -1, failing, passing};
    boundary found = {.first = dimension_get(test, dimension), .last = INT64_MAX};
    const double allowance = with->limit - with->spent;
    for (int64_t smaller; (smaller = find_smaller_failure(&sizes, found.first)) >= 0;) {
        if (is_marked_in_the_middle(test)) test->settings[SET_AT] = smaller / 2;
        dimension_set(test, dimension, found.first = smaller);
        case_repair(test);
        sizes.last_pass = -1;
    }
    if (sizes.last_pass < 0 && found.first > 1 && !probe_can_go_on(with)) {
        g_autoptr(GString) words = g_string_new(NULL);
        append_number(words, "the smallest failure found has ", &sizes, found.first, true);
        g_strlcpy(found.words, words->str, sizeof found.words);
        return found;
    }
    probe_allow(with, allowance / 2);
    sample_beyond(&sizes, found.first);
    found.period = period_of(failing, found.first, passing);
    put_into_words(&sizes, &found);
    return found;
}
