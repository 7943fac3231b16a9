/* seam emulate: runs a program that seam nvcc built, once for each schedule. */
#include "cli/command.h"
#include "emulator/ptx/api/log.h"
#include "harness/core/text.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <sys/wait.h>

enum {
    KEY_SCHEDULES = FIRST_OPTION_KEY,
    KEY_SCHEDULE,
    KEY_BLOCKS,
    KEY_MULTIPROCESSORS,
    KEY_NO_RACES,
    KEY_NO_UNSET
};
enum { DEFAULT_SCHEDULES = 4, MOST_NOTES = 3 };

typedef struct emulation {
    int64_t first, count;
    GString *options; /* for the emulator in the program */
    GString *flags;   /* the same, as they are typed */
    char **program;
} emulation;

/* What the emulator said during one run, in all of the program's processes. */
typedef struct run_log {
    bool has_started, has_finding, has_unsupported;
    int note_count, unheeded_refusals;
    GString *reports, *notes;
} run_log;

static bool pass_on(emulation *wanted, const char *name, const char *value) {
    g_string_append_printf(wanted->options, "%s=%s,", name, value);
    if (strcmp(value, "off") == 0) {
        g_string_append_printf(wanted->flags, " --no-%s", name);
    } else {
        g_string_append_printf(wanted->flags, " --%s %s", name, value);
    }
    return true;
}

static bool take(void *options, int key, const char *text, GError **error) {
    emulation *wanted = options;
    const char *const *orders = WORDS("forward", "reverse", "shuffled");
    int order;
    int64_t number;
    switch (key) {
    case KEY_SCHEDULES:
        wanted->first = 0;
        return integer_parse("--schedules", text, 1, 1000000, &wanted->count, error);
    case KEY_SCHEDULE:
        wanted->count = 1;
        return integer_parse("--schedule", text, 0, 1000000, &wanted->first, error);
    case KEY_BLOCKS:
        return word_parse("--blocks", orders, text, &order, error) &&
               pass_on(wanted, "blocks", orders[order]);
    case KEY_MULTIPROCESSORS:
        return integer_parse("--multiprocessors", text, 1, 1024, &number, error) &&
               pass_on(wanted, "multiprocessors", text);
    case KEY_NO_RACES: return pass_on(wanted, "races", "off");
    case KEY_NO_UNSET: return pass_on(wanted, "unset", "off");
    default: return set_error(error, "unexpected argument '%s'", text);
    }
}

/* Where the program's name stands. What follows it is the program's own, options too. */
static int find_program(int argc, char **argv, const struct argp_option *options) {
    int at = 1;
    for (; at < argc && argv[at][0] == '-'; at++) {
        if (strcmp(argv[at], "--") == 0) return at + 1;
        for (const struct argp_option *each = options; each->name != NULL; each++) {
            if (each->arg == NULL || argv[at][1] != '-' ||
                !g_str_has_prefix(each->name, argv[at] + 2))
                continue;
            at++;
            break;
        }
    }
    return MIN(at, argc);
}

static void read_log(const char *path, run_log *log) {
    g_autofree char *entries = NULL;
    size_t size = 0;
    g_file_get_contents(path, &entries, &size, NULL);
    for (size_t at = 0; at < size; at += strlen(entries + at) + 1) {
        const char letter = entries[at];
        log->has_started = true;
        log->has_finding |= letter == LOG_FINDING;
        log->has_unsupported |= letter == LOG_UNSUPPORTED;
        log->unheeded_refusals += (letter == LOG_REFUSED) - (letter == LOG_HEEDED);
        if (letter == '\0' || entries[at + 1] == '\0' ||
            (letter == LOG_NOTE && ++log->note_count > MOST_NOTES))
            continue;
        g_autofree char *text = text_printable(entries + at + 1);
        g_string_append_printf(letter == LOG_NOTE ? log->notes : log->reports, "%s\n", text);
    }
}

static void replay_output(int descriptor) {
    char bytes[1 << 16];
    ssize_t count;
    for (off_t at = 0; (count = pread(descriptor, bytes, sizeof bytes, at)) > 0; at += count)
        fwrite(bytes, 1, count, stdout);
    fflush(stdout);
}

/* `output` takes what it prints, or is -1. */
static bool run_program(const emulation *wanted, int64_t schedule, const char *log_path, int output,
                        int *status, GError **error) {
    g_autofree char *options =
        g_strdup_printf("%sschedule=%" G_GINT64_FORMAT, wanted->options->str, schedule);
    g_auto(GStrv) environment =
        g_environ_setenv(g_environ_setenv(g_get_environ(), OPTIONS_VARIABLE, options, true),
                         LOG_VARIABLE, log_path, true);
    const GSpawnFlags flags =
        G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CHILD_INHERITS_STDIN;
    GPid child;
    if (!g_spawn_async_with_fds(NULL, wanted->program, environment, flags, NULL, NULL, &child, -1,
                                output, output, error))
        return false;
    while (waitpid(child, status, 0) < 0 && errno == EINTR) continue;
    return true;
}

