/* seam check: runs a suite, or given cases, on implementations. */
#include "cli/check/output.h"
#include "cli/first_use.h"
#include "cli/progress.h"
#include "cli/selecting.h"
#include "cli/worker/requests.h"
#include "conformance/huge/huge.h"
#include "harness/core/file.h"
#include "harness/core/machine.h"
#include "harness/supervisor/definition_files.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

enum {
    KEY_IMPL = FIRST_OWN_KEY,
    KEY_DURATION,
    KEY_BUDGET,
    KEY_CASE,
    KEY_VECTORS,
    KEY_EXPECT,
    KEY_WRITE_EXPECT,
    KEY_SLACK,
    KEY_OUT,
    KEY_RESUME,
    KEY_TAP,
    KEY_FAILURES,
    KEY_NO_DIAGNOSIS,
    KEY_JOBS,
    KEY_TIMEOUT,
    KEY_MEMORY_LIMIT,
    KEY_FAIL_FAST,
    KEY_CHECKER,
    KEY_IN_PROCESS
};

enum { USUAL_MOST_JOBS = 8, MOST_JOBS = 256, MOST_SECONDS = 100000000 };

static const struct argp_option option_table[] = {
    {NULL, 0, NULL, 0, "What to check:", 1},
    {"impl", KEY_IMPL, "IMPL", 0,
     "A name from `seam list impls` or a .so or .py file, then optionally :name=value,...; may be "
     "repeated. The default is every built-in back end with a device here",
     1},
    SELECTING_OPTIONS,
    {"duration", KEY_DURATION, "SECONDS", 0, "How long the deep suite runs on each (60)", 1},
    {"budget", KEY_BUDGET, "SECONDS", 0,
     "Run the most telling cases first, and stop after this long on each", 1},
    {"case", KEY_CASE, "ID", 0, "Replay this case in place of a suite; may be repeated", 1},
    {"vectors", KEY_VECTORS, "DIR", 0, "Run the vectors under DIR in place of a suite", 1},
    {NULL, 0, NULL, 0, "Verdicts and files:", 2},
    {"expect", KEY_EXPECT, "FILE", 0, "Known failures and required support", 2},
    {"write-expect", KEY_WRITE_EXPECT, "FILE", 0, "Write a first such file from this run", 2},
    {"slack", KEY_SLACK, "FACTOR", 0,
     "Multiplies the allowance for rounding errors, where there is one", 2},
    {"out", KEY_OUT, "FILE", 0, "Write each verdict to FILE, as JSON Lines; - is standard output",
     2},
    {"resume", KEY_RESUME, "if-same", OPTION_ARG_OPTIONAL,
     "Go on from where the --out file ends. A file of another plan or build is refused; with "
     "=if-same, the run starts afresh",
     2},
    {"tap", KEY_TAP, NULL, 0, "Print TAP version 13 in place of the summary", 2},
    {"failures", KEY_FAILURES, "DIR", 0, "Where shrunk failures are saved (seam-failures)", 2},
    {"no-diagnosis", KEY_NO_DIAGNOSIS, NULL, 0, "Neither shrink nor save failures", 2},
    {NULL, 0, NULL, 0, "How to run:", 3},
    {"jobs", KEY_JOBS, "N", 0, "Workers at once; 0 for every core (one a core, up to 8)", 3},
    {"timeout", KEY_TIMEOUT, "SECONDS", 0, "For one case (30, and more for a large one)", 3},
    {"memory-limit", KEY_MEMORY_LIMIT, "MIB", 0, "For one worker (3072, and more for a large case)",
     3},
    {"fail-fast", KEY_FAIL_FAST, NULL, 0, "Stop at the first failure", 3},
    {"checker", KEY_CHECKER, "NAME", 0,
     "Run a sample of small cases under oclgrind, asan, ubsan, tsan, compute-sanitizer, racecheck "
     "or synccheck",
     3},
    {"in-process", KEY_IN_PROCESS, NULL, 0, "No worker process, for a debugger", 3},
    {0},
};

