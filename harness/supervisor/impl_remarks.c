/* What is learnt of an implementation from the remarks of its workers. */
#include "harness/core/build.h"
#include "harness/supervisor/impl.h"

#include <sys/stat.h>

static void note_file(impl *tested, const char *escaped_path) {
    g_autofree char *path = g_strcompress(escaped_path);
    struct stat status;
    if (stat(path, &status) != 0) return;
    g_autoptr(json_t) stamp =
        json_pack("[III]", (json_int_t)status.st_size, (json_int_t)status.st_ctim.tv_sec,
                  (json_int_t)status.st_ctim.tv_nsec);
    if (json_equal(stamp, json_object_get(tested->stamps, escaped_path))) return;
    g_autoptr(json_t) digest = build_digest_file(escaped_path);
    if (digest == NULL) return;
    json_object_set(tested->stamps, escaped_path, stamp);
    const json_t *first = json_object_get(tested->build, escaped_path);
    if (first == NULL) json_object_set(tested->build, escaped_path, digest);
    if (first && !json_equal(first, digest) && !tested->edited) tested->edited = g_strdup(path);
}

/* A shared object may read its kernels from a file, which no list of loaded objects shows. */
static void note_kernels_beside(impl *tested) {
    g_autofree char *folder = g_path_get_dirname(tested->path);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        const char *suffix = strrchr(name, '.');
        if (!suffix || word_find(WORDS(".cl", ".ptx", ".cubin", ".fatbin", ".spv"), suffix) < 0)
            continue;
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *escaped = g_strescape(path, NULL);
        note_file(tested, escaped);
    }
}

/* What a driver or Triton compiles for a call follows from the build, and may differ each time. */
static bool is_compiled_on_demand(const char *path) {
    if (!g_str_has_suffix(path, ".so") || strstr(path, "-packages/")) return false;
    for (const char *const *name = WORDS("POCL_CACHE_DIR", "TRITON_CACHE_DIR"); *name; name++) {
        const char *folder = g_getenv(*name);
        if (folder && *folder && strstr(path, folder)) return true;
    }
    return strstr(path, "cache/") || strstr(path, "/torchinductor_");
}

void impl_take_remarks(impl *tested, const json_t *reply) {
    const json_t *loaded = json_object_get(reply, "loaded");
    if (loaded && !tested->is_python && json_object_size(tested->build) == 0) {
        note_kernels_beside(tested);
    }
    const bool is_opening = json_object_get(reply, "variants") != NULL;
    size_t index = 0;
    const json_t *each = NULL;
    json_array_foreach(loaded, index, each) {
        const char *path = json_string_value(each);
        if (path && (is_opening || !is_compiled_on_demand(path))) note_file(tested, path);
    }
    json_array_foreach(json_object_get(reply, "warnings"), index, each) {
        json_object_set_new(tested->warnings, json_string_value(each), json_true());
    }
}
