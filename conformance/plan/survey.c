#include "conformance/plan/config.h"

/* A plug-in may have a least size, or take only the usual number of bins. */
enum { SMALL_PROBE = 8, USUAL_PROBE = 256 };

static bool accepts(const launcher *on, test_case probe, setting changed, int64_t value) {
    probe.settings[changed] = value;
    if (!case_repair(&probe) || probe.settings[changed] != value) return false;
    experiment staged;
    experiment_stage(&probe, &staged);
    return launch_is_supported(on, &staged.request, &staged.staging, NULL);
}

static json_t *survey_path(const operation *op, const launcher *on, kernel_path which) {
    const GArray *all = configs_of(op);
    g_autoptr(GString) answers = g_string_new(NULL);
    bool strides = false, offsets = false;
    for (guint i = 0; path_exists(op, which) && i < all->len; i++) {
        test_case probe = {.request = g_array_index(all, config, i).request};
        tensor_desc *main = case_main(&probe);
        *main = (tensor_desc){main->type, which == PATH_FLAT ? 1 : 2, {SMALL_PROBE, SMALL_PROBE}};
        if (which == PATH_ROWS && path_exists(op, PATH_COLUMNS))
            request_set(&probe.request, "axis", 1);
        bool is_accepted = accepts(on, probe, SET_LAYOUT, LAYOUT_DENSE);
        if (!is_accepted) {
            main->shape[0] = main->shape[1] = (int64_t)USUAL_PROBE * (which == PATH_FLAT ? 16 : 1);
            if (op->swept_param) request_set(&probe.request, op->swept_param, USUAL_PROBE);
            is_accepted = accepts(on, probe, SET_LAYOUT, LAYOUT_DENSE);
        }
        g_string_append_c(answers, is_accepted ? '1' : '0');
        strides = strides || (is_accepted && accepts(on, probe, SET_LAYOUT, LAYOUT_STEPPED));
        offsets = offsets || (is_accepted && accepts(on, probe, SET_OFFSET, 1));
    }
    return json_pack("{ss sb sb}", "conventions", answers->str, "strides", strides, "offsets",
                     offsets);
}

json_t *survey_take(const operation *op, const launcher *on) {
    json_t *paths = json_array();
    for (int which = 0; which < PATH_COUNT; which++) {
        json_array_append_new(paths, survey_path(op, on, which));
    }
    return paths;
}

acceptance survey_read(const json_t *survey, const operation *op, kernel_path which) {
    const json_t *entry = json_array_get(survey, which);
    const char *answers = json_member_text(entry, "conventions");
    return (acceptance){
        .configs = strlen(answers) == configs_of(op)->len ? answers : NULL,
        .strides = json_is_true(json_object_get(entry, "strides")),
        .offsets = json_is_true(json_object_get(entry, "offsets")),
    };
}