typedef struct options {
    session *run;
    GPtrArray *impls;
    diagnosis_options diagnosis;
    const char *first_expectations;
    bool prints_tap, has_suite, has_seed, has_duration;
} options;

static bool take_seconds(const char *flag, const char *text, double *seconds, GError **error) {
    return real_parse(flag, text, seconds, error) &&
           ((*seconds > 0 && *seconds <= MOST_SECONDS) ||
            set_error(error, "%s must be a positive number of seconds, not '%s'", flag, text));
}

static bool take_slack(const char *text, GError **error) {
    double slack = 0;
    if (!real_parse("--slack", text, &slack, error)) return false;
    if (!(slack > 0 && isfinite(slack)))
        return set_error(error, "--slack must be a positive number, not '%s'", text);
    slack_override_set(slack);
    return true;
}

static bool take_number(session *run, int key, const char *text, GError **error) {
    int64_t value = 0;
    if (key == KEY_MEMORY_LIMIT) {
        if (!integer_parse("--memory-limit", text, 1, INT32_MAX, &value, error)) return false;
        run->setup.memory_limit = (uint64_t)value << 20;
        return true;
    }
    if (!integer_parse("--jobs", text, 0, MOST_JOBS, &value, error)) return false;
    run->jobs = value ? (int)value : MIN(machine_cores(), MOST_JOBS);
    return true;
}

static bool take_option(void *context, int key, const char *text, GError **error) {
    options *given = context;
    session *run = given->run;
    given->has_suite |= key == KEY_SUITE;
    given->has_seed |= key == KEY_SEED;
    given->has_duration |= key == KEY_DURATION;
    switch (key) {
    case KEY_IMPL: return add_named_impl(given->impls, text, error);
    case KEY_DURATION: return take_seconds("--duration", text, &run->selection->duration, error);
    case KEY_BUDGET: return take_seconds("--budget", text, &run->selection->budget, error);
    case KEY_TIMEOUT: return take_seconds("--timeout", text, &run->setup.timeout, error);
    case KEY_SLACK: return take_slack(text, error);
    case KEY_CASE: return selection_add_case(run->selection, text, error);
    case KEY_VECTORS: return selection_add_vectors(run->selection, text, error);
    case KEY_CHECKER: return checker_parse(text, &run->setup.checker, error);
    case KEY_JOBS:
    case KEY_MEMORY_LIMIT: return take_number(run, key, text, error);
    case KEY_EXPECT:
        if (run->rules_path) return set_error(error, "--expect takes one file");
        run->rules_path = text;
        break;
    case KEY_WRITE_EXPECT: given->first_expectations = file_output_path(text); break;
    case KEY_OUT: run->out_path = file_output_path(text); break;
    case KEY_RESUME:
        run->resumes = true;
        run->may_restart = text != NULL;
        return text == NULL ||
               word_parse("--resume value", WORDS("if-same"), text, &(int){0}, error);
    case KEY_TAP: given->prints_tap = true; break;
    case KEY_FAILURES: given->diagnosis.vector_folder = text; break;
    case KEY_NO_DIAGNOSIS: given->diagnosis.shrinks = false; break;
    case KEY_FAIL_FAST: run->fails_fast = true; break;
    case KEY_IN_PROCESS: run->setup.in_process = serve_file; break;
    default: return selecting_take(run->selection, key, text, error);
    }
    return true;
}

static bool is_an_input(const options *given, const char *path) {
    const session *run = given->run;
    g_autofree char *folder = g_path_get_dirname(path);
    bool found =
        definition_files_include(path) || (run->rules_path && file_is_same(path, run->rules_path));
    for (guint i = 0; i < given->impls->len; i++) {
        const impl *each = given->impls->pdata[i];
        found |= each->path && file_is_same(path, each->path);
    }
    const bool is_vector_file =
        g_str_has_suffix(path, ".npy") || g_str_has_suffix(path, "case.json");
    for (guint i = 0; is_vector_file && i < run->selection->folders->len; i++) {
        found |= file_is_same(folder, run->selection->folders->pdata[i]);
    }
    return found;
}

