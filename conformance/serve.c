#include "conformance/serve.h"

#include "conformance/huge/huge.h"
#include "conformance/plan/fit.h"
#include "conformance/plan/survey.h"
#include "harness/cases/vector.h"
#include "harness/core/file.h"
#include "harness/core/machine.h"
#include "harness/core/npy.h"

/* A path need not be UTF-8, as JSON must, and a plug-in may change the worker's folder. */
static json_t *json_path(const char *path) {
    g_autofree char *absolute = file_absolute_path(path);
    g_autofree char *escaped = g_strescape(absolute, NULL);
    return json_string(escaped);
}

static json_t *refusal(const GError *error) {
    return json_pack("{so}", "error", json_text(error->message));
}

/* Each tensor is held as made or expected, as sent and as seen. A declared reference holds it in
 * f64 too: as it is, moved, and while it works. */
static bool fits_in_memory(const experiment *staged, verdict *outcome) {
    enum { ALWAYS_FITS = 1 << 28, WIDE_COPIES = 5 };
    const request *call = &staged->request;
    const double wide = call->op->hooks ? 0 : WIDE_COPIES * sizeof(double);
    output_spec outputs[MAX_OUTPUTS];
    double bytes = 0;
    for (int i = 0; i < call->input_count; i++) {
        const tensor_desc *input = &call->inputs[i];
        const placement *place = &staged->staging.inputs[i];
        const size_t span =
            placement_is_far(input, place) ? 0 : placement_span(input, place, &(size_t){0});
        bytes += (double)(desc_bytes(input) + 2 * span) + wide * (double)desc_count(input);
    }
    for (int i = request_outputs(call, outputs) - 1; i >= 0; i--)
        bytes +=
            3 * (double)desc_bytes(&outputs[i].desc) + wide * (double)desc_count(&outputs[i].desc);
    if (bytes < ALWAYS_FITS) return true;
    const double spare = (double)machine_free_bytes();
    return 1.5 * bytes < spare ||
           verdict_set(outcome, STATUS_SKIPPED,
                       "does not fit in memory: needs %.1f GiB, and %.1f are free",
                       1.5 * bytes * 0x1p-30, spare * 0x1p-30);
}

static void perform_case(const test_case *test, launcher *on, verdict *outcome) {
    g_auto(experiment) made;
    experiment_stage(test, &made);
    if (!experiment_is_supported(&made, on, outcome)) return;
    if (!fits_in_memory(&made, outcome)) return;
    if (!experiment_generate(test, &made)) {
        verdict_set(outcome, STATUS_SKIPPED, "no host memory for the inputs");
    } else if (experiment_expect(&made, outcome)) {
        experiment_perform(&made, on, outcome);
    }
}

json_t *ask_case(const char *id) { return json_pack("{ss ss}", "do", "case", "id", id); }

json_t *serve_case(launcher *on, const json_t *asked) {
    g_autoptr(GError) error = NULL;
    g_auto(verdict) outcome = {0};
    test_case parsed;
    if (!case_parse(json_member_text(asked, "id"), &parsed, &error)) return refusal(error);
    (case_is_huge(&parsed) ? huge_perform : perform_case)(&parsed, on, &outcome);
    return verdict_to_json(&outcome);
}

json_t *ask_vector(const char *folder) {
    return json_pack("{ss so}", "do", "vector", "folder", json_path(folder));
}

json_t *serve_vector(launcher *on, const json_t *asked) {
    g_autoptr(GError) error = NULL;
    g_autofree char *folder = g_strcompress(json_member_text(asked, "folder"));
    g_auto(experiment) loaded = {0};
    g_auto(verdict) outcome = {0};
    if (!vector_load(folder, &loaded, &error)) return refusal(error);
    if (experiment_is_supported(&loaded, on, &outcome) && experiment_expect(&loaded, &outcome)) {
        experiment_perform(&loaded, on, &outcome);
    }
    return verdict_to_json(&outcome);
}

json_t *ask_survey(const operation *op) {
    return json_pack("{ss ss}", "do", "survey", "op", op->name);
}

json_t *serve_survey(launcher *on, const json_t *asked) {
    g_autoptr(GError) error = NULL;
    const operation *op = NULL;
    if (!operation_parse(json_member_text(asked, "op"), &op, &error)) return refusal(error);
    return json_pack("{so}", "survey", survey_take(op, on));
}

json_t *ask_fit(json_t *ids, bool asks_plugin, int most_steps, int64_t end) {
    return json_pack("{ss so sb si sI}", "do", "fit", "ids", ids, "plugin", asks_plugin, "steps",
                     most_steps, "end", (json_int_t)end);
}

