/* seam bench: times implementations beside the fastest copy. */
#include "reports/bench.h"
#include "cli/command.h"
#include "cli/first_use.h"
#include "cli/progress.h"
#include "harness/core/file.h"
#include "harness/supervisor/definition_files.h"
#include "perf/conclusion.h"
#include "perf/run.h"
#include "perf/table.h"

enum { MOST_REPETITIONS = 1000 };
enum { IMPL = FIRST_OPTION_KEY, WORKLOAD, SIZE, FULL, REPETITIONS, COLD, TIMEOUT, GATE, OUT };

static const struct argp_option option_table[] = {
    {"impl", IMPL, "[LABEL=]IMPL", 0,
     "A name or the path of a plug-in, then optionally :name=value,... Repeatable. The default is "
     "every built-in back end that has a real device here",
     1},
    {"workload", WORKLOAD, "NAME", 0,
     "One from below, an operation for all of its own, or a case id, in which @ stands for "
     "the extent that --size sets. Repeatable",
     2},
    {"size", SIZE, "N", 0, "Elements, such as 16777216, 2^24, 2^24+1 or 10x2^24. Repeatable", 3},
    {"full", FULL, NULL, 0, "Every workload, at sizes from 2^10 to 2^28 as memory allows", 4},
    {"repetitions", REPETITIONS, "N", 0, "How often each benchmark is timed (9)", 5},
    {"cold", COLD, NULL, 0, "Empty the caches before each call", 6},
    {"timeout", TIMEOUT, "SECONDS", 0, "The limit on one repetition (30, and more for large sizes)",
     7},
    {"fail-if-slower", GATE, "PERCENT", 0,
     "Exit 1 if another implementation takes this much longer than the first", 8},
    {"out", OUT, "FILE", 0, "Write Google Benchmark's JSON, for `seam report` and `seam compare`",
     9},
    {0},
};

typedef struct options {
    GPtrArray *impls;
    bench_plan plan;
    double timeout;
    const char *out;
} options;

static bool take_option(void *into, int key, const char *text, GError **error) {
    options *chosen = into;
    int64_t count = 0;
    switch (key) {
    case IMPL:
        return impl_list_add_labelled(chosen->impls, text, error) &&
               build_at_first_use(chosen->impls->pdata[chosen->impls->len - 1], error);
    case WORKLOAD: return bench_plan_add_workloads(&chosen->plan, text, error);
    case SIZE: return bench_plan_add_size(&chosen->plan, text, error);
    case FULL: chosen->plan.is_full = true; return true;
    case COLD: chosen->plan.is_cold = true; return true;
    case OUT: chosen->out = file_output_path(text); return true;
    case GATE:
        if (!percent_parse("--fail-if-slower", text, &chosen->plan.gate_factor, error))
            return false;
        chosen->plan.gate_factor += 1;
        return true;
    case REPETITIONS:
        if (!integer_parse("--repetitions", text, 1, MOST_REPETITIONS, &count, error)) return false;
        chosen->plan.repetitions = (int)count;
        return true;
    default:
        return real_parse("--timeout", text, &chosen->timeout, error) &&
               ((chosen->timeout > 0 && chosen->timeout <= G_MAXINT32) ||
                set_error(error, "--timeout must be a number of seconds above 0, not %s", text));
    }
}

static char *describe_command(void) {
    GString *doc = g_string_new(
        "Times implementations, each result checked first, beside the fastest copy on the same "
        "device. With no options it runs a preset of several minutes.\v"
        "Workloads (* marks the main ones, which --size alone selects):\n");
    for (int i = 0; workload_at(i); i++) {
        const workload *each = workload_at(i);
        g_string_append_printf(doc, "%c %-31s %s\n", each->is_main ? '*' : ' ', each->name,
                               each->summary);
    }
    g_string_append(doc, "\nExamples:\n"
                         "  seam bench --impl openmp --impl ./mine.so --workload scan --size 2^24\n"
                         "  seam bench --impl old=a.so --impl new=b.so --fail-if-slower 10\n"
                         "  seam bench --define ops.py --impl a.py --workload f/f16/N=@ --size 64");
    return g_string_free(doc, false);
}

/* Before the run, so that a slip does not cost its minutes. */
static bool check_out(const char *path, const GPtrArray *impls, GError **error) {
    for (guint i = 0; i < impls->len; i++) {
        const char *plugin = ((impl *)impls->pdata[i])->path;
        if (plugin && file_is_same(path, plugin)) {
            return set_error(error, "--out %s would overwrite the plug-in", path);
        }
    }
    if (definition_files_include(path))
        return set_error(error, "--out %s would overwrite the definitions", path);
    /* What is named .json and is no JSON at all is a leftover, such as a redirected table. */
    g_autofree char *start = file_peek(path);
    const bool is_leftover = g_str_has_suffix(path, ".json") && !strpbrk(start, "{[");
    if (*start && !is_leftover && !strstr(start, "\"context\"")) {
        return set_error(
            error, "%s is not a benchmark file, and --out would overwrite it: choose another name",
            path);
    }
    return file_check_replaceable(path, error) || prefix_error(error, "--out: ");
}

static void write_file(const char *path, const char *text, GError **error) {
    g_autofree char *start = file_peek(path);
    g_autoptr(report_bench) earlier = *start ? report_bench_read(path, NULL) : NULL;
    if (earlier && g_str_equal(json_member_text(earlier->context, "seam_finished"), "no")) {
        g_autofree char *name = file_set_aside(path, NULL);
        if (name) complain_that("%s held an unfinished run, now kept as %s", path, name);
    }
    file_replace(path, text, strlen(text), error);
}

