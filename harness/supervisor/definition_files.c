#include "harness/supervisor/definition_files.h"

#include "harness/core/file.h"
#include "harness/ops/registry.h"
#include "harness/supervisor/worker.h"

#include <errno.h>
#include <unistd.h>

enum { SHORT_DIGEST = 8 };

static json_t *files;

const json_t *definition_files(void) { return files; }

static char *path_at(size_t index) {
    return g_strcompress(json_member_text(json_array_get(files, index), "path"));
}

bool definition_files_include(const char *path) {
    for (size_t i = 0; i < json_array_size(files); i++) {
        g_autofree char *known = path_at(i);
        if (file_is_same(path, known)) return true;
    }
    return false;
}

bool definition_files_have_python(void) {
    for (size_t i = 0; i < json_array_size(files); i++) {
        g_autofree char *lower =
            g_ascii_strdown(json_member_text(json_array_get(files, i), "path"), -1);
        if (g_str_has_suffix(lower, ".py")) return true;
    }
    return false;
}

bool definition_files_add(const char *spec, bool *has_changed, GError **error) {
    const char *at = g_file_test(spec, G_FILE_TEST_EXISTS) ? NULL : strrchr(spec, '@');
    g_autofree char *path = g_strndup(spec, at ? (size_t)(at - spec) : strlen(spec));
    if (access(path, R_OK) != 0)
        return set_error(error, "--define: cannot read %s: %s", path, strerror(errno));
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return set_error(error, "--define: %s is not a file: give a .py or .so file", path);
    g_autofree char *sha1 = file_sha1(path), *absolute = file_absolute_path(path);
    *has_changed = at && !g_str_has_prefix(sha1, at + 1);
    if (definition_files_include(path)) return true;
    g_autofree char *escaped = g_strescape(absolute, NULL); /* a path need not be UTF-8 */
    if (files == NULL) files = json_array();
    json_array_append_new(
        files, json_pack("{ss so ss}", "path", escaped, "file", json_text(path), "sha1", sha1));
    return true;
}

bool definition_files_register(GError **error) {
    if (files == NULL) return true;
    const worker_setup setup = {0};
    g_autoptr(impl) reference = impl_parse("reference", error);
    g_autoptr(worker) asked = worker_new(reference, &setup);
    g_free(reference->source);
    reference->source = g_strdup("--define"); /* which starts its messages */
    if (!worker_open(asked, error)) return false;
    const json_t *described = json_object_get(reference->facts, "definitions");
    for (size_t i = 0; i < json_array_size(described); i++) {
        if (!operation_register_json(json_array_get(described, i), error)) return false;
    }
    return true;
}

uint64_t defined_operations(void) {
    uint64_t defined = 0;
    for (int i = 0; i < operation_count(); i++)
        defined |= (uint64_t)(operation_at(i)->origin.path != NULL) << i;
    return defined;
}

json_t *defined_operations_to_json(void) {
    json_t *all = json_array();
    for (int i = 0; i < operation_count(); i++) {
        if (operation_at(i)->origin.path)
            json_array_append_new(all, operation_to_json(operation_at(i)));
    }
    return all;
}

void definition_append_option(GString *command, const operation *op) {
    if (op == NULL || op->origin.path == NULL) return;
    g_autofree char *spec =
        g_strdup_printf("%s@%.*s", op->origin.path, SHORT_DIGEST, op->origin.sha1);
    g_string_append(command, " --define");
    shell_append(command, spec);
}
