#include "conformance/serve.h"

#include "conformance/huge/huge.h"
#include "conformance/plan/config.h"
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

/* Each tensor is held three times: as made, as sent and as seen. Strides may double it. */
static bool fits_in_memory(const test_case *test) {
    enum { ALWAYS_FITS = 1 << 23, COPIES = 12 };
    const uint64_t size = (uint64_t)case_size(test);
    const uint64_t widest = MAX(seam_type_size(request_main(&test->request)->type), 8);
    return size < ALWAYS_FITS || size * widest * COPIES < machine_free_bytes();
}

static void perform_case(const test_case *test, launcher *on, verdict *outcome) {
    g_auto(experiment) made;
    experiment_stage(test, &made);
    if (!experiment_is_supported(&made, on, outcome)) return;
    if (fits_in_memory(test) && experiment_generate(test, &made) && experiment_expect(&made)) {
        experiment_perform(&made, on, outcome);
    } else {
        verdict_set(outcome, STATUS_SKIPPED, "does not fit in this machine's memory");
    }
}

json_t *ask_case(const char *id) { return json_pack("{ss ss}", "do", "case", "id", id); }

json_t *serve_case(launcher *on, const json_t *asked) {
    g_autoptr(GError) error = NULL;
    g_auto(verdict) outcome = {0};
    test_case parsed;
    if (!case_parse(json_member_text(asked, "id"), &parsed, &error)) return refusal(error);
    (parsed.settings[SET_FILL] == FILL_LANDMARKS ? huge_perform : perform_case)(&parsed, on,
                                                                                &outcome);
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
    if (!experiment_expect(&loaded)) {
        verdict_set(&outcome, STATUS_SKIPPED, "does not fit in this machine's memory");
    } else if (experiment_is_supported(&loaded, on, &outcome)) {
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

json_t *ask_run(const request *call, char *const *paths, const char *folder) {
    json_t *inputs = json_array();
    for (int i = 0; i < call->input_count; i++) json_array_append_new(inputs, json_path(paths[i]));
    return json_pack("{ss ss so si so so}", "do", "run", "op", call->op->name, "params",
                     request_params_to_json(call), "out_type", call->out_type, "inputs", inputs,
                     "folder", json_path(folder));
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
        data->request.inputs[data->request.input_count++] = data->inputs[i].desc;
    }
    data->staging = staging_plain(&data->request);
    return request_params_from_json(&data->request, json_object_get(asked, "params"), error) &&
           request_complete(&data->request, error);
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
    if (count > (uint64_t)specs[0].desc.shape[0]) {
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
