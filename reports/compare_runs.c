/* Compares two runs case by case, and prints a line for each kind of change in each cell. */
#include "reports/compare.h"

#include "reports/support.h"
#include "reports/text.h"
#include "reports/verdict.h"

enum { MOST_GROUPS = 20, MOST_TYPES = 4, LONGEST_MESSAGE = 200 };

typedef enum {
    NEWLY_FAILS,
    NO_LONGER_RUNS,
    WENT_MISSING,
    NEWLY_PASSES,
    STILL_FAILS,
    FAILURE_NOT_RUN,
    ADDED_FAILURE,
    ADDED_PASS,
    NOT_PLANNED,
    CHANGE_KINDS,
    NO_CHANGE = CHANGE_KINDS
} change;

static const struct {
    const char *heading;
    bool is_regression;
} changes[CHANGE_KINDS] = {
    [NEWLY_FAILS] = {"Newly fails", true},
    [NO_LONGER_RUNS] = {"Passed, but is now unsupported or skipped", true},
    [WENT_MISSING] = {"Passed, but went missing", true},
    [NEWLY_PASSES] = {"Newly passes", false},
    [STILL_FAILS] = {"Still fails", false},
    [FAILURE_NOT_RUN] = {"Failed, and now is missing or does not run", false},
    [ADDED_FAILURE] = {"Did not run before, and fails as expected", false},
    [ADDED_PASS] = {"Did not run before, and passes", false},
    [NOT_PLANNED] = {"Passed, and the new run had other cases in their place", false},
};

/* The cases of one cell that changed in one way. */
typedef struct {
    uint64_t count;
    const report_outcome *smallest;
    const char *types[MOST_TYPES + 1]; /* the first few */
} group;

typedef struct {
    const report_cell *cell;
    group groups[CHANGE_KINDS];
} cell_changes;

/* Either outcome is NULL if its file lacks the case. */
static change change_of(const report_outcome *old, const report_outcome *new) {
    bool passed = old && old->status == STATUS_PASS, failed = old && report_outcome_failed(old);
    if (new &&new->status == STATUS_PASS)
        return passed ? NO_CHANGE : failed ? NEWLY_PASSES : ADDED_PASS;
    if (new &&report_outcome_failed(new))
        return failed ? STILL_FAILS : passed || !new->expected ? NEWLY_FAILS : ADDED_FAILURE;
    if (passed) return new ? NO_LONGER_RUNS : WENT_MISSING;
    return failed ? FAILURE_NOT_RUN : NO_CHANGE;
}

static void note_change(cell_changes *found, change kind, const report_outcome *outcome) {
    if (kind == NO_CHANGE) return;
    group *into = &found->groups[kind];
    if (!into->count++ ||
        report_outcome_elements(outcome) < report_outcome_elements(into->smallest))
        into->smallest = outcome;
    int slot = 0;
    while (slot < MOST_TYPES && into->types[slot] && into->types[slot] != outcome->types) slot++;
    into->types[slot] = outcome->types;
}

/* A cell's outcomes by id. If a case was recorded twice, a failure is what counts. */
static GHashTable *index_of(const report_cell *cell) {
    GHashTable *index = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; cell && i < cell->outcomes->len; i++) {
        report_outcome *outcome = &g_array_index(cell->outcomes, report_outcome, i);
        if (report_outcome_failed(outcome) || !g_hash_table_contains(index, outcome->id))
            g_hash_table_insert(index, (void *)outcome->id, outcome);
    }
    return index;
}

static cell_changes compare_cells(const report_cell *old, const report_cell *new,
                                  const report_support *support) {
    cell_changes found = {.cell = new ? new : old};
    g_autoptr(GHashTable) before = index_of(old);
    g_autoptr(GHashTable) after = index_of(new);
    for (guint i = 0; new &&i < new->outcomes->len; i++) {
        const report_outcome *outcome = &g_array_index(new->outcomes, report_outcome, i);
        if (g_hash_table_lookup(after, outcome->id) == outcome)
            note_change(&found, change_of(g_hash_table_lookup(before, outcome->id), outcome),
                        outcome);
    }
    for (guint i = 0; old && i < old->outcomes->len; i++) {
        const report_outcome *outcome = &g_array_index(old->outcomes, report_outcome, i);
        if (g_hash_table_lookup(before, outcome->id) != outcome ||
            g_hash_table_contains(after, outcome->id))
            continue;
        const change kind = change_of(outcome, NULL);
        const bool has_others =
            found.groups[ADDED_PASS].count + found.groups[ADDED_FAILURE].count > 0;
        const bool is_excused =
            kind == WENT_MISSING && report_support_excuses(support, outcome, has_others);
        note_change(&found, is_excused ? NOT_PLANNED : kind, outcome);
    }
    return found;
}

static void print_group(GString *out, const report_run *new, const cell_changes *found,
                        change kind) {
    const group *cases = &found->groups[kind];
    g_autoptr(GString) types = g_string_new(NULL);
    for (int i = 0; i <= MOST_TYPES && cases->types[i]; i++)
        report_append_item(types, ", ", i < MOST_TYPES ? cases->types[i] : "...");
    report_append_line(out, "  %s on %s: %s (%s), the smallest %s", found->cell->op,
                       found->cell->impl, report_counted(cases->count, "case").text, types->str,
                       cases->smallest->id);
    if (kind != NEWLY_FAILS && kind != NO_LONGER_RUNS) return;
    g_autofree char *message = report_one_line(cases->smallest->message, LONGEST_MESSAGE);
    report_append_line(out, "    %s%s%s%s%s", status_names[cases->smallest->status],
                       cases->smallest->flaky ? " (flaky)" : "",
                       cases->smallest->expected ? " (expected)" : "", *message ? ": " : "",
                       message);
    g_autofree char *replay = report_run_replay(new, found->cell->impl, cases->smallest->id);
    if (kind == NEWLY_FAILS) report_append_line(out, "    %s", replay);
}

