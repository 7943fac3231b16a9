#include "harness/worker/remarks.h"

#include "harness/core/file.h"
#include "harness/ops/registry.h"

#include <link.h>
#include <stdatomic.h>
#include <sys/stat.h>

/* A kernel may look a parameter up for every element. */
enum { LOOKUPS_PER_SLOT = 64, MOST_WARNINGS = 20 };

static GMutex lock;
static GHashTable *told;
static json_t *pending;
static int64_t began; /* in microseconds of the wall clock */
static atomic_int lookups_left, warning_count;

void remarks_begin(void) {
    if (told) return;
    told = g_hash_table_new(g_str_hash, g_str_equal);
    pending = json_object();
    began = g_get_real_time();
}

static bool add_once(const char *list, const char *text) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (told == NULL || g_hash_table_contains(told, text)) return false;
    g_hash_table_add(told, g_strdup(text));
    if (!json_object_get(pending, list)) json_object_set_new(pending, list, json_array());
    json_array_append_new(json_object_get(pending, list), json_text(text));
    return true;
}

void remarks_warn(const char *text) {
    if (warning_count < MOST_WARNINGS) warning_count += add_once("warnings", text);
}

/* What the worker has compiled for itself is a product of the build, and may differ each time. */
static bool is_made_here(const struct stat *status) {
    const int64_t changed =
        status->st_mtim.tv_sec * G_USEC_PER_SEC + status->st_mtim.tv_nsec / 1000;
    return changed > began && changed <= g_get_real_time();
}

void remarks_note_file(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || is_made_here(&status)) return;
    /* Links stay as they are: pointing one elsewhere changes the build. */
    g_autofree char *here = g_path_is_absolute(path) ? NULL : g_get_current_dir();
    g_autofree char *absolute = here ? g_build_filename(here, path, NULL) : g_strdup(path);
    g_autofree char *escaped = g_strescape(absolute, NULL);
    add_once("loaded", escaped);
}

static int count_loads(struct dl_phdr_info *object, G_GNUC_UNUSED size_t size, void *count) {
    *(unsigned long long *)count = object->dlpi_adds;
    return 1;
}

static int note_object(struct dl_phdr_info *object, G_GNUC_UNUSED size_t size,
                       G_GNUC_UNUSED void *data) {
    if (strchr(object->dlpi_name, '/')) remarks_note_file(object->dlpi_name);
    return 0;
}

void remarks_attach(json_t *reply) {
    static unsigned long long loads_seen;
    unsigned long long loads = 0;
    dl_iterate_phdr(count_loads, &loads);
    if (loads != loads_seen) dl_iterate_phdr(note_object, NULL);
    loads_seen = loads;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    json_object_update(reply, pending);
    json_object_clear(pending);
}

void remarks_watch_lookups(bool is_watching) {
    atomic_store_explicit(&lookups_left, is_watching ? LOOKUPS_PER_SLOT : 0, memory_order_relaxed);
}

/* A plug-in that serves several operations may well ask one of them for another's parameter. */
void remarks_check_lookup(const char *name, const char *word) {
    if (lookups_left <= 0 || lookups_left-- <= 0) return;
    const param_spec *found = NULL;
    for (int op = 0; op < operation_count(); op++) {
        const int index = operation_find_param(operation_at(op), name);
        const param_spec *spec = index < 0 ? NULL : &operation_at(op)->params[index];
        if (spec == NULL || strcmp(spec->name, name) != 0) continue;
        if (word == NULL || *word == '\0') return;
        if (spec->kind == PARAM_WORD && g_strv_contains(spec->words, word)) return;
        if (found == NULL || found->kind != PARAM_WORD) found = spec;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    if (found == NULL) {
        g_string_printf(text, "asks for the parameter '%.40s', which no operation has", name);
    } else if (found->kind != PARAM_WORD) {
        g_string_printf(text, "asks whether %s is the word '%.40s', but it is a number", name,
                        word);
    } else {
        g_autofree char *words = g_strjoinv(", ", (char **)found->words);
        g_string_printf(text, "asks whether %s is '%.40s', which it never is: its words include %s",
                        name, word, words);
    }
    remarks_warn(text->str);
}
