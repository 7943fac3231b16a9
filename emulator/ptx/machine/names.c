#include "emulator/ptx/machine/names.h"

#include "emulator/ptx/machine/settings.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <stdlib.h>

/* From the C++ runtime, whose header is not for C. */
char *__cxa_demangle(const char *name, char *buffer, size_t *length, int *status);

static char *demangle(const char *mangled) {
    char *plain =
        g_str_has_prefix(mangled, "_Z") ? __cxa_demangle(mangled, NULL, NULL, NULL) : NULL;
    char *copy = g_strdup(plain != NULL ? plain : mangled);
    free(plain);
    return copy;
}

const char *name_of_variable(const char *what, const char *mangled) {
    g_autofree char *plain = demangle(mangled);
    const char *scope = g_strrstr(plain, "::");
    g_autofree char *name = g_strdup_printf("%s '%.200s'", what, scope != NULL ? scope + 2 : plain);
    return g_intern_string(name);
}

char *name_of_function(const char *mangled) {
    g_autofree char *plain = demangle(mangled);
    GString *name = g_string_new(NULL);
    int depth = 0;
    for (const char *c = plain; *c != '\0'; c++) {
        depth += *c == '<' || *c == '(';
        if (depth == 0) g_string_append_c(name, *c);
        if (depth == 0 && (*c == ' ' || *c == ':')) g_string_truncate(name, 0);
        depth -= *c == '>' || *c == ')';
    }
    return g_string_free(name, false);
}

/* Whether the file lies under a folder that holds the toolkit's main header. */
static bool is_in_toolkit(const char *path) {
    g_autoptr(GString) folder = g_string_new(path);
    for (const char *slash; (slash = strrchr(folder->str, '/')) != NULL;) {
        g_string_truncate(folder, slash - folder->str);
        g_autofree char *header = g_strconcat(folder->str, "/cuda_runtime_api.h", NULL);
        if (g_file_test(header, G_FILE_TEST_EXISTS)) return true;
    }
    return false;
}

static bool looks_like_library(const char *path) {
    static const char *const signs[] = {
        "-linux/include/", "/usr/include/",        "/usr/lib/gcc/",
        "/include/c++/",   "/include/cccl/",       "/cub/cub/",
        "/thrust/thrust/", "/libcudacxx/include/", "/triton/language/"};
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++) {
        if (strstr(path, signs[i]) != NULL) return true;
    }
    return false;
}

bool is_library_file(const char *path) {
    static GHashTable *answers;
    if (answers == NULL) answers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    void *answer;
    if (!g_hash_table_lookup_extended(answers, path, NULL, &answer)) {
        answer = GINT_TO_POINTER(looks_like_library(path) || is_in_toolkit(path));
        g_hash_table_insert(answers, g_strdup(path), answer);
    }
    return answer != NULL;
}

void append_place(GString *text, const char *path, unsigned line) {
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    g_autofree char *folder = g_get_current_dir();
    const size_t length = strlen(folder);
    const bool is_under = g_str_has_prefix(whole, folder) && whole[length] == '/';
    g_string_append_printf(text, "%s:%u", is_under ? whole + length + 1 : whole, line);
}

host_site host_site_here(void) {
    host_site site = {0};
    if (settings.names_host_lines) backtrace(site.returns, G_N_ELEMENTS(site.returns));
    return site;
}

/* One line of FILE:LINE for each function inlined at the call, the innermost first. */
static char *lines_of_call(const char *return_address) {
    Dl_info object, own;
    struct link_map *map = NULL;
    if (dladdr1(return_address, &object, (void **)&map, RTLD_DL_LINKMAP) == 0) return NULL;
    if (dladdr((void *)lines_of_call, &own) != 0 && own.dli_fbase == object.dli_fbase) return NULL;
    g_autofree char *path =
        *map->l_name != '\0' ? g_strdup(map->l_name) : g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *address = g_strdup_printf("%zx", (size_t)(return_address - 1) - map->l_addr);
    char *command[] = {"addr2line", "--inlines", "--exe", path, address, NULL};
    char *lines = NULL;
    g_spawn_sync(NULL, command, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL,
                 &lines, NULL, NULL, NULL);
    return lines;
}

bool append_host_site(GString *report, const host_site *site, const char *what) {
    for (size_t i = 0; i < G_N_ELEMENTS(site->returns) && site->returns[i] != NULL; i++) {
        g_autofree char *output = lines_of_call(site->returns[i]);
        if (output == NULL) continue;
        g_auto(GStrv) lines = g_strsplit(output, "\n", -1);
        for (char **line = lines; *line != NULL; line++) {
            char *colon = strrchr(*line, ':');
            const unsigned number = colon != NULL ? strtoul(colon + 1, NULL, 10) : 0;
            if (number == 0) return false;
            if (!is_library_file(*line)) {
                *colon = '\0';
                if (report->len > 0) g_string_append_c(report, '\n');
                append_place(report, *line, number);
                g_string_append_printf(report, ": %s", what);
                return true;
            }
            if (line[1] != NULL && *line[1] == '\0') break;
        }
    }
    return false;
}