static uint64_t print_kind(GString *out, const report_run *new, const GArray *cells, change kind) {
    uint64_t total = 0, groups = 0;
    g_autoptr(GString) lines = g_string_new(NULL);
    for (guint i = 0; i < cells->len; i++) {
        const cell_changes *found = &g_array_index(cells, cell_changes, i);
        total += found->groups[kind].count;
        if (found->groups[kind].count && groups++ < MOST_GROUPS)
            print_group(lines, new, found, kind);
    }
    if (!total) return 0;
    report_append_line(out, "%s: %s", changes[kind].heading, report_counted(total, "case").text);
    g_string_append(out, lines->str);
    if (groups > MOST_GROUPS)
        report_append_line(out, "  and %s",
                           report_counted(groups - MOST_GROUPS, "more group").text);
    return total;
}

static void warn_of_differences(report_comparison *result, const report_run *old,
                                const report_run *new) {
    for (const char *const *name = WORDS("host", "cpu", "system", "compiler"); *name; name++)
        report_compare_fact(result, "", *name,
                            json_member_text(report_run_header(old, "machine"), *name),
                            json_member_text(report_run_header(new, "machine"), *name));
    for (guint i = 0; i < new->impls->len; i++) {
        const char *impl = new->impls->pdata[i];
        const json_t *before = report_run_impl(old, impl), *after = report_run_impl(new, impl);
        for (const char *const *name = WORDS("device", "driver"); before && *name; name++)
            report_compare_fact(result, impl, *name, json_member_text(before, *name),
                                json_member_text(after, *name));
    }
    report_compare_definitions(result, report_run_header(old, "definitions"),
                               report_run_header(new, "definitions"));
    for (const char *const *name = WORDS("suite", "seed", "match", "slack"); *name; name++) {
        const json_t *before = json_object_get(report_run_header(old, "plan"), *name);
        const json_t *after = json_object_get(report_run_header(new, "plan"), *name);
        if (before != after && !json_equal(before, after))
            report_append_line(result->warnings, "warning: the plans differ in their %s", *name);
    }
}

static void warn(report_comparison *result, const GPtrArray *sentences) {
    for (guint i = 0; i < sentences->len; i++)
        report_append_line(result->warnings, "warning: %s", (const char *)sentences->pdata[i]);
}

/* Prints what is wrong with the new run as a whole, and counts it. */
static guint print_faults(report_comparison *result, const report_run *old, const report_run *new) {
    g_auto(conclusion) before = report_run_conclude(old, false);
    g_auto(conclusion) after = report_run_conclude(new, false);
    GPtrArray *gaps = after.gaps, *known = before.problems, *problems = after.problems;
    GString *out = result->text;
    warn(result, before.gaps);
    if (!result->regressed && !conclusion_is_thin(&before))
        warn(result, after.warnings[WARNING_THIN]);
    guint count = gaps->len;
    for (guint i = 0; i < gaps->len; i++)
        report_append_line(out, "%s", (const char *)gaps->pdata[i]);
    for (guint i = 0; i < problems->len; i++) {
        if (g_ptr_array_find_with_equal_func(known, problems->pdata[i], g_str_equal, NULL))
            continue;
        report_append_line(out, "New problem: %s", (const char *)problems->pdata[i]);
        count++;
    }
    return count;
}

void report_compare_runs(report_comparison *result, const report_run *old, const report_run *new) {
    warn_of_differences(result, old, new);
    g_autoptr(GArray) cells = g_array_new(false, false, sizeof(cell_changes));
    for (guint i = 0; i < new->cells->len; i++) {
        const report_cell *cell = new->cells->pdata[i];
        const report_cell *before = report_run_find(old, cell->impl, cell->op);
        g_auto(report_support) support = report_support_of(old, before, new, cell);
        cell_changes found = compare_cells(before, cell, &support);
        g_array_append_val(cells, found);
    }
    for (guint i = 0; i < old->cells->len; i++) {
        const report_cell *cell = old->cells->pdata[i];
        if (report_run_find(new, cell->impl, cell->op)) continue;
        g_auto(report_support) support = report_support_of(old, cell, new, NULL);
        cell_changes found = compare_cells(cell, NULL, &support);
        g_array_append_val(cells, found);
    }

    uint64_t worse = 0;
    for (change kind = 0; kind < CHANGE_KINDS; kind++) {
        uint64_t count = print_kind(result->text, new, cells, kind);
        if (changes[kind].is_regression) worse += count;
    }
    result->regressed = worse > 0;
    guint faults = print_faults(result, old, new);
    result->regressed |= faults > 0;
    if (worse)
        report_append_line(result->text, "Regression in %s.", report_counted(worse, "case").text);
    else if (faults)
        report_append_line(result->text,
                           "Regression: the new run is incomplete or has a new problem.");
    else
        report_append_line(result->text, "No regression in %s.",
                           report_counted(report_totals_ran(&new->totals), "case").text);
}
