#include "conformance/plan/survey.h"

#include "conformance/plan/fit.h"
#include "harness/worker/launch.h"

typedef struct path_survey {
    GString *answers;
    bool strides, offsets;
} path_survey;

static test_case probe_of(const config *chosen, kernel_path which) {
    test_case probe = {.request = *chosen->call};
    request *call = &probe.request;
    if (path_exists(call->op, PATH_ROWS)) call->batch_rank = which == PATH_FLAT ? 1 : 2;
    if (which == PATH_ROWS && call->op->axis_index >= 0) call->params[call->op->axis_index] = 1;
    return probe;
}

static bool accepts_with(const launcher *on, test_case probe, setting changed, int64_t value) {
    probe.settings[changed] = value;
    return case_is_accepted(on, &probe) && probe.settings[changed] == value;
}

/* Tries every config at the sizes of `known`, which may be NULL, and then at the commonest. */
static bool survey_path(const operation *op, const launcher *on, kernel_path which,
                        const test_case *known, path_survey *found) {
    const GArray *all = configs_of(op);
    g_string_truncate(found->answers, 0);
    for (guint i = 0; path_exists(op, which) && i < all->len; i++) {
        test_case probe = probe_of(&g_array_index(all, config, i), which);
        if (known) copy_sizes(&probe, known);
        const bool is_accepted = (known && case_is_accepted(on, &probe)) ||
                                 find_accepted_sizes(on, &probe, SEARCH_COMMONEST);
        g_string_append_c(found->answers, is_accepted ? '1' : '0');
        if (!is_accepted) continue;
        found->strides = found->strides || accepts_with(on, probe, SET_LAYOUT, LAYOUT_STEPPED);
        found->offsets = found->offsets || accepts_with(on, probe, SET_OFFSET, 1);
    }
    return strchr(found->answers->str, '1') != NULL;
}

/* A plug-in that takes only rows of 768, say, has declined everything so far. */
static bool search_further(const operation *op, const launcher *on, kernel_path which,
                           test_case *found) {
    const GArray *all = configs_of(op);
    for (size_search effort = SEARCH_LIKELY; effort <= SEARCH_EVERY; effort++) {
        level_set searched = 0;
        for (guint i = 0; path_exists(op, which) && i < all->len; i++) {
            const config *each = &g_array_index(all, config, i);
            const bool is_new_type = i == 0 || each->facets[FACET_TYPE] & ~searched;
            if (effort == SEARCH_LIKELY ? each->departures > 1 || each->is_rare : !is_new_type)
                continue;
            searched |= each->facets[FACET_TYPE];
            *found = probe_of(each, which);
            if (find_accepted_sizes(on, found, effort)) return true;
        }
    }
    return false;
}

json_t *survey_take(const operation *op, const launcher *on) {
    path_survey paths[PATH_COUNT] = {0};
    test_case known = probe_of(&g_array_index(configs_of(op), config, 0), PATH_FLAT);
    const bool is_offered = launch_is_offered(on, op, NULL);
    const bool is_known = op->has_where && find_accepted_sizes(NULL, &known, SEARCH_EVERY);
    bool accepts_any = false;
    for (int which = 0; which < PATH_COUNT; which++) {
        paths[which].answers = g_string_new(NULL);
        if (is_offered)
            accepts_any |= survey_path(op, on, which, is_known ? &known : NULL, &paths[which]);
    }
    json_t *answer = json_array();
    for (int which = 0; which < PATH_COUNT; which++) {
        path_survey *found = &paths[which];
        if (is_offered && !accepts_any && search_further(op, on, which, &known))
            survey_path(op, on, which, &known, found);
        json_array_append_new(answer,
                              json_pack("{ss sb sb}", "configs", found->answers->str, "strides",
                                        found->strides, "offsets", found->offsets));
        g_string_free(found->answers, true);
    }
    return answer;
}

acceptance survey_read(const json_t *survey, const operation *op, kernel_path which) {
    const json_t *entry = json_array_get(survey, which);
    const char *answers = json_member_text(entry, "configs");
    return (acceptance){
        .configs = strlen(answers) == configs_of(op)->len ? answers : NULL,
        .strides = json_is_true(json_object_get(entry, "strides")),
        .offsets = json_is_true(json_object_get(entry, "offsets")),
    };
}
