#include "cli/first_use.h"

#include "harness/core/error.h"
#include "harness/core/machine.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <glob.h>
#include <unistd.h>

#define EMULATED "-ptx"

/* Each has an emulated twin, whose name ends in EMULATED. */
static const struct recipe {
    const char *name;
    const char *sources[2]; /* patterns under share/seam/sources */
} recipes[] = {
    {"cuda", {"impl_cuda/plugin.cu", "impl_cuda/batches/*.cu"}},
    {"cub", {"impl_vendor/cub/plugin.cu"}},
    {"thrust-cuda", {"impl_vendor/thrust/plugin.cu"}},
};

char *find_nvcc(void) {
    const char *named = g_getenv("SEAM_NVCC");
    return g_find_program_in_path(named != NULL && *named != '\0' ? named : "nvcc");
}

static const struct recipe *recipe_for(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(recipes); i++) {
        g_autofree char *twin = g_strconcat(recipes[i].name, EMULATED, NULL);
        if (strcmp(name, recipes[i].name) == 0 || strcmp(name, twin) == 0) return &recipes[i];
    }
    return NULL;
}

/* "" if it fails. */
static char *output_of(const char *const *command) {
    char *output = NULL;
    int status = -1;
    g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL,
                 NULL, NULL, &output, NULL, &status, NULL);
    if (status == 0) return output;
    g_free(output);
    return g_strdup("");
}

/* Another installation, toolkit or kind of GPU gets another folder. */
static char *cache_folder(const char *sources, const char *nvcc, const char *gpus) {
    g_autofree char *toolkit = output_of(WORDS(nvcc, "--version"));
    GStatBuf installed = {0};
    g_stat(sources, &installed);
    g_autofree char *facts = g_strdup_printf("%s %s %lld %s %s %s", seam_commit, sources,
                                             (long long)installed.st_mtime, nvcc, toolkit, gpus);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA1, facts, -1);
    return g_strdup_printf("%s/seam/%.16s", g_get_user_cache_dir(), digest);
}

static bool compile(const struct recipe *recipe, const char *const *compiler, const char *sources,
                    const char *output, GError **error) {
    g_autofree char *headers = installed_path("include");
    g_autofree char *version = g_strdup_printf("-DSEAM_VERSION=\"%s\"", seam_version);
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_addv(command, (const char **)compiler);
    g_strv_builder_add_many(command, "-std=c++17", "-DNDEBUG", version, "-shared",
                            "-Xcompiler=-fPIC,-fvisibility=hidden", "-I", headers, "-Iimpl_vendor",
                            "-o", output, NULL);
    g_autofree char *literal = g_regex_escape_string(sources, -1); /* glob escapes the same way */
    for (size_t i = 0; i < G_N_ELEMENTS(recipe->sources) && recipe->sources[i]; i++) {
        g_autofree char *pattern = g_build_filename(literal, recipe->sources[i], NULL);
        glob_t found = {0};
        if (glob(pattern, 0, NULL, &found) == 0)
            g_strv_builder_addv(command, (const char **)found.gl_pathv);
        globfree(&found);
    }
    g_auto(GStrv) words = g_strv_builder_end(command);
    int status = -1;
    return g_spawn_sync(sources, words, NULL, G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL, NULL,
                        &status, error) &&
           (status == 0 || set_error(error, "nvcc failed; it must be version 12.0 or later"));
}

/* Other runs may be building it too, so it appears only when whole. */
static bool build(const char *name, const char *sources, const char *nvcc, bool has_gpu,
                  const char *path, GError **error) {
    g_autofree char *folder = g_path_get_dirname(path), *self = installed_path("bin/seam");
    g_autofree char *partial = g_strdup_printf("%s.%s-%d", path, g_get_host_name(), (int)getpid());
    if (g_mkdir_with_parents(folder, 0700) != 0)
        return set_error(error, "cannot make %s: %s", folder, strerror(errno));
    fprintf(stderr, "seam: building %s with %s, once. It takes some minutes.\n", name, nvcc);
    const char *const *emulated = WORDS(self, "nvcc");
    const char *const *native =
        WORDS(nvcc, "-O3", "-lineinfo", has_gpu ? "-arch=native" : "-arch=compute_75");
    const bool is_built =
        compile(recipe_for(name), g_str_has_suffix(name, EMULATED) ? emulated : native, sources,
                partial, error) &&
        (g_rename(partial, path) == 0 || set_error(error, "%s: %s", path, strerror(errno)));
    g_unlink(partial);
    return is_built || prefix_error(error, "cannot build %s: ", name);
}

bool build_at_first_use(impl *named, GError **error) {
    if (named->path != NULL || recipe_for(named->builtin->name) == NULL) return true;
    const char *name = named->builtin->name;
    g_autofree char *sources = installed_path("share/seam/sources"), *nvcc = find_nvcc();
    if (nvcc == NULL || !g_file_test(sources, G_FILE_TEST_IS_DIR)) return true;
    g_autofree char *gpus =
        output_of(WORDS("nvidia-smi", "--query-gpu=compute_cap", "--format=csv,noheader"));
    g_autofree char *folder = cache_folder(sources, nvcc, gpus);
    g_autofree char *path = g_strdup_printf("%s/%s.so", folder, name);
    if (!g_file_test(path, G_FILE_TEST_EXISTS) &&
        !build(name, sources, nvcc, *gpus != '\0', path, error)) {
        return false;
    }
    named->path = g_steal_pointer(&path);
    return true;
}

bool add_named_impl(GPtrArray *impls, const char *spec, GError **error) {
    return impl_list_add(impls, spec, error) &&
           build_at_first_use(impls->pdata[impls->len - 1], error);
}
