#include "harness/core/file.h"
#include "harness/core/results.h"

bool results_append(int descriptor, const char *path, json_t *record, GError **error) {
    g_autoptr(json_t) owned = record;
    g_autofree char *text = json_dumps(owned, JSON_COMPACT);
    g_autofree char *line = g_strconcat(text, "\n", NULL);
    return file_write_all(descriptor, path, line, strlen(line), error);
}
