#include "harness/cases/vector.h"

enum { DEEPEST_FOLDER = 16 };

static int compare_names(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Such as Case.json, or the case.json.txt that an editor saves. */
static bool is_misnamed_description(const char *name) {
    g_autofree char *lower = g_strstrip(g_ascii_strdown(name, -1));
    return strcmp(lower, "case.json") == 0 || strcmp(lower, "case.json.txt") == 0;
}

static bool find_under(const char *folder, int depth, GPtrArray *found, GError **error) {
    g_autofree char *description = g_build_filename(folder, "case.json", NULL);
    const bool is_vector = g_file_test(description, G_FILE_TEST_EXISTS) ||
                           g_file_test(description, G_FILE_TEST_IS_SYMLINK);
    if (is_vector) g_ptr_array_add(found, g_strdup(folder));
    g_autoptr(GDir) entries = g_dir_open(folder, 0, error);
    if (entries == NULL) return false;
    for (const char *name; (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (!is_vector && is_misnamed_description(name))
            return set_error(error, "%s is no vector until it is named case.json", path);
        if (!g_file_test(path, G_FILE_TEST_IS_DIR)) continue;
        if (depth == DEEPEST_FOLDER) return set_error(error, "%s is nested too deep", path);
        if (!find_under(path, depth + 1, found, error)) return false;
    }
    return true;
}

GPtrArray *vector_find(const char *root, GError **error) {
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);
    if (!find_under(root, 0, found, error)) return NULL;
    if (found->len == 0) {
        set_error(error, "no vectors in %s: each is a folder with a case.json", root);
        return NULL;
    }
    g_ptr_array_sort(found, compare_names);
    return g_steal_pointer(&found);
}
