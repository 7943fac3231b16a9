#include "reports/where.h"

#include "harness/ops/operation.h"

#include <string.h>

const char *report_setting(const char *settings, const char *name) {
    size_t length = strlen(name);
    for (const char *at = settings; length && (at = strstr(at, name)); at++)
        if ((at == settings || at[-1] == ',' || at[-1] == '/') && at[length] == '=')
            return at + length + 1;
    return NULL;
}

/* NAME=A|B, NAME!=A|B or NAME>NUMBER. */
typedef struct {
    const char *name;
    char relation; /* the first character of its sign */
    GStrv values;
    int input; /* whose type the name stands for, or -1 */
} term;

/* NULL if the case does not state one. */
static const char *value_of(const report_outcome *outcome, const term *condition) {
    static const char *const ranks[SEAM_MAX_RANK + 1] = {"0", "1", "2", "3", "4"};
    if (condition->input == 0) return outcome->types;
    if (condition->input == 1) {
        const char *plus = strchr(outcome->types, '+');
        return plus ? plus + 1 : "";
    }
    if (g_str_equal(condition->name, "rank")) return ranks[outcome->rank];
    const char *value = report_setting(outcome->params, condition->name);
    return value ? value : report_setting(outcome->id, condition->name);
}

static bool is_value(const char *value, const char *wanted) {
    size_t length = strlen(wanted);
    return value && strncmp(value, wanted, length) == 0 && strchr(",/+", value[length]);
}

static bool is_ever_stated(const report_cell *cell, const term *condition, const char *wanted) {
    for (guint i = 0; i < cell->outcomes->len; i++)
        if (is_value(value_of(&g_array_index(cell->outcomes, report_outcome, i), condition),
                     wanted))
            return true;
    return false;
}

/* An id leaves out a setting that has its default, so a value that no id states may be that. */
static bool names_default(const report_cell *cell, const term *condition) {
    for (GStrv wanted = condition->values; *wanted; wanted++)
        if (!is_ever_stated(cell, condition, *wanted)) return true;
    return false;
}

static bool holds(const term *condition, const char *value, bool is_default_named) {
    if (condition->relation == '>')
        return value && g_ascii_strtod(value, NULL) > g_ascii_strtod(condition->values[0], NULL);
    bool is_named = !value && is_default_named;
    for (GStrv wanted = condition->values; *wanted; wanted++) is_named |= is_value(value, *wanted);
    return is_named == (condition->relation == '=');
}

static int input_named(const char *op_name, const char *name) {
    const operation *op;
    int main_input = operation_parse(op_name, &op, NULL) ? op->main_input : 0;
    if (g_str_equal(name, "type")) return main_input;
    return g_str_equal(name, "other_type") ? 1 - main_input : -1;
}

/* A term that would leave no failure is about something that cases do not record, such as the
   launch variant. It is passed over, as is a term of any other form. */
static void keep_meeting(GPtrArray **cases, const report_cell *cell, const char *text) {
    g_auto(GStrv) parts = g_regex_split_simple("^(\\w+)(=|!=|>(?!=))(?=.)", text, 0, 0);
    if (g_strv_length(parts) != 4) return;
    g_auto(GStrv) values = g_strsplit(parts[3], "|", -1);
    term condition = {parts[1], parts[2][0], values, input_named(cell->op, parts[1])};
    bool is_default_named = names_default(cell, &condition), any_failed = false;
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    for (guint i = 0; i < (*cases)->len; i++) {
        report_outcome *outcome = (*cases)->pdata[i];
        if (!holds(&condition, value_of(outcome, &condition), is_default_named)) continue;
        g_ptr_array_add(kept, outcome);
        any_failed |= report_outcome_failed(outcome);
    }
    if (!any_failed) return;
    g_ptr_array_unref(*cases);
    *cases = g_steal_pointer(&kept);
}

GPtrArray *report_cases_meeting(const report_cause *cause) {
    GPtrArray *cases = g_ptr_array_new();
    for (guint i = 0; i < cause->cell->outcomes->len; i++) {
        report_outcome *outcome = &g_array_index(cause->cell->outcomes, report_outcome, i);
        if (outcome->status == STATUS_PASS ||
            (report_outcome_failed(outcome) && !outcome->expected == !cause->expected))
            g_ptr_array_add(cases, outcome);
    }
    for (GStrv text = cause->where; *text; text++) keep_meeting(&cases, cause->cell, *text);
    return cases;
}
