#include "harness/worker/definitions.h"

#include "harness/worker/device.h"
#include "harness/worker/remarks.h"

#include <dlfcn.h>
#include <link.h>

python_host host_python;
const request *offered_request;
static const char *const *library_claims;

typedef struct defined_ops {
    const char *first;
    size_t count, size;
    const int *lines; /* or NULL */
} defined_ops;

/* A reference must never run the kernel's code in place of its own, as it would for two libraries
 * with one soname, or two C++ statics with one name. So definitions have their own namespace. */
static void *open_apart(const char *path) {
    static Lmid_t space = LM_ID_NEWLM;
    void *library = dlmopen(space, path, RTLD_NOW | RTLD_LOCAL);
    if (library == NULL) return NULL;
    dlinfo(library, RTLD_DI_LMID, &space);
    struct link_map *loaded = NULL;
    dlinfo(library, RTLD_DI_LINKMAP, &loaded);
    for (; loaded != NULL; loaded = loaded->l_next) remarks_note_file(loaded->l_name);
    /* It has its own C library too, whose output nothing else would flush. */
    FILE **output = dlsym(library, "stdout");
    void (*flush_each_line)(FILE *) = NULL;
    *(void **)&flush_each_line = dlsym(library, "setlinebuf");
    if (output && flush_each_line) flush_each_line(*output);
    return library;
}

static bool open_library(const char *path, defined_ops *found, GError **error) {
    void *library = open_apart(path);
    if (library == NULL)
        return set_error(error, "not a .py file or a shared object: %s", dlerror());
    const seam_op *(*entry)(size_t *, size_t *) = NULL;
    *(void **)&entry = dlsym(library, "seam_op_entry");
    if (entry == NULL) return set_error(error, "it has no SEAM_DEFINE from <seam/op.h>");
    found->first = (const char *)entry(&found->count, &found->size);
    return true;
}

static bool run_module(const char *path, defined_ops *found, GError **error) {
    if (host_python.define == NULL) {
        return set_error(error, "a definition in Python needs a worker that runs Python: leave out "
                                "--in-process and the sanitizers, or define it in C");
    }
    const seam_op *ops = NULL;
    const char *why = host_python.define(path, &ops, &found->lines, &found->count);
    found->first = (const char *)ops;
    found->size = sizeof *ops;
    return why == NULL || set_error(error, "%s", why);
}

static bool register_one(operation *descriptor, json_t *loaded, GError **error) {
    const char *name = descriptor->declared.name ? descriptor->declared.name : "";
    for (size_t i = 0; i < json_array_size(loaded); i++) {
        const json_t *earlier = json_array_get(loaded, i);
        if (g_ascii_strcasecmp(json_member_text(earlier, "name"), name) != 0) continue;
        return set_error(error, "%s is defined in %s too", name, json_member_text(earlier, "file"));
    }
    if (descriptor->declared.reference == NULL)
        return set_error(error, "%s has no reference", name);
    const operation *op = operation_register(descriptor, error);
    if (op == NULL) return prefix_error(error, "%.60s: ", name);
    json_array_append_new(loaded, operation_to_json(op));
    return true;
}

static bool load_file(const json_t *file, json_t *loaded, GError **error) {
    g_autofree char *path = g_strcompress(json_member_text(file, "path"));
    const definition origin = {g_intern_string(json_member_text(file, "file")),
                               g_intern_string(json_member_text(file, "sha1"))};
    g_autofree char *lower = g_ascii_strdown(path, -1);
    defined_ops found = {0};
    device_enter_reference("the reference's file");
    const bool is_open =
        (g_str_has_suffix(lower, ".py") ? run_module : open_library)(path, &found, error);
    device_leave();
    if (!is_open) return prefix_error(error, "%s: ", origin.path);
    if (found.count == 0) return set_error(error, "%s defines no operation", origin.path);
    for (size_t i = 0; i < found.count; i++) {
        operation descriptor = {.origin = origin};
        memcpy(&descriptor.declared, found.first + i * found.size,
               MIN(found.size, sizeof(seam_op)));
        if (register_one(&descriptor, loaded, error)) continue;
        return found.lines ? prefix_error(error, "%s, line %d: ", origin.path, found.lines[i])
                           : prefix_error(error, "%s: ", origin.path);
    }
    return true;
}

