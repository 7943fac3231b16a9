#include "perf/case_workload.h"

#include "perf/sized_workload.h"

typedef struct case_workload {
    workload row;
    test_case test; /* if its size is open, only the operation */
} case_workload;

static GSList *known;

static bool is_open(const char *id) { return strchr(id, '@') != NULL; }

const workload *case_workload_at(int index) { return g_slist_nth_data(known, (guint)index); }

bool workload_is_case(const workload *work) { return g_slist_find(known, work) != NULL; }

const test_case *workload_case(const workload *work) {
    return workload_is_case(work) && !is_open(work->id) ? &((const case_workload *)work)->test
                                                        : NULL;
}

const operation *case_workload_operation(const workload *work) {
    return ((const case_workload *)work)->test.request.op;
}

static const workload *find_or_add(const char *id, const test_case *test) {
    for (const GSList *link = known; link; link = link->next) {
        const workload *each = link->data;
        if (strcmp(each->id, id) == 0) return each;
    }
    case_workload *added = g_new(case_workload, 1);
    char *name = g_strdelimit(g_strdup(id), "/", ':');
    *added = (case_workload){{.name = name, .id = g_strdup(id)}, *test};
    known = g_slist_append(known, added);
    return &added->row;
}

/* It cannot be parsed until it has a size, so it keeps the user's spelling but for spaces. */
static const workload *find_or_add_open(const char *typed, GError **error) {
    g_auto(GStrv) pieces = g_strsplit_set(typed, " \t\r\n", -1);
    g_autofree char *id = g_strjoinv("", pieces), *name = g_strndup(id, strcspn(id, "/"));
    test_case test = {0};
    return operation_parse(name, &test.request.op, error) ? find_or_add(id, &test) : NULL;
}

const workload *case_workload_named(const char *name) {
    g_autofree char *id = g_strdelimit(g_strdup(name), ":", '/');
    if (is_open(id)) return find_or_add_open(id, NULL);
    test_case test;
    return case_parse(id, &test, NULL) ? find_or_add(id, &test) : NULL;
}

static bool names_setting(const char *id, const operation *op, setting which) {
    if (op->settings[which].name == NULL) return false;
    g_autofree char *pattern = g_strdup_printf("[/,] *%s *=", op->settings[which].name);
    return g_regex_match_simple(pattern, id, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static void make_exact_inputs_random(const char *id, test_case *test) {
    const operation *op = test->request.op;
    if (g_regex_match_simple("[/,] *fill *=", id, G_REGEX_CASELESS | G_REGEX_RAW, 0)) return;
    for (int i = 0; i < test->request.input_count; i++) {
        const setting which = input_setting(op, i, SET_FILL);
        if (!operation_input_is_exact(op, i) || names_setting(id, op, which)) continue;
        test->settings[which] = domain_of(&test->request) == DOMAIN_SUM ? FILL_SMALL : FILL_WIDE;
        if (case_why_invalid(test, which)) test->settings[which] = FILL_SMALL;
    }
}

/* A classic id stands for ones, one run of keys and so on, which would flatter a kernel. Such a
 * case gets the data of the operation's first workload. */
static void make_data_random(const char *id, test_case *test) {
    const operation *op = test->request.op;
    if (!op->classic) make_exact_inputs_random(id, test);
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

static const char *why_not_timed(const test_case *test) {
    if (test->request.op->classic && case_is_huge(test))
        return "fill=landmarks is only for the huge suite";
    if (case_is_far(test)) return "a far layout is only for `seam check`";
    return desc_count(case_main(test)) == 0 ? "it has no elements" : NULL;
}

static bool parse_for_timing(const char *id, test_case *test, GError **error) {
    if (!case_parse(id, test, error)) return prefix_error(error, "--workload %.200s: ", id);
    const char *why = why_not_timed(test);
    if (why) return set_error(error, "%.200s cannot be timed: %s", id, why);
    /* A benchmark has no guards, and a history of its own. */
    test->settings[SET_GUARD] = test->settings[SET_STATE] = 0;
    make_data_random(id, test);
    return true;
}

const workload *case_workload_parse(const char *id, GError **error) {
    if (is_open(id)) return find_or_add_open(id, error);
    test_case test;
    if (!parse_for_timing(id, &test, error)) return NULL;
    g_autofree char *canonical = case_id(&test);
    return find_or_add(canonical, &test);
}

bool case_workload_at_size(const workload *work, int64_t n, test_case *made, GError **error) {
    if (workload_case(work)) {
        *made = *workload_case(work);
        return true;
    }
    g_autoptr(GString) id = g_string_new(work->id), extent = g_string_new(NULL);
    integer_append(extent, n);
    g_string_replace(id, "@", extent->str, 0);
    return parse_for_timing(id->str, made, error);
}
