#include "reports/causes.h"

#include "reports/text.h"
#include "reports/where.h"

void report_cause_free(report_cause *cause) {
    g_strfreev(cause->where);
    g_free(cause->pattern);
    g_free(cause->id);
    g_free(cause->message);
    g_free(cause->replay);
    g_free(cause->vector);
    g_free(cause->expected);
    g_free(cause);
}

void report_causes_add(report_run *run, const json_t *record) {
    const char *impl = g_intern_string(json_member_text(record, "impl"));
    const char *id = json_member_text(record, "case"), *replay = json_member_text(record, "replay");
    const json_t *where = json_object_get(record, "where"), *item;
    report_cause *cause = g_new(report_cause, 1);
    *cause = (report_cause){
        .cell = report_run_cell_for(run, impl, g_intern_string(json_member_text(record, "op"))),
        .count = MAX(1, json_integer_value(json_object_get(record, "count"))),
        .where = g_new0(char *, json_array_size(where) + 1),
        .pattern = g_strdup(json_member_text(record, "pattern")),
        .id = g_strdup(id),
        .message = g_strdup(json_member_text(record, "message")),
        .replay = *replay ? g_strdup(replay) : report_run_replay(run, impl, id),
        .vector = g_strdup(json_member_text(record, "vector")),
        .expected = g_strdup(json_string_value(json_object_get(record, "expected"))),
        .elements = 1,
        .flaky = json_is_true(json_object_get(record, "flaky")),
        .diagnosed = true,
    };
    size_t i, terms = 0;
    json_array_foreach(where, i, item) {
        if (json_is_string(item)) cause->where[terms++] = g_strdup(json_string_value(item));
    }
    json_array_foreach(json_object_get(record, "shape"), i, item) {
        cause->elements *= json_number_value(item);
    }
    g_ptr_array_add(run->causes, cause);
}

/* Failures of one cell with no diagnosis, which have the same status and marks. */
typedef struct {
    const report_outcome *smallest;
    uint64_t count;
} orphans;

static void adopt(GArray *groups, const report_outcome *outcome) {
    for (guint i = 0; i < groups->len; i++) {
        orphans *group = &g_array_index(groups, orphans, i);
        const report_outcome *like = group->smallest;
        if (like->status != outcome->status || like->flaky != outcome->flaky ||
            like->expected != outcome->expected)
            continue;
        if (report_outcome_elements(outcome) < report_outcome_elements(like))
            group->smallest = outcome;
        group->count++;
        return;
    }
    g_array_append_vals(groups, &(orphans){outcome, 1}, 1);
}

static report_cause *cause_of_orphans(const report_run *run, const report_cell *cell,
                                      orphans group) {
    const report_outcome *smallest = group.smallest;
    report_cause *cause = g_new(report_cause, 1);
    *cause = (report_cause){
        .cell = cell,
        .count = group.count,
        .where = g_new0(char *, 1),
        .pattern = g_strdup(smallest->status == STATUS_CRASH     ? "crashes"
                            : smallest->status == STATUS_TIMEOUT ? "times out"
                                                                 : ""),
        .id = g_strdup(smallest->id),
        .message = g_strdup(smallest->message),
        .replay = report_run_replay(run, cell->impl, smallest->id),
        .vector = g_strdup(""),
        .expected = g_strdup(smallest->expected),
        .elements = report_outcome_elements(smallest),
        .flaky = smallest->flaky,
    };
    return cause;
}

/* Covers the expected or the unexpected failures of a cell. Records that count them all are taken
   at their word. Otherwise a record covers the failures that meet its conditions, up to its count.
 */
