#include "reports/where.h"

#include "harness/cases/term.h"

enum { MOST_TERMS = 64 };

/* A bit for each term that the case meets. An id that cannot be read, a vector's say, meets all. */
static uint64_t terms_met(GPtrArray *const *terms, int count, const report_outcome *outcome,
                          const char *impl) {
    test_case test;
    if (count == 0 || !case_parse(outcome->id, &test, NULL)) return UINT64_MAX;
    const subject about = {&test, outcome->id, impl, NULL, NULL};
    uint64_t met = 0;
    for (int i = 0; i < count; i++) met |= (uint64_t)terms_hold(terms[i], &about) << i;
    return met;
}

/* A term that would leave no failure is about something that cases do not record, such as the
 * launch variant. It is passed over. */
static uint64_t usable_terms(const GPtrArray *cases, const uint64_t *met, int count) {
    uint64_t usable = 0;
    for (int term = 0; term < count; term++) {
        const uint64_t wanted = usable | UINT64_C(1) << term;
        for (guint i = 0; i < cases->len && usable != wanted; i++) {
            if ((met[i] & wanted) == wanted && report_outcome_failed(cases->pdata[i]))
                usable = wanted;
        }
    }
    return usable;
}

GPtrArray *report_cases_meeting(const report_cause *cause) {
    GPtrArray *terms[MOST_TERMS];
    int count = 0;
    for (GStrv text = cause->where; *text && count < MOST_TERMS; text++) {
        /* A picture runs along the size, and must show both sides of a limit on it. */
        if (g_regex_match_simple("^(n|length|shape)[!<=>]", *text, 0, 0)) continue;
        terms[count] = terms_new();
        if (!terms_add(terms[count], *text, false, NULL)) g_ptr_array_set_size(terms[count], 0);
        count++;
    }
    GPtrArray *cases = g_ptr_array_new();
    g_autofree uint64_t *met = g_new(uint64_t, cause->cell->outcomes->len + 1);
    for (guint i = 0; i < cause->cell->outcomes->len; i++) {
        report_outcome *outcome = &g_array_index(cause->cell->outcomes, report_outcome, i);
        if (outcome->status != STATUS_PASS &&
            !(report_outcome_failed(outcome) && !outcome->expected == !cause->expected)) {
            continue;
        }
        met[cases->len] = terms_met(terms, count, outcome, cause->cell->impl);
        g_ptr_array_add(cases, outcome);
    }
    const uint64_t usable = usable_terms(cases, met, count);
    guint kept = 0;
    for (guint i = 0; i < cases->len; i++) {
        if ((met[i] & usable) == usable) cases->pdata[kept++] = cases->pdata[i];
    }
    g_ptr_array_set_size(cases, (int)kept);
    for (int i = 0; i < count; i++) g_ptr_array_unref(terms[i]);
    return cases;
}
