#include "reports/support.h"

#include "harness/core/random.h"

enum { PASSED = 1 << STATUS_PASS, DECLINED = 1 << STATUS_UNSUPPORTED };

typedef enum { BY_TYPES, BY_RANK, BY_PARAMS, DETAIL_COUNT } detail;

static gpointer kind_of(const report_outcome *outcome, detail level) {
    uint64_t digest = text_digest(level, outcome->types);
    if (level == BY_RANK) digest = random_at(digest, outcome->rank);
    if (level == BY_PARAMS) digest = text_digest(random_at(digest, outcome->rank), outcome->params);
    return GSIZE_TO_POINTER(digest);
}

static guint statuses_of(GHashTable *kinds, const report_outcome *outcome, detail level) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(kinds, kind_of(outcome, level)));
}

static GHashTable *kinds_in(const report_cell *cell) {
    GHashTable *kinds = g_hash_table_new(NULL, NULL);
    for (guint i = 0; cell && i < cell->outcomes->len; i++) {
        const report_outcome *outcome = &g_array_index(cell->outcomes, report_outcome, i);
        for (detail level = 0; level < DETAIL_COUNT; level++) {
            const guint statuses = statuses_of(kinds, outcome, level) | 1U << outcome->status;
            g_hash_table_insert(kinds, kind_of(outcome, level), GUINT_TO_POINTER(statuses));
        }
    }
    return kinds;
}

report_support report_support_of(const report_run *old, const report_cell *before,
                                 const report_run *new, const report_cell *after) {
    const json_t *end = ((const report_part *)new->parts->pdata[0])->end;
    report_support support = {.is_same_request = end != NULL,
                              .ran_out_of_time = json_is_true(json_object_get(end, "out_of_time")),
                              .before = kinds_in(before),
                              .after = kinds_in(after)};
    for (const char *const *name = WORDS("suite", "seed", "match", "checker", "shard", "shards");
         *name; name++) {
        const json_t *then = json_object_get(report_run_header(old, "plan"), *name);
        const json_t *now = json_object_get(report_run_header(new, "plan"), *name);
        support.is_same_request &= then == now || json_equal(then, now);
    }
    const char *suite = json_member_text(report_run_header(new, "plan"), "suite");
    support.is_same_request &=
        word_find(WORDS("case", "vectors"), suite) < 0; /* these follow nothing */
    return support;
}

void report_support_clear(report_support *support) {
    g_hash_table_unref(support->before);
    g_hash_table_unref(support->after);
}

bool report_support_excuses(const report_support *support, const report_outcome *missing,
                            bool has_others) {
    if (!support->is_same_request) return false;
    if (!support->ran_out_of_time &&
        !(has_others && statuses_of(support->after, missing, BY_TYPES) & PASSED))
        return false;
    for (detail level = 0; level < DETAIL_COUNT; level++) {
        const bool is_declined = statuses_of(support->after, missing, level) == DECLINED;
        const bool was_declined = statuses_of(support->before, missing, level) & DECLINED;
        if (is_declined && !was_declined) return false;
    }
    return true;
}