static void cover(report_run *run, const report_cell *cell, bool expected) {
    g_autoptr(GPtrArray) causes = g_ptr_array_new();
    uint64_t counted = 0;
    for (guint i = 0; i < run->causes->len; i++) {
        report_cause *cause = run->causes->pdata[i];
        if (cause->cell != cell || !cause->expected == expected) continue;
        g_ptr_array_add(causes, cause);
        counted += cause->count;
    }
    if (counted >= (expected ? cell->totals.expected : cell->totals.failed)) return;

    g_autofree bool *covered = g_new0(bool, cell->outcomes->len);
    const report_outcome *outcomes = &g_array_index(cell->outcomes, report_outcome, 0);
    for (guint i = 0; i < causes->len; i++) {
        const report_cause *cause = causes->pdata[i];
        g_autoptr(GPtrArray) met = report_cases_meeting(cause);
        uint64_t left = cause->count;
        for (guint j = 0; j < met->len && left; j++) {
            const report_outcome *outcome = met->pdata[j];
            if (!report_outcome_failed(outcome) || covered[outcome - outcomes]) continue;
            covered[outcome - outcomes] = true;
            left--;
        }
    }
    g_autoptr(GArray) groups = g_array_new(false, false, sizeof(orphans));
    for (guint i = 0; i < cell->outcomes->len; i++)
        if (report_outcome_failed(&outcomes[i]) && !outcomes[i].expected != expected && !covered[i])
            adopt(groups, &outcomes[i]);
    for (guint i = 0; i < groups->len; i++)
        g_ptr_array_add(run->causes,
                        cause_of_orphans(run, cell, g_array_index(groups, orphans, i)));
}

static int most_pressing_first(const void *a, const void *b) {
    const report_cause *x = *(report_cause *const *)a, *y = *(report_cause *const *)b;
    if (!x->expected != !y->expected) return x->expected ? 1 : -1;
    return (x->count < y->count) - (x->count > y->count);
}

void report_causes_complete(report_run *run) {
    for (guint i = 0; i < run->cells->len; i++) {
        cover(run, run->cells->pdata[i], false);
        cover(run, run->cells->pdata[i], true);
    }
    g_ptr_array_sort(run->causes, most_pressing_first);
}

/* Each shard sees other sizes, so its words for the boundary may differ. */
static bool alike(const report_cause *a, const report_cause *b, bool same_pattern) {
    return a->cell == b->cell && a->flaky == b->flaky && a->diagnosed == b->diagnosed &&
           g_strcmp0(a->expected, b->expected) == 0 &&
           (g_str_equal(a->id, b->id) ||
            (g_strv_equal((const char *const *)a->where, (const char *const *)b->where) &&
             (g_str_equal(a->pattern, b->pattern) || (a->diagnosed && !same_pattern))));
}

/* Pairs causes off, one to one: what one file holds apart stays apart. */
static void join(GPtrArray *unpaired, GPtrArray *newcomers, bool same_pattern) {
    for (guint i = 0; i < newcomers->len; i++)
        for (guint j = 0; j < unpaired->len; j++) {
            report_cause *newcomer = newcomers->pdata[i], *known = unpaired->pdata[j];
            if (!alike(known, newcomer, same_pattern)) continue;
            known->count = newcomer->count += known->count;
            if (newcomer->elements < known->elements) {
                report_cause larger = *known;
                *known = *newcomer;
                *newcomer = larger;
            }
            g_ptr_array_remove_index(unpaired, j);
            g_ptr_array_remove_index(newcomers, i--);
            break;
        }
}

void report_causes_absorb(report_run *run, report_run *other) {
    for (guint i = 0; i < other->causes->len; i++) {
        report_cause *cause = other->causes->pdata[i];
        cause->cell = report_run_find(run, cause->cell->impl, cause->cell->op);
    }
    g_autoptr(GPtrArray) unpaired = g_ptr_array_new();
    g_ptr_array_extend(unpaired, run->causes, NULL, NULL);
    join(unpaired, other->causes, true);
    join(unpaired, other->causes, false);
    while (other->causes->len)
        g_ptr_array_add(run->causes, g_ptr_array_steal_index(other->causes, 0));
    g_ptr_array_sort(run->causes, most_pressing_first);
}
