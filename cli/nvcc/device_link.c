#include "cli/nvcc/device_link.h"

#include <string.h>

/* As emulator/ptx/cuda/include/crt/host_runtime.h spells them. */
#define OBJECT_PREFIX "seam_ptx_object_"
#define LINK_PREFIX "seam_ptx_link_"

/* The names stand in the symbol tables as plain text. */
static void add_modules_in(const char *path, GHashTable *modules) {
    if (!g_str_has_suffix(path, ".o") && !g_str_has_suffix(path, ".a")) return;
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
    if (file == NULL || g_mapped_file_get_length(file) == 0) return;
    const char *at = g_mapped_file_get_contents(file), *end = at + g_mapped_file_get_length(file);
    while ((at = memmem(at, end - at, OBJECT_PREFIX, strlen(OBJECT_PREFIX))) != NULL) {
        const char *name = at += strlen(OBJECT_PREFIX);
        while (at < end && (g_ascii_isalnum(*at) || *at == '_')) at++;
        g_hash_table_add(modules, g_strndup(name, at - name));
    }
}

/* The value of -l or -L at argument `i`, joined to it or not; or NULL. */
static const char *value_at(const GPtrArray *arguments, guint i, const char *option) {
    const char *word = arguments->pdata[i];
    if (!g_str_has_prefix(word, option)) return NULL;
    return word[2] != '\0' ? word + 2 : i + 1 < arguments->len ? arguments->pdata[i + 1] : NULL;
}

char *device_link_source(const GPtrArray *arguments) {
    g_autoptr(GHashTable) modules = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < arguments->len; i++) {
        const bool is_output = i > 0 && strcmp(arguments->pdata[i - 1], "-o") == 0;
        if (!is_output) add_modules_in(arguments->pdata[i], modules);
        const char *library = value_at(arguments, i, "-l");
        for (guint j = 0; library != NULL && j < arguments->len; j++) {
            const char *folder = value_at(arguments, j, "-L");
            if (folder == NULL) continue;
            g_autofree char *path = g_strdup_printf("%s/lib%s.a", folder, library);
            add_modules_in(path, modules);
        }
    }
    GString *source = g_string_new(NULL);
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(modules), (GCompareFunc)strcmp);
    for (const GList *each = names; each != NULL; each = each->next) {
        const char *name = each->data;
        g_string_append_printf(source,
                               "extern char " OBJECT_PREFIX
                               "%s;\n__attribute__((weak)) void *" LINK_PREFIX
                               "%s = &" OBJECT_PREFIX "%s;\n",
                               name, name, name);
    }
    return g_string_free(source, false);
}
