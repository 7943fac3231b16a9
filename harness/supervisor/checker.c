#include "harness/supervisor/checker.h"

#include <string.h>

#define COMPUTE_SANITIZER(tool) WORDS("compute-sanitizer", "--tool", tool)
/* Whatever the tool says is a report, but for its banner and a count of none. */
#define CUDA_REPORT "^={9} (?!COMPUTE-SANITIZER|[A-Z]+ SUMMARY: 0 |.*=====)\\S"

static const checker checkers[] = {
    {.name = "oclgrind",
     .wrapper = WORDS("oclgrind", "--data-races", "--uninitialized"),
     .report = "^(Invalid |Uninitialized |.*data race|Work-group divergence|Controlflow depends|"
               "OCLGRIND FATAL|Invalid memory)",
     .most_elements = 1100,
     .thinning = 12},
    {.name = "asan",
     .sanitizer = "asan",
     .variable = "ASAN_OPTIONS",
     .value = "detect_leaks=0:allocator_may_return_null=1",
     .report = "ERROR: AddressSanitizer",
     .most_elements = 40000,
     .thinning = 2},
    {.name = "ubsan",
     .sanitizer = "ubsan",
     .variable = "UBSAN_OPTIONS",
     .value = "print_stacktrace=1",
     .report = "runtime error: ",
     .most_elements = 40000,
     .thinning = 2},
    {.name = "tsan",
     .sanitizer = "tsan",
     .variable = "TSAN_OPTIONS",
     .value = "halt_on_error=1",
     .report = "WARNING: ThreadSanitizer",
     .most_elements = 10000,
     .thinning = 12},
    {.name = "compute-sanitizer",
     .wrapper = COMPUTE_SANITIZER("memcheck"),
     .report = CUDA_REPORT,
     .most_elements = 40000,
     .thinning = 4},
    {.name = "racecheck",
     .wrapper = COMPUTE_SANITIZER("racecheck"),
     .report = CUDA_REPORT,
     .most_elements = 10000,
     .thinning = 12},
    {.name = "synccheck",
     .wrapper = COMPUTE_SANITIZER("synccheck"),
     .report = CUDA_REPORT,
     .most_elements = 40000,
     .thinning = 4},
};

bool checker_parse(const char *name, const checker **found, GError **error) {
    const char *names[G_N_ELEMENTS(checkers) + 1] = {NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(checkers); i++) names[i] = checkers[i].name;
    int index = 0;
    if (!word_parse("checker", names, name, &index, error)) return false;
    *found = &checkers[index];
    return true;
}

/* Frames in libraries and in the tool's own runtime say nothing about the kernel. */
static bool names_source(const char *line) {
    return g_regex_match_simple("\\.(cu|cuh|cl|c|cpp|h|hpp|inc):[0-9]+|[Ll]ine [0-9]+", line,
                                G_REGEX_RAW, 0) &&
           !g_regex_match_simple("libsanitizer|/usr/include|/emulator/", line, G_REGEX_RAW, 0);
}

char *checker_find_report(const checker *watcher, const char *output) {
    enum { MOST_SOURCE_LINES = 4 };
    if (*output == '\0') return NULL;
    g_auto(GStrv) lines = g_strsplit(output, "\n", -1);
    char **line = lines;
    while (*line && !g_regex_match_simple(watcher->report, *line, G_REGEX_RAW, 0)) line++;
    if (*line == NULL) return NULL;
    GString *gist = g_string_new(NULL);
    g_string_printf(gist, "%s: %s", watcher->name, g_strstrip(*line));
    for (int kept = 0; *++line && kept < MOST_SOURCE_LINES;) {
        if (!names_source(*line) || strstr(gist->str, g_strstrip(*line))) continue;
        g_string_append_printf(gist, "\n%.400s", *line);
        kept++;
    }
    return g_string_free(gist, false);
}
