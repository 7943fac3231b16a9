#include "reports/where.h"

#include <string.h>

const char *report_setting(const char *settings, const char *name) {
    size_t length = strlen(name);
    for (const char *at = settings; length && (at = strstr(at, name)); at++)
        if ((at == settings || at[-1] == ',' || at[-1] == '/') && at[length] == '=')
            return at + length + 1;
    return NULL;
}

static bool is_value(const char *value, const char *wanted) {
    size_t length = strcspn(value, ",/");
    return strlen(wanted) == length && strncmp(value, wanted, length) == 0;
}

static const char *value_of(const report_outcome *outcome, const char *name) {
    if (g_str_equal(name, "type")) return outcome->types;
    const char *value = report_setting(outcome->params, name);
    return value ? value : report_setting(outcome->id, name);
}

/* A lone type stands for that of either input: the keys or the values. */
static bool has_value(const report_outcome *outcome, const char *name, const char *wanted) {
    const char *value = value_of(outcome, name);
    if (value != outcome->types) return value && is_value(value, wanted);
    const char *plus = strchr(value, '+');
    return is_value(value, wanted) || (plus && is_value(plus + 1, wanted));
}

/* An id leaves out a setting that has its default, so a value that no id states is the default. */
static bool allows_default(const report_cell *cell, const char *name, GStrv values) {
    for (; *values; values++) {
        guint i = 0;
        while (i < cell->outcomes->len &&
               !has_value(&g_array_index(cell->outcomes, report_outcome, i), name, *values))
            i++;
        if (i == cell->outcomes->len) return true;
    }
    return false;
}

static void keep_meeting(GPtrArray *cases, const report_cell *cell, const char *term) {
    g_auto(GStrv) sides = g_strsplit(term, "=", 2);
    if (g_strv_length(sides) != 2) return;
    const char *name = sides[0];
    g_auto(GStrv) values = g_strsplit(sides[1], "|", -1);
    bool default_meets = allows_default(cell, name, values);
    guint kept = 0;
    for (guint i = 0; i < cases->len; i++) {
        const report_outcome *outcome = cases->pdata[i];
        bool meets = default_meets && !value_of(outcome, name);
        for (GStrv value = values; *value && !meets; value++)
            meets = has_value(outcome, name, *value);
        if (meets) cases->pdata[kept++] = cases->pdata[i];
    }
    g_ptr_array_set_size(cases, (int)kept);
}

GPtrArray *report_cases_meeting(const report_cause *cause) {
    GPtrArray *cases = g_ptr_array_new();
    for (guint i = 0; i < cause->cell->outcomes->len; i++) {
        report_outcome *outcome = &g_array_index(cause->cell->outcomes, report_outcome, i);
        if (outcome->status == STATUS_PASS ||
            (report_outcome_failed(outcome) && !outcome->expected == !cause->expected))
            g_ptr_array_add(cases, outcome);
    }
    for (GStrv term = cause->where; *term; term++) keep_meeting(cases, cause->cell, *term);
    return cases;
}
