/* The supervisor's side of fitting: it sends a worker ids, and gets back ids that are accepted. */
#include "conformance/plan/planner.h"
#include "conformance/serve.h"

enum { IDS_PER_QUESTION = 4000, SAMPLE_SIZE = 300, NOTABLE_DECLINES = 6, FITS_PER_SECOND = 300 };
enum { LEAST_SECONDS = 5 };

/* A coarse precondition sends many cases of a rule to the same sizes. */
static const int most_alike[] = {[SUITE_QUICK] = 24, [SUITE_STANDARD] = 60, [SUITE_DEEP] = 60};
static const int most_steps[] = {[SUITE_QUICK] = 24, [SUITE_STANDARD] = 70, [SUITE_DEEP] = 300};

typedef struct fitting {
    planner *plan;
    bool asks_plugin;
    GArray *asked;     /* positions in the plan */
    GHashTable *alike; /* how many cases each rule has moved to each set of sizes */
    int64_t end;       /* on the monotonic clock, when a budget leaves no more time for it; or 0 */
} fitting;

static planned_case *asked_case(const fitting *state, guint i) {
    return &g_array_index(state->plan->cases, planned_case, g_array_index(state->asked, guint, i));
}

/* For each id: true if it is accepted, else the id of a case that is, else false. */
static const json_t *ask_about(const fitting *state, guint from, guint step, guint count) {
    const plan_spec *spec = state->plan->spec;
    json_t *ids = json_array();
    for (guint i = from; i < state->asked->len && json_array_size(ids) < count; i += step)
        json_array_append_new(ids, json_string_nocheck(asked_case(state, i)->id));
    json_t *question = ask_fit(ids, state->asks_plugin, step > 1 ? 0 : most_steps[spec->suite],
                               step > 1 ? 0 : state->end);
    return json_object_get(spec->ask(spec->worker, question), "fitted");
}

static bool has_room(const fitting *state, const test_case *moved, int rule) {
    uint64_t digest = random_at((uint64_t)rule, (uint64_t)moved->request.batch_rank);
    for (int each = 0; each < DIMENSION_COUNT; each++)
        digest = random_at(digest, (uint64_t)request_dimension(&moved->request, each));
    const int count = GPOINTER_TO_INT(g_hash_table_lookup(state->alike, GSIZE_TO_POINTER(digest)));
    g_hash_table_insert(state->alike, GSIZE_TO_POINTER(digest), GINT_TO_POINTER(count + 1));
    return count < most_alike[state->plan->spec->suite];
}

static void take_answer(const fitting *state, guint i, const json_t *answer) {
    if (json_is_true(answer)) return;
    planned_case *declined = asked_case(state, i);
    const planned_case original = *declined;
    declined->is_declined = true;
    if (!state->asks_plugin) declined->cost = INFINITY; /* which is over any bound */
    test_case moved;
    if (!json_is_string(answer) || !case_parse(json_string_value(answer), &moved, NULL) ||
        !has_room(state, &moved, original.rule)) {
        return;
    }
    planned_case added = planned_case_of(&moved, original.rule);
    added.is_for_plugin = original.is_for_plugin || state->asks_plugin;
    added.is_declined = original.is_declined;
    g_array_append_val(state->plan->cases, added);
}

/* Most plug-ins take every size, and a sample shows that at little cost. */
static bool declines_many(const fitting *state) {
    const json_t *answers = ask_about(state, 0, state->asked->len / SAMPLE_SIZE + 2, SAMPLE_SIZE);
    size_t declines = 0;
    for (size_t i = 0; i < json_array_size(answers); i++)
        declines += !json_is_true(json_array_get(answers, i));
    return declines * SAMPLE_SIZE > NOTABLE_DECLINES * json_array_size(answers);
}

static int compare_urgencies_at(const void *left, const void *right, void *cases) {
    const planned_case *all = cases;
    const double a = all[*(const guint *)left].urgency, b = all[*(const guint *)right].urgency;
    return (a > b) - (a < b);
}

/* Python takes seconds to fit a whole plan, of which a budget runs only the start. */
static void keep_most_urgent(const fitting *state, double budget) {
    const double most = MAX(budget, 1) * FITS_PER_SECOND;
    if (budget <= 0 || state->asked->len <= most) return;
    g_array_sort_with_data(state->asked, compare_urgencies_at, state->plan->cases->data);
    g_array_set_size(state->asked, (guint)most);
}

static bool fit_cases(planner *plan, bool asks_plugin) {
    g_autoptr(GArray) asked = g_array_new(false, false, sizeof(guint));
    g_autoptr(GHashTable) alike = g_hash_table_new(NULL, NULL);
    const double seconds =
        asks_plugin && plan->spec->budget > 0 ? MAX(plan->spec->budget / 4, LEAST_SECONDS) : 0;
    const fitting state = {plan, asks_plugin, asked, alike,
                           seconds ? g_get_monotonic_time() + (int64_t)(seconds * G_USEC_PER_SEC)
                                   : 0};
    for (guint i = 0; i < plan->cases->len; i++) {
        if (!asks_plugin || !g_array_index(plan->cases, planned_case, i).is_declined)
            g_array_append_val(asked, i);
    }
    keep_most_urgent(&state, plan->spec->budget);
    if (asked->len == 0 || (asks_plugin && !declines_many(&state))) return false;
    for (guint from = 0; from < asked->len; from += IDS_PER_QUESTION) {
        const json_t *answers = ask_about(&state, from, 1, IDS_PER_QUESTION);
        if (answers == NULL) break; /* its cases will show what went wrong */
        for (guint i = 0; i < json_array_size(answers) && from + i < asked->len; i++)
            take_answer(&state, from + i, json_array_get(answers, i));
    }
    return true;
}

void plan_fit_where(planner *plan) { fit_cases(plan, false); }

void plan_fit_plugin(planner *plan) {
    bool accepts_any = false;
    for (int path = 0; path < PATH_COUNT; path++)
        accepts_any |= plan->accepted[path].configs && strchr(plan->accepted[path].configs, '1');
    if (accepts_any && fit_cases(plan, true)) plan_bound_cost(plan, 1);
}
