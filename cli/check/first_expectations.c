/* --write-expect. A rule starts from the conditions of a cause, and is narrowed by size, and then
 * to single cases, until it takes in no case that passed. */
#include "cli/check/output.h"
#include "harness/core/file.h"

#include <inttypes.h>

/* This many failing sizes with no pass among them are written as a range. */
enum { FEWEST_IN_RANGE = 8 };

/* The failures that one cause's conditions describe. */
typedef struct draft {
    const session *run;
    const impl_run *by;
    const cause *cause;
    int op;
    GPtrArray *failures;
    unsigned types, statuses;
} draft;

typedef struct size_seen {
    int64_t elements;
    bool has_passed, has_failed;
} size_seen;

static void append_start(GString *text, const session *run, const impl_run *by, const char *kind,
                         int op) {
    g_string_append_printf(text, "%s %s", kind, operation_at(op)->name);
    if (run->impl_count == 1) return;
    g_autofree char *label = g_strdelimit(g_strdup(by->impl->label), " ,#|/", '*');
    g_string_append_printf(text, " impl=%s", label);
}

static GPtrArray *terms_of(const char *text) {
    GPtrArray *terms = terms_new();
    terms_add(terms, text, false, NULL);
    return terms;
}

static GString *where_of(const cause *blamed) {
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < blamed->where->len; i++)
        g_string_append_printf(text, " %s", (char *)blamed->where->pdata[i]);
    return text;
}

/* The main input of the case, if it meets the terms. */
static bool meets(const draft *rules, const GPtrArray *terms, const char *id, tensor_desc *main) {
    queued_case found;
    if (!session_find_case(rules->run, id, &found)) return false;
    *main = *request_main(&found.test.request);
    const subject about = session_subject(rules->by, &found);
    return terms == NULL || terms_hold(terms, &about);
}

/* Moves the failures that meet the conditions out of `left`; with no conditions, all that are left.
 */
static void claim_failures(draft *rules, GPtrArray *left, const char *conditions,
                           unsigned statuses) {
    g_autoptr(GPtrArray) terms = terms_of(conditions);
    guint kept = 0;
    for (guint i = 0; i < left->len; i++) {
        const failure *each = left->pdata[i];
        tensor_desc main;
        if (statuses >> each->status & 1 && meets(rules, terms, each->id, &main)) {
            g_ptr_array_add(rules->failures, left->pdata[i]);
            rules->types |= TYPE_BIT(main.type);
            rules->statuses |= 1U << each->status;
        } else {
            left->pdata[kept++] = left->pdata[i];
        }
    }
    g_ptr_array_set_size(left, (int)kept);
}

static void append_types_and_statuses(GString *conditions, const draft *rules) {
    g_autofree char *types = g_strdelimit(type_set_describe(rules->types), " ", '|');
    if (!strstr(conditions->str, " type=")) g_string_append_printf(conditions, " type=%s", types);
    const char *separator = " status=";
    for (int status = 0; status < STATUS_COUNT; status++) {
        if (!(rules->statuses >> status & 1)) continue;
        g_string_append_printf(conditions, "%s%s", separator, status_names[status]);
        separator = "|";
    }
}

static int by_elements(const void *a, const void *b) {
    const size_seen *x = a, *y = b;
    return (x->elements > y->elements) - (x->elements < y->elements);
}

/* In order, each size once. A race strikes other cases next time, so its passes do not count. */
static GArray *sizes_seen(const draft *rules, const char *conditions) {
    g_autoptr(GPtrArray) terms = terms_of(conditions);
    const GPtrArray *passes = rules->by->passes[rules->op];
    GArray *sizes = g_array_new(false, false, sizeof(size_seen));
    tensor_desc main;
    for (guint i = 0; i < rules->failures->len; i++) {
        if (!meets(rules, NULL, ((const failure *)rules->failures->pdata[i])->id, &main)) continue;
        g_array_append_val(sizes, ((size_seen){desc_count(&main), .has_failed = true}));
    }
    for (guint i = 0; i < passes->len && !(rules->cause && rules->cause->is_flaky); i++) {
        if (!meets(rules, terms, passes->pdata[i], &main)) continue;
        g_array_append_val(sizes, ((size_seen){desc_count(&main), .has_passed = true}));
    }
    g_array_sort(sizes, by_elements);
    size_seen *all = (size_seen *)sizes->data;
    guint count = 0;
    for (guint i = 0; i < sizes->len; i++) {
        if (count == 0 || all[count - 1].elements != all[i].elements) all[count++] = all[i];
        all[count - 1].has_passed |= all[i].has_passed;
        all[count - 1].has_failed |= all[i].has_failed;
    }
    return g_array_set_size(sizes, count);
}

