/* Finds at which sizes a shrunk case fails, and puts that into words. */
#include "conformance/diagnose/finding.h"

enum { EVERY_SIZE_BELOW = 4300, WINDOW = 140, MULTIPLES = 5, NEIGHBOURHOOD = 1 << 16 };

typedef struct size_samples {
    prober *with;
    const test_case *test;
    int dimension;
    GArray *failing, *passing; /* of int64_t, past the first failure */
} size_samples;

static answer probe_size(const size_samples *samples, int64_t size, bool tries_again) {
    test_case candidate = *samples->test;
    dimension_set(&candidate, samples->dimension, size);
    const answer found = probe(samples->with, &candidate);
    if (found != ANSWER_PASSES || !tries_again) return found;
    candidate.settings[SET_SEED] ^= 1; /* random values can be right by luck */
    return probe(samples->with, &candidate) == ANSWER_FAILS ? ANSWER_FAILS : found;
}

static void sample(size_samples *samples, int64_t size) {
    const int64_t *settings = samples->test->settings;
    const answer found =
        probe_size(samples, size, settings[SET_FILL] > FILL_ZEROS || settings[SET_SEED]);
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

static void put_into_words(const size_samples *samples, boundary *found) {
    const char *unit = dimension_name(samples->test, samples->dimension);
    const long long first = found->first, period = found->period;
    const long long last = extreme(samples->failing, 1, first);
    const long long spared =
        samples->passing->len > 1 ? period_of(samples->passing, 0, samples->failing) : 0;
    g_autoptr(GString) words = g_string_new(NULL);
    if (period) {
        g_string_printf(words, "fails only at %lldk", period);
        if (first % period) g_string_append_printf(words, "+%lld", first % period);
        g_string_append_printf(words, " %s (%lld, %lld, %lld, ...)", unit, first, first + period,
                               first + 2 * period);
    } else if (samples->passing->len > 0 && last < extreme(samples->passing, -1, INT64_MAX)) {
        found->last = last;
        g_string_printf(words, "fails only at %lld", first);
        if (last > first) g_string_append_printf(words, " to %lld", last);
        g_string_append_printf(words, " %.*s", (int)strlen(unit) - (last == 1), unit);
    } else {
        if (first > 2) {
            g_string_printf(words, "passes up to %lld %s, fails from %lld", first - 1, unit, first);
        } else if (first == 0) {
            g_string_printf(words, "fails with no %s, and with more", unit);
        } else {
            g_string_printf(words, "fails with %lld or more %s", first, unit);
        }
        if (spared) g_string_append_printf(words, ", but for multiples of %lld", spared);
        if (samples->passing->len > 0 && !spared)
            g_string_append(words, ", though not at every size");
    }
    g_strlcpy(found->words, words->str, sizeof found->words);
}

boundary find_boundary(prober *with, test_case *test, int dimension) {
    g_autoptr(GArray) failing = g_array_new(false, false, sizeof(int64_t));
    g_autoptr(GArray) passing = g_array_new(false, false, sizeof(int64_t));
    size_samples sizes = {with, test, dimension, failing, passing};
    boundary found = {.first = dimension_get(test, dimension), .last = INT64_MAX};
    sample_beyond(&sizes, found.first);
    for (int64_t size = 0; size < found.first && found.first < EVERY_SIZE_BELOW; size++) {
        if (probe_size(&sizes, size, false) != ANSWER_FAILS) continue;
        dimension_set(test, dimension, size);
        case_repair(test);
        return find_boundary(with, test, dimension);
    }
    if (found.first > 1 && probe_size(&sizes, found.first - 1, false) != ANSWER_PASSES) {
        g_snprintf(found.words, sizeof found.words, "the smallest failure found has %lld %s",
                   (long long)found.first, dimension_name(test, dimension));
        return found;
    }
    found.period = period_of(failing, found.first, passing);
    put_into_words(&sizes, &found);
    return found;
}