static void explain_failure(const emulation *wanted, int64_t schedule, int status,
                            const run_log *log) {
    fprintf(stderr, "%s%s", log->notes->str, log->reports->str);
    fprintf(stderr, "seam: under schedule %" G_GINT64_FORMAT ", ", schedule);
    if (log->has_finding) {
        fputs("the emulator reported the above.\n", stderr);
    } else if (WIFSIGNALED(status)) {
        fprintf(stderr, "the program was ended by a signal: %s.\n", g_strsignal(WTERMSIG(status)));
        if (WTERMSIG(status) == SIGSEGV)
            fputs("As with a GPU, the host cannot read or write device memory.\n", stderr);
    } else if (status == 0) {
        fputs("a launch was refused, and the program never asked cudaGetLastError.\n", stderr);
    } else {
        fprintf(stderr, "the program exited with status %d.\n", WEXITSTATUS(status));
    }
    struct stat input;
    if (schedule > wanted->first && fstat(STDIN_FILENO, &input) == 0 && S_ISFIFO(input.st_mode))
        fputs("Standard input is a pipe. If the program reads it, give it a file instead.\n",
              stderr);
    if (schedule > wanted->first && schedule_defers_work(schedule)) {
        fputs("This schedule puts off a stream's work until something waits for it, so a wait may "
              "be missing.\n",
              stderr);
    }
    g_autoptr(GString) replay = g_string_new(NULL);
    for (char **word = wanted->program; *word != NULL; word++) shell_append(replay, *word);
    fprintf(stderr, "To replay it: seam emulate --schedule %" G_GINT64_FORMAT "%s%s\n", schedule,
            wanted->flags->str, replay->str);
}

static int judge_run(const emulation *wanted, int64_t schedule, int status, const char *log_path,
                     int output) {
    g_autoptr(GString) reports = g_string_new(NULL);
    g_autoptr(GString) notes = g_string_new(NULL);
    run_log log = {.reports = reports, .notes = notes};
    read_log(log_path, &log);
    if (log.has_started && status == 0 && reports->len == 0 && log.unheeded_refusals == 0)
        return EXIT_ALL_WELL;
    if (output >= 0) replay_output(output);
    if (!log.has_started)
        return complain_that("%s never loaded the emulator: build it with seam nvcc",
                             wanted->program[0]);
    if (log.has_unsupported && !log.has_finding) {
        fputs(reports->str, stderr);
        return complain_that("the emulator cannot run this program");
    }
    explain_failure(wanted, schedule, status, &log);
    return EXIT_FAILED;
}

/* Only the first run prints as it goes. A later one's output is shown if it fails. */
static int run_schedule(const emulation *wanted, int64_t schedule) {
    g_autoptr(GError) error = NULL;
    g_autofree char *log_path = NULL, *output_path = NULL;
    const int log = g_file_open_tmp("seam-log-XXXXXX", &log_path, &error);
    if (log < 0) return complain(error);
    close(log);
    const int output = schedule == wanted->first
                           ? -1
                           : g_file_open_tmp("seam-output-XXXXXX", &output_path, &error);
    if (output >= 0) g_unlink(output_path);
    int status = 0;
    const bool has_run =
        error == NULL && run_program(wanted, schedule, log_path, output, &status, &error);
    const int outcome =
        has_run ? judge_run(wanted, schedule, status, log_path, output) : complain(error);
    if (output >= 0) close(output);
    g_unlink(log_path);
    return outcome;
}

int command_emulate(int argc, char **argv) {
    static const struct argp_option options[] = {
        {"schedules", KEY_SCHEDULES, "COUNT", 0, "run under this many schedules (default 4)", 0},
        {"schedule", KEY_SCHEDULE, "NUMBER", 0, "run under this one alone; they count from 0", 0},
        {"blocks", KEY_BLOCKS, "ORDER", 0,
         "start blocks forward (the default), reverse or shuffled", 0},
        {"multiprocessors", KEY_MULTIPROCESSORS, "COUNT", 0, "how many the device has (default 4)",
         0},
        {"no-races", KEY_NO_RACES, NULL, 0, "do not look for races", 0},
        {"no-unset", KEY_NO_UNSET, NULL, 0, "do not follow unset values", 0},
        {0},
    };
    static const usage how = {
        options, "PROGRAM [ARGUMENT]...",
        "Runs a CUDA program that seam nvcc built, with no GPU, under several schedules. It "
        "reports "
        "bad accesses, races, divergent barriers, deadlocks and unset values, by source line. "
        "PROGRAM may also be one that starts such programs, as ctest does."
        "\vExample:\n  seam nvcc test.cu -o test && seam emulate ./test",
        take};
    g_autoptr(GString) passed = g_string_new(NULL);
    g_autoptr(GString) flags = g_string_new(NULL);
    const int program = find_program(argc, argv, options);
    emulation wanted = {0, DEFAULT_SCHEDULES, passed, flags, argv + program};
    parse_arguments(&how, program, argv, &wanted);
    if (program == argc) return complain_that("give a program, as in: seam emulate ./test");

    const off_t input_start = lseek(STDIN_FILENO, 0, SEEK_CUR);
    for (int64_t schedule = wanted.first; schedule < wanted.first + wanted.count; schedule++) {
        if (input_start >= 0) lseek(STDIN_FILENO, input_start, SEEK_SET);
        const int outcome = run_schedule(&wanted, schedule);
        if (outcome != EXIT_ALL_WELL) return outcome;
    }
    fprintf(stderr,
            "seam: passed on the PTX emulator, not a GPU, under %" G_GINT64_FORMAT " schedule%s\n",
            wanted.count, wanted.count == 1 ? "" : "s");
    return EXIT_ALL_WELL;
}
