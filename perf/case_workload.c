#include "perf/case_workload.h"

#include "perf/sized_workload.h"

typedef struct case_workload {
    workload row;
    test_case test;
} case_workload;

static GSList *known;

const workload *case_workload_at(int index) { return g_slist_nth_data(known, (guint)index); }

const test_case *workload_case(const workload *work) {
    return g_slist_find(known, work) ? &((const case_workload *)work)->test : NULL;
}

static const workload *find_or_add(const test_case *test) {
    g_autofree char *id = case_id(test);
    for (const GSList *link = known; link; link = link->next) {
        const workload *each = link->data;
        if (strcmp(each->id, id) == 0) return each;
    }
    case_workload *added = g_new(case_workload, 1);
    char *name = g_strdelimit(g_strdup(id), "/", ':');
    *added = (case_workload){{.name = name, .id = g_steal_pointer(&id)}, *test};
    known = g_slist_append(known, added);
    return &added->row;
}

const workload *case_workload_named(const char *name) {
    g_autofree char *id = g_strdelimit(g_strdup(name), ":", '/');
    test_case test;
    return case_parse(id, &test, NULL) ? find_or_add(&test) : NULL;
}

static bool names_setting(const char *id, const operation *op, setting which) {
    if (op->settings[which].name == NULL) return false;
    g_autofree char *pattern = g_strdup_printf("[/,] *%s *=", op->settings[which].name);
    return g_regex_match_simple(pattern, id, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

/* A classic id stands for ones, one run of keys and so on, which would flatter a kernel. Such a
 * case gets the data of the operation's first workload. */
static void make_data_random(const char *id, test_case *test) {
    const operation *op = test->request.op;
    if (!op->classic || names_setting(id, op, SET_FILL)) return;
    const workload *first = op->benchmarks.workloads;
    const test_case model = case_at_size(first->id, first->row_length, 1);
    bool names_any = false;
    for (setting which = 0; which < SET_LAYOUT; which++) names_any |= names_setting(id, op, which);
    for (setting which = 0; which < (names_any ? SET_FILL + 1 : SET_LAYOUT); which++) {
        test->settings[which] = model.settings[which];
        if (test->settings[which] && case_why_invalid(test, which)) test->settings[which] = 0;
    }
    if (test->settings[SET_FILL] != FILL_ONES || test->settings[SET_PATTERN]) return;
    test->settings[SET_FILL] = FILL_SMALL;
}

static bool is_about_guards(setting which) {
    return setting_is_offset(which) || which == SET_GUARD || which == SET_STATE;
}

static const char *why_not_timed(const test_case *test) {
    if (test->request.op->classic && case_is_huge(test))
        return "fill=landmarks is only for the huge suite";
    if (case_is_far(test)) return "a far layout is only for `seam check`";
    if (case_has_any(test, is_about_guards))
        return "offsets, guard and state are only for `seam check`";
    if (desc_count(case_main(test)) == 0) return "it has no elements";
    for (int i = 0; i < test->request.input_count; i++) {
        if (request_overwrites(&test->request, i))
            return "a call in place would change the input of the next";
    }
    return NULL;
}

const workload *case_workload_parse(const char *id, GError **error) {
    test_case test;
    if (!case_parse(id, &test, error)) {
        prefix_error(error, "--workload %.200s: ", id);
        return NULL;
    }
    const char *why = why_not_timed(&test);
    if (why) {
        set_error(error, "%.200s cannot be timed: %s", id, why);
        return NULL;
    }
    make_data_random(id, &test);
    return find_or_add(&test);
}