json_t *definitions_load(const json_t *files, GError **error) {
    g_autoptr(json_t) loaded = json_array();
    for (size_t i = 0; i < json_array_size(files); i++) {
        if (!load_file(json_array_get(files, i), loaded, error)) return NULL;
    }
    return g_steal_pointer(&loaded);
}

static json_t *describe_tensors(const signature *known, const tensor_pattern *all, int count) {
    json_t *described = json_array();
    for (int i = 0; i < count; i++) {
        const int variable = all[i].type_variable;
        /* The cut axis counts from the end, since a batch may come before it. */
        json_array_append_new(
            described, json_pack("{ss ss si}", "name", all[i].name, "variable",
                                 variable < 0 ? "" : known->variables[variable], "cut_axis",
                                 all[i].cut_axis < 0 ? 0 : all[i].cut_axis - all[i].axis_count));
    }
    return described;
}

const char *operation_describe_for_bridge(const char *name) {
    static const char *const kinds[] = {[PARAM_WORD] = "word",
                                        [PARAM_INTEGER] = "integer",
                                        [PARAM_REAL] = "real",
                                        [PARAM_BOOLEAN] = "boolean"};
    const operation *op = operation_named(name);
    if (op == NULL) return "null";
    const signature *known = &op->signature;
    json_t *params = json_object();
    for (int i = 0; i < op->param_count; i++)
        json_object_set_new(params, op->params[i].name, json_string(kinds[op->params[i].kind]));
    g_autoptr(json_t) described = json_pack(
        "{so so so sb sb sb sb si}", "params", params, "inputs",
        describe_tensors(known, known->inputs, known->input_count), "outputs",
        describe_tensors(known, known->outputs, known->output_count), "has_count", known->has_count,
        "is_classic", op->classic, "has_axis", g_strcmp0(op->axis_param, "axis") == 0,
        "works_in_place", op->in_place_param != NULL, "least_inputs", known->least_input_count);
    g_autofree char *text = json_dumps(described, 0);
    return g_intern_string(text);
}

const char *offered_departures(void) {
    const request *call = offered_request;
    if (call == NULL) return "";
    g_autoptr(GString) names = g_string_new(call->out_type == DEFAULT_TYPE ? "" : "out");
    for (int i = 0; i < call->op->param_count; i++) {
        const param_spec *param = &call->op->params[i];
        if (!param->required && !param->is_size && call->params[i] != request_default(call, i))
            g_string_append_printf(names, " %s", param->name);
    }
    return g_intern_string(names->str);
}

void claims_read(void *library) {
    const char *const *(*list)(void) = NULL;
    *(void **)&list = dlsym(library, "seam_plugin_operations");
    library_claims = list ? list() : NULL;
}

char *why_not_offered(const operation *op, bool is_named, bool warns) {
    if (host_python.claim == NULL) {
        if (op->classic || (library_claims && g_strv_contains(library_claims, op->name)))
            return NULL;
        return g_strdup_printf("it does not claim %s: SEAM_OPERATIONS(\"%s\"); would", op->name,
                               op->name);
    }
    const claim made = host_python.claim(op->name);
    if (made == CLAIM_NO_FUNCTION) return g_strdup_printf(NO_FUNCTION_REASON " %s", op->name);
    if (made == CLAIM_MADE || op->classic || is_named) return NULL;
    char *why = g_strdup_printf(
        "the function %s is passed over: OPERATIONS = [\"%s\"] would claim it", op->name, op->name);
    if (warns) remarks_warn(why);
    return why;
}
