/* seam nvcc: runs nvcc so that what it builds runs on the PTX emulator. It is seam-nvcc too. */
#include "cli/command.h"
#include "cli/first_use.h"
#include "cli/nvcc/device_link.h"
#include "harness/core/file.h"
#include "harness/core/machine.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <sys/wait.h>

#define ARCHITECTURE "compute_80"
enum { MOST_OPTION_FILES = 64 };

static const char help[] =
    "Usage: seam nvcc ARGUMENT...\n"
    "Runs nvcc with its own arguments, but builds for seam's PTX emulator, which needs no GPU.\n"
    "It is installed as seam-nvcc too, for make and CMake. SEAM_NVCC names the real nvcc, if that\n"
    "is not on PATH.\n\nExample:\n  seam nvcc test.cu -o test && seam emulate ./test\n"
    "  cmake -B build -DCMAKE_CUDA_COMPILER=seam-nvcc\n";

/* What the user's arguments ask for. */
typedef struct compilation {
    GPtrArray *kept;   /* the arguments that nvcc still gets */
    GPtrArray *inputs; /* those among them that name files */
    char *keep_folder; /* from --keep-dir */
    const char *output, *host_compiler;
    bool keeps_files, has_debug_option, links_device_code, stops_early;
    int option_files;
} compilation;

static bool is_any(const char *word, const char *const *words) {
    return g_strv_contains(words, word);
}

/* The value of the option at `*at` if it is one of `names`, as "-a value" or as "-a=value". */
static const char *take_value(char ***at, const char *const *names) {
    for (; *names != NULL; names++) {
        const size_t length = strlen(*names);
        if (strncmp(**at, *names, length) != 0) continue;
        if ((**at)[length] == '=') return **at + length + 1;
        if ((**at)[length] == '\0' && (*at)[1] != NULL) return *++*at;
    }
    return NULL;
}

static bool take_arguments(compilation *job, char **arguments, GError **error);

static bool take_option_files(compilation *job, const char *list, GError **error) {
    g_auto(GStrv) paths = g_strsplit(list, ",", -1);
    for (char **path = paths; *path != NULL; path++) {
        if (++job->option_files > MOST_OPTION_FILES)
            return set_error(error, "too many files of options");
        g_autofree char *text = file_read_text(*path, error);
        if (text == NULL) return false;
        if (*g_strstrip(g_strdelimit(text, "\r", ' ')) == '\0') continue;
        g_auto(GStrv) words = NULL;
        if (!g_shell_parse_argv(text, NULL, &words, error))
            return prefix_error(error, "%s: ", *path);
        if (!take_arguments(job, words, error)) return false;
    }
    return true;
}

static void keep(compilation *job, const char *word) { g_ptr_array_add(job->kept, g_strdup(word)); }

static bool take_arguments(compilation *job, char **arguments, GError **error) {
    const char *const *replaced =
        WORDS("-arch", "--gpu-architecture", "-code", "--gpu-code", "-gencode", "--generate-code",
              "-cudart", "--cudart", "-cudadevrt", "--cudadevrt", "-dopt", "--dopt");
    const char *const *dropped =
        WORDS("-G", "--device-debug", "-lineinfo", "--generate-line-info", "-dlto",
              "--dlink-time-opt", "-lto", "--lto", "-nodlink", "--no-device-link");
    const char *const *passed_on =
        WORDS("-Xcompiler", "--compiler-options", "-Xlinker", "--linker-options", "-Xptxas",
              "--ptxas-options", "-MT", "-MF", "-include", "--pre-include", "-I", "-isystem", "-L",
              "-l", "-D", "-x");
    for (char **at = arguments; *at != NULL; at++) {
        char **const first = at;
        const char *value;
        if (take_value(&at, replaced) != NULL || is_any(*at, dropped)) continue;
        if ((value = take_value(&at, WORDS("-optf", "--options-file"))) != NULL) {
            if (!take_option_files(job, value, error)) return false;
        } else if ((value = take_value(&at, WORDS("-keep-dir", "--keep-dir"))) != NULL) {
            g_free(job->keep_folder);
            job->keep_folder = g_strdup(value);
        } else if (is_any(*at, WORDS("-keep", "--keep", "-save-temps", "--save-temps"))) {
            job->keeps_files = true;
        } else if ((value = take_value(&at, WORDS("-o", "--output-file"))) != NULL) {
            keep(job, "-o"), keep(job, value);
            job->output = job->kept->pdata[job->kept->len - 1];
        } else if ((value = take_value(&at, WORDS("-ccbin", "--compiler-bindir"))) != NULL) {
            keep(job, "-ccbin"), keep(job, value);
            job->host_compiler = job->kept->pdata[job->kept->len - 1];
        } else if (take_value(&at, passed_on) != NULL) {
            for (char **word = first; word <= at; word++) keep(job, *word);
            job->has_debug_option |= is_any(*at, WORDS("-g", "-Xcompiler=-g"));
        } else {
            keep(job, *at);
            if (**at != '-') g_ptr_array_add(job->inputs, job->kept->pdata[job->kept->len - 1]);
            job->has_debug_option |= is_any(*at, WORDS("-g", "--debug"));
            job->links_device_code |= is_any(*at, WORDS("-dlink", "--device-link"));
            job->stops_early |=
                is_any(*at, WORDS("-c", "--compile", "-dc", "--device-c", "-dw", "--device-w",
                                  "-lib", "--lib", "-ptx", "--ptx", "-E", "-M", "-MM"));
        }
    }
    return true;
}