static bool check_options(const options *given, GError **error) {
    const session *run = given->run;
    const selection *chosen = run->selection;
    if (run->resumes && (run->out_path == NULL || strcmp(run->out_path, STANDARD_OUTPUT) == 0)) {
        return set_error(error, "--resume needs --out FILE");
    }
    if (chosen->listed->len > 0 && (given->has_suite || given->has_seed || given->has_duration)) {
        return set_error(error, "%s runs in place of a suite: leave out %s",
                         chosen->folders->len > 0 ? "--vectors" : "--case",
                         given->has_suite  ? "--suite"
                         : given->has_seed ? "--seed"
                                           : "--duration");
    }
    if ((chosen->budget > 0 || chosen->plan.rule) &&
        (chosen->listed->len > 0 || chosen->plan.suite == SUITE_HUGE)) {
        return set_error(error, "%s is for the quick, standard and deep suites",
                         chosen->plan.rule ? "--rule" : "--budget");
    }
    if (given->has_duration && chosen->budget > 0)
        return set_error(error, "give --duration or --budget, not both");
    if (given->has_duration && chosen->plan.suite != SUITE_DEEP) {
        return set_error(error, "--duration is for --suite deep");
    }
    if (chosen->plan.shards > 1 && !chosen->has_seed && chosen->plan.seed != DEFAULT_SEED) {
        return set_error(error, "shards must share a plan: give each the same --seed N");
    }
    return !(run->setup.checker && run->setup.in_process) ||
           set_error(error, "--checker needs a worker process: leave out --in-process");
}

static bool check_out(const options *given, GError **error) {
    const char *path = given->run->out_path;
    if (path == NULL) return true;
    if (is_an_input(given, path)) return set_error(error, "--out %s would destroy an input", path);
    return !(given->prints_tap && file_is_standard_output(path)) ||
           set_error(error, "--tap and --out %s would share standard output", path);
}

static bool check_write_expect(const options *given, GError **error) {
    const char *path = given->first_expectations;
    if (path == NULL) return true;
    if (given->run->out_path) {
        g_autofree char *results = g_canonicalize_filename(given->run->out_path, NULL);
        g_autofree char *rules = g_canonicalize_filename(path, NULL);
        if (strcmp(results, rules) == 0)
            return set_error(error, "--out and --write-expect name one file");
    }
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && strcmp(path, STANDARD_OUTPUT) != 0) {
        return set_error(error, "%s exists, and --write-expect never overwrites", path);
    }
    return file_check_replaceable(path, error) || prefix_error(error, "--write-expect: ");
}

static void warn_of_no_huge_case(uint64_t ops) {
    for (int i = 0; i < operation_count(); i++) {
        if ((ops != 0 && !(ops >> i & 1)) || huge_covers(operation_at(i))) continue;
        complain_that("warning: the huge suite has no case for %s: it needs an extent that is the "
                      "first axis of every output, and along which the inputs can repeat",
                      operation_at(i)->name);
    }
}

static void choose_defaults(options *given) {
    session *run = given->run;
    if (run->setup.checker && !given->has_suite) run->selection->plan.suite = SUITE_QUICK;
    if (given->has_duration && !given->has_suite) run->selection->plan.suite = SUITE_DEEP;
    run->setup.named_ops = run->selection->ops;
    for (guint i = 0; i < run->selection->listed->len; i++) {
        const queued_case *each = &g_array_index(run->selection->listed, queued_case, i);
        run->setup.named_ops |= UINT64_C(1) << operation_index(each->test.request.op);
    }
    if (run->selection->budget > 0) run->selection->duration = run->selection->budget;
    selecting_finish(run->selection);
    if (run->selection->plan.suite == SUITE_HUGE) warn_of_no_huge_case(run->selection->ops);
    const bool is_alone = run->selection->plan.suite == SUITE_HUGE || run->selection->listed->len;
    if (run->jobs == 0) run->jobs = is_alone ? 1 : MIN(machine_cores(), USUAL_MOST_JOBS);
    if (run->setup.in_process) run->jobs = 1;
    run->keeps_passes = given->first_expectations != NULL;
}