json_t *serve_fit(launcher *on, const json_t *asked) {
    const json_t *ids = json_object_get(asked, "ids");
    const int most_steps = (int)json_integer_value(json_object_get(asked, "steps"));
    if (!json_is_true(json_object_get(asked, "plugin"))) on = NULL;
    g_autoptr(fitter) state = fitter_new(on, most_steps);
    const int64_t end = json_integer_value(json_object_get(asked, "end"));
    json_t *fitted = json_array();
    for (size_t i = 0; i < json_array_size(ids) && !(end && g_get_monotonic_time() > end); i++) {
        test_case test;
        const bool is_known = case_parse(json_string_value(json_array_get(ids, i)), &test, NULL);
        const bool is_accepted = is_known && case_is_accepted(on, &test);
        const bool is_moved = is_known && !is_accepted && most_steps && fitter_fit(state, &test);
        g_autofree char *id = is_moved ? case_id(&test) : NULL;
        json_array_append_new(fitted, id ? json_string_nocheck(id) : json_boolean(is_accepted));
    }
    return json_pack("{so}", "fitted", fitted);
}

json_t *ask_save(const char *id, const char *folder) {
    return json_pack("{ss ss so}", "do", "save", "id", id, "folder", json_path(folder));
}

json_t *serve_save(G_GNUC_UNUSED launcher *on, const json_t *asked) {
    g_autoptr(GError) error = NULL;
    g_autofree char *folder = g_strcompress(json_member_text(asked, "folder"));
    g_auto(experiment) made = {0};
    g_auto(verdict) outcome = {.message = g_strdup("no host memory for the inputs")};
    const char *id = json_member_text(asked, "id");
    test_case test;
    if (!case_parse(id, &test, &error)) return refusal(error);
    if (!experiment_generate(&test, &made) || !experiment_expect(&made, &outcome))
        return json_pack("{so}", "error", json_text(outcome.message));
    return vector_save(folder, &made, id, &error) ? json_object() : refusal(error);
}

json_t *ask_run(const request *call, char *const *paths, const char *folder) {
    json_t *inputs = json_array();
    for (int i = 0; i < call->input_count; i++) json_array_append_new(inputs, json_path(paths[i]));
    return json_pack("{ss ss so* so si so so}", "do", "run", "op", call->op->name, "extents",
                     request_extents_to_json(call), "params", request_params_to_json(call),
                     "out_type", call->out_type, "inputs", inputs, "folder", json_path(folder));
}

static bool load_run(const json_t *asked, experiment *data, GError **error) {
    const operation *op = NULL;
    if (!operation_parse(json_member_text(asked, "op"), &op, error)) return false;
    data->request = request_of(op);
    data->request.out_type = (seam_type)json_integer_value(json_object_get(asked, "out_type"));
    const json_t *paths = json_object_get(asked, "inputs");
    for (size_t i = 0; i < json_array_size(paths); i++) {
        g_autofree char *path = g_strcompress(json_string_value(json_array_get(paths, i)));
        if (!npy_read(path, &data->inputs[i], error)) return false;
    }
    if (!request_params_from_json(&data->request, json_object_get(asked, "params"), error) ||
        !request_params_from_json(&data->request, json_object_get(asked, "extents"), error) ||
        !request_complete_for(&data->request, data->inputs, (int)json_array_size(paths), error)) {
        return false;
    }
    data->staging = staging_plain(&data->request);
    return true;
}

/* What lies past a count is garbage, and is left out. */
static bool write_output(const char *path, const tensor *output, const output_spec *spec,
                         int64_t count, GError **error) {
    if (!spec->is_cut) return npy_write(path, output, error);
    g_auto(tensor) cut = {0};
    if (!tensor_resize(&cut, output, spec->cut_axis, count))
        return set_error(error, "out of memory");
    return npy_write(path, &cut, error);
}

static bool write_outputs(const request *call, const launched *result, const char *folder,
                          verdict *outcome, GError **error) {
    output_spec specs[MAX_OUTPUTS];
    const int last = request_outputs(call, specs) - 1;
    const uint64_t count =
        specs[last].is_count ? line_get(tensor_flat(&result->outputs[last]), 0).integer : 0;
    for (int i = 0; i < last; i++) {
        if (!specs[i].is_cut || count <= (uint64_t)specs[i].desc.shape[specs[i].cut_axis]) continue;
        verdict_set(outcome, STATUS_FAIL, "the count is %lld, which cannot be", (long long)count);
        return true;
    }
    if (!file_make_folder(folder, error)) return false;
    for (int i = 0; i <= last; i++) {
        g_autofree char *path = g_strdup_printf("%s/out%d.npy", folder, i);
        if (!write_output(path, &result->outputs[i], &specs[i], (int64_t)count, error))
            return false;
    }
    return true;
}

json_t *serve_run(launcher *on, const json_t *asked) {
    g_autoptr(GError) error = NULL;
    g_autofree char *folder = g_strcompress(json_member_text(asked, "folder"));
    g_auto(experiment) loaded = {0};
    g_auto(verdict) outcome = {0};
    launched result;
    if (!load_run(asked, &loaded, &error)) return refusal(error);
    if (experiment_is_supported(&loaded, on, &outcome) &&
        launch(on, &loaded.request, loaded.inputs, &loaded.staging, NULL, &result, &outcome) &&
        !write_outputs(&loaded.request, &result, folder, &outcome, &error)) {
        return refusal(error);
    }
    return verdict_to_json(&outcome);
}