/* The header that embeds a file's PTX knows only the name of the file that nvcc generated. */
static bool link_ptx_names(const compilation *job, const char *folder, GError **error) {
    g_autoptr(GHashTable) stems = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < job->inputs->len; i++) {
        g_autofree char *stem = g_path_get_basename(job->inputs->pdata[i]);
        char *dot = strrchr(stem, '.');
        const bool is_source =
            dot != NULL && is_any(dot, WORDS(".cu", ".c", ".cc", ".cpp", ".cxx", ".cuh"));
        if (dot != NULL) *dot = '\0';
        g_autofree char *target = g_strconcat(stem, ".ptx", NULL);
        g_autofree char *name = g_strconcat(folder, "/", stem, ".cudafe1.cpp.ptx", NULL);
        if (is_source && !g_hash_table_add(stems, g_strdup(stem))) {
            return set_error(
                error, "two sources are called %s: compile them one at a time, with -c", stem);
        }
        const bool is_compiled = dot != NULL && !is_any(dot + 1, WORDS("o", "a", "so"));
        if (is_compiled && symlink(target, name) != 0 && errno != EEXIST) {
            return set_error(error, "cannot write in %s: %s", folder, strerror(errno));
        }
    }
    return true;
}

static void add_words(GPtrArray *command, const char *const *words) {
    for (; *words != NULL; words++) g_ptr_array_add(command, (char *)*words);
}

static int run_nvcc(const compilation *job, const char *support, const char *folder) {
    g_autofree char *nvcc = find_nvcc();
    if (nvcc == NULL)
        return complain_that("cannot find nvcc: put it on PATH, or set SEAM_NVCC to it");
    if (file_is_same(nvcc, "/proc/self/exe") || g_getenv("SEAM_NVCC_IS_RUNNING") != NULL) {
        return complain_that("%s is seam itself: set SEAM_NVCC to NVIDIA's nvcc", nvcc);
    }
    g_setenv("SEAM_NVCC_IS_RUNNING", "1", true);
    g_autoptr(GError) error = NULL;
    g_autofree char *link_source = job->stops_early ? NULL : device_link_source(job->kept);
    g_autofree char *link_path = g_build_filename(folder, "seam_device_link.c", NULL);
    const bool has_link = link_source != NULL && (job->links_device_code || *link_source != '\0');
    if (has_link && !file_replace(link_path, link_source, strlen(link_source), &error))
        return complain(error);

    g_autofree char *headers = g_build_filename(support, "include", NULL);
    g_autoptr(GPtrArray) command = g_ptr_array_new();
    if (job->links_device_code && has_link) {
        add_words(command, WORDS(nvcc, "-c", "-Xcompiler", "-fPIC", link_path, "-o",
                                 job->output != NULL ? job->output : "a_dlink.o"));
        if (job->host_compiler != NULL) add_words(command, WORDS("-ccbin", job->host_compiler));
    } else {
        add_words(command, WORDS(nvcc, "-I", headers, "-L", support, "-arch", ARCHITECTURE, "-code",
                                 ARCHITECTURE, "-lineinfo", "--keep", "--keep-dir", folder,
                                 "--cudart=none", "--cudadevrt=none"));
        /* For the lines of host calls. With DWARF 5, addr2line can name the wrong file. */
        add_words(command,
                  WORDS("-Xcompiler", job->has_debug_option ? "-gdwarf-4" : "-gdwarf-4,-g1"));
        if (has_link) add_words(command, WORDS(link_path));
        g_ptr_array_extend(command, job->kept, NULL, NULL);
        if (!job->stops_early)
            add_words(command, WORDS("-Xcompiler", "-DSEAM_PTX_LINKS_NOW", "--no-device-link",
                                     "-lseam-cudart"));
    }
    g_ptr_array_add(command, NULL);
    int status;
    if (!g_spawn_sync(NULL, (char **)command->pdata, NULL,
                      G_SPAWN_CHILD_INHERITS_STDIN | G_SPAWN_LEAVE_DESCRIPTORS_OPEN, NULL, NULL,
                      NULL, NULL, &status, &error)) {
        return complain(error);
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILED;
}

static void remove_folder(const char *folder) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *file; listing != NULL && (file = g_dir_read_name(listing)) != NULL;) {
        g_autofree char *path = g_build_filename(folder, file, NULL);
        g_unlink(path);
    }
    g_rmdir(folder);
}

int command_nvcc(int argc, char **argv) {
    if (argc == 1 || (argc == 2 && is_any(argv[1], WORDS("--help", "-h")))) {
        fputs(help, argc == 1 ? stderr : stdout);
        return argc == 1 ? EXIT_COULD_NOT : EXIT_ALL_WELL;
    }
    g_autofree char *support = installed_path("lib/seam/ptx");
    g_autofree char *stand_in = g_build_filename(support, "libseam-cudart.a", NULL);
    if (!g_file_test(stand_in, G_FILE_TEST_EXISTS))
        return complain_that(
            "this seam was built without the CUDA toolkit, or with SEAM_WITH_PTX=OFF");

    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) kept = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) inputs = g_ptr_array_new();
    compilation job = {.kept = kept, .inputs = inputs};
    const bool is_understood = take_arguments(&job, argv + 1, &error);
    g_autofree char *keep_folder = job.keep_folder;
    if (!is_understood) return complain(error);

    g_autofree char *temporary =
        job.keeps_files ? NULL : g_dir_make_tmp("seam-nvcc-XXXXXX", &error);
    if (error != NULL) return complain(error);
    const char *folder = temporary != NULL ? temporary : keep_folder != NULL ? keep_folder : ".";
    const int status =
        link_ptx_names(&job, folder, &error) ? run_nvcc(&job, support, folder) : complain(error);
    if (temporary != NULL) remove_folder(temporary);
    return status;
}