typedef struct outcome_counts {
    int timed, failed;
} outcome_counts;

/* The platform's copies count as timed only if `copy` was asked for by name. */
static outcome_counts count_outcomes(const bench_plan *plan, const GPtrArray *benchmarks) {
    const bool counts_platform = g_ptr_array_find(plan->workloads, workload_copy(), NULL);
    outcome_counts counts = {0};
    for (guint i = 0; i < benchmarks->len; i++) {
        const benchmark *each = benchmarks->pdata[i];
        counts.timed +=
            benchmark_is_timed(each) && (counts_platform || !each->timed_impl->is_platform);
        counts.failed += status_is_failure(each->outcome.status);
    }
    return counts;
}

static int complain_of_nothing(const GPtrArray *benchmarks) {
    const benchmark *first = benchmarks->pdata[0];
    return complain_that("nothing was timed; the first, %s, is %s: %s", first->name,
                         status_names[first->outcome.status], first->outcome.message);
}

/* Whether a reference went wrong, which it then says. */
static bool complain_of_reference(const GPtrArray *benchmarks) {
    for (guint i = 0; i < benchmarks->len; i++) {
        const benchmark *each = benchmarks->pdata[i];
        if (!each->outcome.blames_reference || each->outcome.was_killed) continue;
        complain_that("the reference of %s went wrong on %s, so %s was not timed: %s",
                      workload_operation(each->workload)->name, each->label,
                      each->timed_impl->label, each->outcome.message);
        return true;
    }
    return false;
}

static void print_warnings(const GPtrArray *impls) {
    for (guint i = 0; i < impls->len; i++) {
        const impl *each = impls->pdata[i];
        const char *warning;
        json_t *unused;
        json_object_foreach(each->warnings, warning, unused)
            complain_that("warning: %s: %s", each->label, warning);
    }
}

static void print_results(const options *chosen, const timed_set *timed_impls, const GPtrArray *all,
                          const char *conclusion) {
    /* Whoever gave no sizes and has a file gets the headline figures, not hundreds of rows. */
    const bool is_brief = chosen->out && chosen->plan.sizes->len == 0 && !case_workload_at(0);
    g_autoptr(GString) text = g_string_new(NULL);
    table_append(text, all, is_brief);
    table_append_summary(text, timed_impls, all);
    if (is_brief) g_string_append(text, "The file also has the smaller sizes.\n");
    g_string_append(text, conclusion);
    fputs(text->str, chosen->out && file_is_standard_output(chosen->out) ? stderr : stdout);
}

static int run(const options *chosen, timed_set *timed_impls) {
    g_autoptr(GPtrArray) benchmarks = bench_run(&chosen->plan, timed_impls, progress_draw);
    progress_erase();
    const outcome_counts counts = count_outcomes(&chosen->plan, benchmarks);
    print_warnings(timed_impls->asked.impls);
    if (counts.timed + counts.failed == 0) {
        if (complain_of_reference(benchmarks)) return EXIT_COULD_NOT;
        return interrupt_arrived() ? complain_that("interrupted before any benchmark had finished")
                                   : complain_of_nothing(benchmarks);
    }

    g_autoptr(GError) error = NULL;
    g_autofree char *file = chosen->out ? bench_file(&chosen->plan, timed_impls, benchmarks) : NULL;
    if (file) write_file(chosen->out, file, &error);
    g_auto(bench_conclusion) reached = bench_conclude(&chosen->plan, timed_impls, benchmarks);
    print_results(chosen, timed_impls, benchmarks, reached.text->str);
    if (error) return complain(error);
    if (interrupt_arrived()) return complain_that("interrupted: the finished benchmarks are kept");
    if (complain_of_reference(benchmarks)) return EXIT_COULD_NOT;
    if (!timed_set_close(timed_impls, &error)) {
        complain(error);
        return EXIT_FAILED;
    }
    if (counts.failed || reached.is_slower) return EXIT_FAILED;
    return reached.gap ? complain_that("%s", reached.gap) : EXIT_ALL_WELL;
}

int command_bench(int argc, char **argv) {
    options chosen = {.impls = impl_list_new(), .plan = bench_plan_new()};
    g_autofree char *doc = describe_command();
    parse_arguments(&(usage){option_table, NULL, doc, take_option}, argc, argv, &chosen);

    g_autoptr(GError) error = NULL;
    g_auto(timed_set) timed_impls = {0};
    interrupts_catch();
    const bool is_ready =
        bench_plan_check(&chosen.plan, &error) &&
        (chosen.plan.gate_factor == 0 || chosen.impls->len > 1 ||
         set_error(&error, "--fail-if-slower compares implementations: name two or more with "
                           "--impl, or one twice under two labels")) &&
        (chosen.out == NULL || check_out(chosen.out, chosen.impls, &error)) &&
        timed_set_open(&timed_impls, g_steal_pointer(&chosen.impls),
                       bench_plan_named_ops(&chosen.plan), chosen.timeout, &error);
    const int status = is_ready ? run(&chosen, &timed_impls) : complain(error);
    g_clear_pointer(&chosen.impls, g_ptr_array_unref);
    bench_plan_clear(&chosen.plan);
    return status;
}