static void append_rule(GString *text, const draft *rules, const char *conditions,
                        const char *more) {
    const failure *first = rules->failures->pdata[0];
    g_autofree char *message = text_one_line(rules->cause ? rules->cause->message : first->message);
    append_start(text, rules->run, rules->by, "fail", rules->op);
    g_string_append_printf(text, "%s %s # in %s, %.200s\n", conditions, more,
                           rules->cause ? rules->cause->id : first->id, message);
}

/* At a size where other cases passed, only its id describes a failure. */
static void append_single_cases(GString *text, const draft *rules, const GArray *sizes) {
    for (guint i = 0; i < rules->failures->len; i++) {
        const failure *each = rules->failures->pdata[i];
        tensor_desc main;
        if (!meets(rules, NULL, each->id, &main)) continue;
        const size_seen key = {.elements = desc_count(&main)};
        const size_seen *seen = bsearch(&key, sizes->data, sizes->len, sizeof key, by_elements);
        if (!seen->has_passed) continue;
        g_autofree char *id =
            g_strndup(each->id, strcspn(each->id, " #")); /* a vector's may hold these */
        g_autofree char *terms = g_strdup_printf("n=%" PRId64 " %s status=%s", key.elements, id,
                                                 status_names[each->status]);
        append_rule(text, rules, "", terms);
    }
}

static void append_draft(GString *text, const draft *rules, GString *conditions) {
    append_types_and_statuses(conditions, rules);
    g_autoptr(GArray) sizes = sizes_seen(rules, conditions->str);
    g_autoptr(GString) scattered = g_string_new(NULL);
    const size_seen *all = (const size_seen *)sizes->data;
    for (guint first = 0, end = 0; first < sizes->len; first = end + 1) {
        for (end = first; end < sizes->len && !all[end].has_passed;) end++;
        if (end - first >= FEWEST_IN_RANGE) {
            g_autofree char *range = g_strdup_printf("n>=%" PRId64 " n<=%" PRId64,
                                                     all[first].elements, all[end - 1].elements);
            append_rule(text, rules, conditions->str, range);
            continue;
        }
        for (guint i = first; i < end; i++) {
            g_string_append_printf(scattered, "%s%" PRId64,
                                   scattered->len ? "|" : "n=", all[i].elements);
        }
    }
    if (scattered->len) append_rule(text, rules, conditions->str, scattered->str);
    append_single_cases(text, rules, sizes);
}

/* With no cause, it takes whatever the causes' conditions have missed. */
static void append_cause(GString *text, draft rules, GPtrArray *left) {
    g_autoptr(GPtrArray) failures = rules.failures = g_ptr_array_new();
    g_autoptr(GString) conditions = rules.cause ? where_of(rules.cause) : g_string_new(NULL);
    claim_failures(&rules, left, conditions->str, rules.cause ? rules.cause->statuses : ~0U);
    if (failures->len > 0) append_draft(text, &rules, conditions);
}

static void append_failures(GString *text, const session *run, const impl_run *by, int op) {
    g_autoptr(GPtrArray) left = g_ptr_array_new();
    for (guint i = 0; i < by->failures[op]->len; i++) {
        failure *each = &g_array_index(by->failures[op], failure, i);
        if (each->expected == NULL) g_ptr_array_add(left, each);
    }
    for (guint i = 0; i < by->causes->len; i++) {
        const cause *each = by->causes->pdata[i];
        if (each->test.request.op != operation_at(op)) continue;
        if (each->expected) {
            g_string_append_printf(text, "fail %s # %s\n", each->expected->text,
                                   each->expected->reason);
        } else {
            append_cause(text, (draft){.run = run, .by = by, .cause = each, .op = op}, left);
        }
    }
    append_cause(text, (draft){.run = run, .by = by, .op = op}, left);
}

static void append_support(GString *text, const session *run, const impl_run *by) {
    for (int op = 0; op < operation_count(); op++) {
        for (int type = 0; type < SEAM_TYPE_COUNT; type++) {
            if (by->tallies[op][type].nonempty == 0) continue;
            append_start(text, run, by, "require", op);
            g_string_append_printf(text, " %s\n", seam_type_name(type));
        }
    }
}

bool first_expectations_write(const session *run, const char *path, GError **error) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text,
                    "version %d\n\n# Known failures, no wider than this run showed. Give each its "
                    "real reason.\n",
                    EXPECTATIONS_VERSION);
    for (const impl_run *by = run->impl_runs; by < run->impl_runs + run->impl_count; by++) {
        for (int op = 0; op < operation_count(); op++) append_failures(text, run, by, op);
    }
    g_string_append(text, "\n# What is supported now, and must stay so.\n");
    for (int i = 0; i < run->impl_count; i++) append_support(text, run, &run->impl_runs[i]);
    return file_replace(path, text->str, text->len, error);
}