static void draw_progress(const void *run) { summary_draw_progress(run); }

static void choose_output(const options *given) {
    session *run = given->run;
    run->on_progress = summary_draw_progress;
    run->setup.on_wait = draw_progress;
    run->setup.context = run;
    const bool is_for_a_program =
        given->prints_tap || (run->out_path && file_is_standard_output(run->out_path));
    if (run->selection->listed->len != 1) {
        run->on_first_failure =
            is_for_a_program ? summary_comment_on_first_failure : summary_print_first_failure;
    }
    signal(SIGPIPE, SIG_IGN); /* a reader that has gone away must not cost the results file */
}

static bool load_rules(session *run, char **text, GError **error) {
    if (run->rules_path == NULL) return true;
    run->rules_text = *text = file_read_text(run->rules_path, error);
    if (*text == NULL) return false;
    run->rules = expectations_parse(*text, error);
    return run->rules || prefix_error(error, "%s, ", run->rules_path);
}

static bool run_and_report(options *given, int *exit_status, GError **error) {
    session *run = given->run;
    if (!run->setup.in_process) interrupts_catch();
    const bool is_open = session_open(run, g_ptr_array_ref(given->impls), error);
    if (run->set_aside) {
        complain_that("%s held an unfinished run, now kept as %s: "
                      "to go on with it, give that to --out with --resume",
                      run->out_path, run->set_aside);
    }
    if (!is_open) return false;
    g_autoptr(GError) broken_off = NULL;
    diagnosis_options diagnosis = given->diagnosis;
    diagnosis.shrinks &= session_run(run, &broken_off);
    diagnose(run, &diagnosis);
    progress_erase();
    session_conclude(run, broken_off ? broken_off->message : NULL);
    *exit_status = (int)run->conclusion.state;
    if ((broken_off == NULL || run->blame) && !session_write_end(run, error)) return false;
    /* If the results went to standard output, the summary goes to standard error. */
    if (run->out_path && file_is_standard_output(run->out_path)) dup2(STDERR_FILENO, STDOUT_FILENO);
    (given->prints_tap ? tap_print : summary_print)(run);
    given->prints_tap = false; /* the stream is whole now */
    if (*exit_status == EXIT_COULD_NOT)
        return set_error(error, "%s", (char *)run->conclusion.gaps->pdata[0]);
    fflush(stdout);
    return !given->first_expectations ||
           first_expectations_write(run, given->first_expectations, error);
}

int command_check(int argc, char **argv) {
    static const usage about = {
        .options = option_table,
        .doc = "Checks implementations against the references.\v"
               "Examples:\n"
               "  seam check --impl ./mine.so --suite quick\n"
               "  seam check --define ops.py --impl mine.py --budget 30\n"
               "  seam check --impl openmp:threads=3 --op scan --match f32 --out scan.jsonl",
        .handle = take_option,
    };
    g_auto(selection) chosen = selection_new();
    g_autoptr(GPtrArray) impls = impl_list_new();
    g_auto(session) run = {.selection = &chosen};
    options given = {
        .run = &run, .impls = impls, .diagnosis = {true, "seam-failures", program_invocation_name}};
    given.prints_tap = g_strv_contains((const char *const *)argv, "--tap"); /* before any mistake */
    if (given.prints_tap) on_mistake(tap_bail_out);
    parse_arguments(&about, argc, argv, &given);
    choose_defaults(&given);
    choose_output(&given);

    g_autoptr(GError) error = NULL;
    g_autofree char *rules_text = NULL;
    int exit_status = EXIT_COULD_NOT;
    if (check_options(&given, &error) && check_out(&given, &error) &&
        check_write_expect(&given, &error) && load_rules(&run, &rules_text, &error) &&
        run_and_report(&given, &exit_status, &error)) {
        return exit_status;
    }
    progress_erase();
    if (given.prints_tap) tap_bail_out(error->message);
    return complain(error);
}
