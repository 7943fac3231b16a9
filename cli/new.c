/* seam new: copies a template from share/seam/templates, filling in @NAME@ and @PREFIX@. */
#include "cli/command.h"
#include "harness/core/file.h"
#include "harness/core/machine.h"

#include <errno.h>
#include <glib/gstdio.h>

#define LANGUAGES WORDS("c", "cuda", "opencl", "python", "pytest")
enum { LANGUAGE_PYTHON = 3, LANGUAGE_PYTEST, LONGEST_NAME = 60 };
enum { KEY_LANG = FIRST_OPTION_KEY };

typedef struct project {
    const char *folder;
    int language;
} project;

static bool take(void *options, int key, const char *text, GError **error) {
    project *wanted = options;
    if (key == KEY_LANG) return word_parse("--lang", LANGUAGES, text, &wanted->language, error);
    if (wanted->folder != NULL) return set_error(error, "unexpected second name '%s'", text);
    wanted->folder = text;
    return true;
}

/* The name goes into C strings, CMake code and file names as it is. */
static bool check_name(const char *name, GError **error) {
    const bool plain = g_regex_match_simple("\\A[A-Za-z][A-Za-z0-9_-]*\\z", name, G_REGEX_RAW, 0);
    if (plain && strlen(name) <= LONGEST_NAME) return true;
    return set_error(error,
                     "'%s' cannot name a plug-in: use up to %d ASCII letters, digits, - and _, "
                     "starting with a letter",
                     name, LONGEST_NAME);
}

/* Where this seam lies, fit for a quoted argument in CMake. */
static GString *prefix_for_cmake(void) {
    g_autofree char *path = installed_path(".");
    g_autofree char *prefix = g_canonicalize_filename(path, NULL);
    GString *quoted = g_string_new(NULL);
    for (const char *c = prefix; *c != '\0'; c++) {
        if (strchr("\\\"$;", *c) != NULL) g_string_append_c(quoted, '\\');
        g_string_append_c(quoted, *c);
    }
    return quoted;
}

static bool write_file(const char *from, const char *to, const char *name, GError **error) {
    g_autofree char *template = file_read_text(from, error);
    if (template == NULL) return false;
    g_autoptr(GString) text = g_string_new(template);
    g_autoptr(GString) prefix = prefix_for_cmake();
    g_string_replace(text, "@NAME@", name, 0);
    g_string_replace(text, "@PREFIX@", prefix->str, 0);
    return file_replace(to, text->str, text->len, error);
}

/* Makes the folder, which must not exist. After a failure it leaves none of the project behind. */
static bool write_project(const project *wanted, const char *name, GError **error) {
    g_autofree char *templates = installed_path("share/seam/templates");
    g_autofree char *template = g_build_filename(templates, LANGUAGES[wanted->language], NULL);
    g_autoptr(GDir) listing = g_dir_open(template, 0, error);
    if (listing == NULL) return prefix_error(error, "this installation is incomplete: ");
    if (g_mkdir(wanted->folder, 0777) != 0) {
        if (errno == EEXIST) return set_error(error, "%s already exists", wanted->folder);
        return set_error(error, "cannot make %s: %s", wanted->folder, strerror(errno));
    }

    g_autoptr(GPtrArray) written = g_ptr_array_new_with_free_func(g_free);
    for (const char *file; (file = g_dir_read_name(listing)) != NULL;) {
        g_autofree char *from = g_build_filename(template, file, NULL);
        if (g_file_test(from, G_FILE_TEST_IS_DIR)) continue; /* pip leaves a __pycache__ */
        g_autoptr(GString) own = g_string_new(file);
        g_string_replace(own, "NAME", name, 1);
        char *to = g_build_filename(wanted->folder, own->str, NULL);
        g_ptr_array_add(written, to);
        if (write_file(from, to, name, error)) continue;
        for (guint i = 0; i < written->len; i++) g_unlink(written->pdata[i]);
        g_rmdir(wanted->folder);
        return false;
    }
    return true;
}

static void print_next_steps(const project *made, const char *name) {
    g_autoptr(GString) enter = g_string_new("cd");
    shell_append(enter, made->folder);
    printf("Made the plug-in project %s. To check it:\n  %s\n", name, enter->str);
    if (made->language == LANGUAGE_PYTEST) {
        puts("  pytest");
        return;
    }
    if (made->language != LANGUAGE_PYTHON) {
        puts("  cmake -S . -B build && cmake --build build\n"
             "  ctest --test-dir build --output-on-failure");
        return;
    }
    g_autofree char *path = installed_path("bin/seam");
    g_autofree char *command = g_canonicalize_filename(path, NULL);
    g_autoptr(GString) check = g_string_new(" ");
    shell_append(check, command);
    printf("%s check --impl ./%s.py --suite quick\n", check->str, name);
}

int command_new(int argc, char **argv) {
    static const struct argp_option options[] = {
        {"lang", KEY_LANG, "LANGUAGE", 0,
         "c, cuda, opencl or python; or pytest, for an operation of your own", 0},
        {0},
    };
    static const usage how = {
        options, "NAME",
        "Writes a small plug-in project into the new folder NAME. It builds against this seam, and "
        "passes at once.\vExample:\n  seam new mine --lang cuda",
        take};
    project wanted = {NULL, -1};
    parse_arguments(&how, argc, argv, &wanted);
    if (wanted.folder == NULL) return complain_that("give a name, as in: seam new mine --lang c");
    if (wanted.language < 0) return complain_that("give --lang c, cuda, opencl, python or pytest");

    g_autoptr(GError) error = NULL;
    g_autofree char *name = g_path_get_basename(wanted.folder);
    if (!check_name(name, &error) || !write_project(&wanted, name, &error)) return complain(error);
    print_next_steps(&wanted, name);
    return EXIT_ALL_WELL;
}
