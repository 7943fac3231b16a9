#include "perf/gate.h"

#include "harness/core/quantile.h"

#include <math.h>

/* Seven pairs out of seven are slower, and five out of five pass. */
static const double SLOWER_P_VALUE = 0.01, PASS_P_VALUE = 0.05;

/* With this many undisturbed pairs, a median within the limit passes, however close it is. */
enum { AMPLE_PAIRS = 25 };

static GArray *paired_ratios(const GArray *first, const GArray *other, bool takes_disturbed) {
    GArray *ratios = g_array_new(false, false, sizeof(double));
    for (guint i = 0, j = 0; i < first->len && j < other->len;) {
        const repetition *a = &g_array_index(first, repetition, i);
        const repetition *b = &g_array_index(other, repetition, j);
        if (a->round == b->round && (takes_disturbed || !(a->is_disturbed || b->is_disturbed)))
            g_array_append_vals(ratios, &(double){b->seconds / a->seconds}, 1);
        i += a->round <= b->round;
        j += b->round <= a->round;
    }
    samples_sort(ratios);
    return ratios;
}

/* The chance of at least this many heads. */
static double p_heads(int heads, int tosses) {
    double sum = 0;
    for (int k = heads; k <= tosses; k++)
        sum += exp(lgamma(tosses + 1) - lgamma(k + 1) - lgamma(tosses - k + 1) - tosses * G_LN2);
    return sum;
}

static gate_finding judge_ratios(const GArray *ratios, double factor) {
    const int count = (int)ratios->len;
    int slower = 0;
    for (int i = 0; i < count; i++) slower += g_array_index(ratios, double, i) > factor;
    const gate_state state = p_heads(slower, count) <= SLOWER_P_VALUE         ? GATE_SLOWER
                             : p_heads(count - slower, count) <= PASS_P_VALUE ? GATE_PASSES
                                                                              : GATE_UNSETTLED;
    return (gate_finding){state, count ? samples_quantile(ratios, 0.5) : NAN};
}

gate_finding gate_judge(const GArray *first, const GArray *other, double factor, bool is_final) {
    g_autoptr(GArray) quiet = paired_ratios(first, other, false);
    const gate_finding found = judge_ratios(quiet, factor);
    if (found.state != GATE_UNSETTLED || !is_final) return found;
    if (quiet->len >= AMPLE_PAIRS && found.ratio <= factor)
        return (gate_finding){GATE_PASSES, found.ratio};
    /* The order within a round is random, so a disturbance is as likely to meet either. */
    g_autoptr(GArray) all = paired_ratios(first, other, true);
    return judge_ratios(all, factor);
}
