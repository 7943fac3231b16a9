#include "reports/inputs.h"

#include "harness/core/file.h"
#include "reports/bench.h"
#include "reports/run.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

enum { BLOCK_BYTES = 1 << 14 };

static bool have_same_content(const char *a, const char *b) {
    if (file_is_same(a, b)) return true;
    g_autoptr(FILE) first = fopen(a, "re");
    g_autoptr(FILE) second = fopen(b, "re");
    char x[BLOCK_BYTES], y[BLOCK_BYTES];
    while (first && second) {
        size_t length = fread(x, 1, sizeof x, first);
        if (fread(y, 1, sizeof y, second) != length || memcmp(x, y, length) != 0) return false;
        if (length == 0) return true;
    }
    return false;
}

/* Fills `start` with the first text of a file. A pipe would not give it a second time. */
static bool peek(const char *path, char start[BLOCK_BYTES], GError **error) {
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return set_error(error, "%s is a %s: name a results file or a benchmark file", path,
                         S_ISDIR(status.st_mode) ? "folder" : "pipe or a device");
    g_autoptr(FILE) file = fopen(path, "re");
    if (!file) return set_error(error, "cannot read %s: %s", path, strerror(errno));
    size_t length = fread(start, 1, BLOCK_BYTES - 1, file);
    start[length] = '\0';
    if (g_str_has_prefix(start, "\xFF\xFE") || g_str_has_prefix(start, "\xFE\xFF"))
        return set_error(error, "%s is in UTF-16: save it as UTF-8", path);
    return length > 0 || set_error(error, "%s is empty", path);
}

static bool load(report_inputs *inputs, const char *path, const char *start, GError **error) {
    if (strstr(start, "\"" RESULTS_FORMAT "\"")) {
        report_run *run = report_run_read(path, error);
        if (run) g_ptr_array_add(inputs->runs, run);
        return run != NULL;
    }
    if (strstr(start, "\"context\"") || strstr(start, "\"benchmarks\"")) {
        report_bench *bench = report_bench_read(path, error);
        if (bench) g_ptr_array_add(inputs->benches, bench);
        return bench != NULL;
    }
    return set_error(error, "%s is neither a results file nor a benchmark file", path);
}

bool report_inputs_load(report_inputs *inputs, const char *const *paths, GError **error) {
    inputs->runs = g_ptr_array_new_with_free_func((GDestroyNotify)report_run_free);
    inputs->benches = g_ptr_array_new_with_free_func((GDestroyNotify)report_bench_free);
    for (const char *const *path = paths; *path; path++) {
        char start[BLOCK_BYTES];
        if (!peek(*path, start, error)) return false;
        const char *const *earlier = paths;
        while (earlier < path && !have_same_content(*earlier, *path)) earlier++;
        if (earlier == path && !load(inputs, *path, start, error)) return false;
    }
    report_runs_merge(inputs->runs);
    return true;
}

void report_inputs_clear(report_inputs *inputs) {
    g_clear_pointer(&inputs->runs, g_ptr_array_unref);
    g_clear_pointer(&inputs->benches, g_ptr_array_unref);
}

/* A README.md or an index.html has the right ending too. */
bool report_check_replaceable(const char *path, GError **error) {
    g_autofree char *start = file_peek(path);
    return *start == '\0' || g_str_has_prefix(start, "## seam: ") ||
           strstr(start, "<title>seam: ") || strstr(start, "<testsuites name=\"seam\"") ||
           set_error(
               error,
               "%s is not a report of seam's, and --out would overwrite it: choose another name",
               path);
}
