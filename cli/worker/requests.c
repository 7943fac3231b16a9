#include "cli/worker/requests.h"

#include "conformance/serve.h"
#include "harness/worker/launch.h"
#include "perf/worker/serve.h"

/* What an open worker can be asked, by the request's "do". */
static const struct {
    const char *name;
    json_t *(*serve)(launcher *on, const json_t *asked);
} requests[] = {
    {"case", serve_case},
    {"vector", serve_vector},
    {"survey", serve_survey},
    {"fit", serve_fit},
    {"save", serve_save},
    {"run", serve_run},
    {"bench_survey", serve_bench_survey},
    {"bench_dataset", serve_bench_dataset},
    {"bench_repeat", serve_bench_repeat},
};

static json_t *refusal(const GError *error, bool is_absent) {
    return json_pack("{so sb}", "error", json_text(error->message), "absent", is_absent);
}

/* A sanitizer sees nothing in code that was built without it, and every case would pass. */
static bool is_instrumented(const char *path, const char *checker, GError **error) {
    if (word_find(WORDS("asan", "ubsan", "tsan"), checker) < 0) return true;
    g_autofree char *bytes = NULL;
    g_autofree char *symbol = g_strdup_printf("__%s_", checker);
    size_t size = 0;
    return g_file_get_contents(path, &bytes, &size, error) &&
           (memmem(bytes, size, symbol, strlen(symbol)) ||
            set_error(error, "it was not built with -fsanitize for %s", checker));
}

static json_t *open_device(void **state, const seam_plugin *plugin, const json_t *asked) {
    g_autofree launcher *opened = g_new0(launcher, 1);
    g_autoptr(GError) error = NULL;
    bool is_absent = false;
    const bool is_reference = json_is_true(json_object_get(asked, "reference"));
    g_autoptr(json_t) defined = definitions_load(json_object_get(asked, "definitions"), &error);
    slack_override_set(json_number_value(json_object_get(asked, "slack")));
    if (is_reference) plugin = reference_plugin(plugin);
    if (defined == NULL || !plugin_check(plugin, &error) ||
        !device_open(&opened->device, plugin, json_member_text(asked, "options"), &is_absent,
                     &error)) {
        return refusal(error, is_absent);
    }
    opened->device.is_watched = *json_member_text(asked, "checker");
    opened->device.is_timed = json_is_true(json_object_get(asked, "timed"));
    const uint64_t named = (uint64_t)json_integer_value(json_object_get(asked, "named"));
    uint64_t unclaimed = 0;
    for (int i = 0; i < operation_count() && !is_reference; i++) {
        const operation *op = operation_at(i);
        const bool is_named = op->origin.path || named >> i & 1;
        opened->why_not_offered[i] = why_not_offered(op, is_named, named == 0);
        if (opened->why_not_offered[i] && !is_named && !op->classic) unclaimed |= UINT64_C(1) << i;
    }
    json_t *facts = device_facts(&opened->device);
    json_object_set_new(facts, "unclaimed", json_integer((json_int_t)unclaimed));
    json_object_set(facts, "definitions", defined);
    *state = g_steal_pointer(&opened);
    return facts;
}

static json_t *close_device(void **state) {
    g_autofree launcher *closed = g_steal_pointer(state);
    launcher_release(closed);
    for (int i = 0; i < MAX_OPERATIONS; i++) g_free(closed->why_not_offered[i]);
    device_close(&closed->device);
    return json_object();
}

json_t *serve_table(void **state, const seam_plugin *plugin, const json_t *asked) {
    const char *name = json_member_text(asked, "do");
    if (strcmp(name, "devices") == 0) return json_pack("{so}", "devices", plugin_devices(plugin));
    if (*state == NULL) return open_device(state, plugin, asked);
    if (strcmp(name, "close") == 0) return close_device(state);
    for (size_t i = 0; i < G_N_ELEMENTS(requests); i++) {
        if (strcmp(name, requests[i].name) == 0) return requests[i].serve(*state, asked);
    }
    return json_pack("{ss}", "error", "the worker is from another version of seam");
}

json_t *serve_file(void **state, const char *path, const json_t *asked) {
    if (*state) return serve_table(state, NULL, asked);
    g_autoptr(GError) error = NULL;
    if (!is_instrumented(path, json_member_text(asked, "checker"), &error)) {
        return refusal(error, false);
    }
    const seam_plugin *plugin = plugin_load(path, &error);
    return plugin ? serve_table(state, plugin, asked) : refusal(error, false);
}
