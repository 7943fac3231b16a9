/* seam list: the implementations, their devices, the operations, or the cases or rules of a suite.
 */
#include "cli/first_use.h"
#include "cli/selecting.h"
#include "conformance/plan/rules.h"

enum { KEY_IMPL = FIRST_OWN_KEY };
enum { LIST_IMPLS, LIST_DEVICES, LIST_OPS, LIST_CASES, LIST_RULES, LIST_OVERVIEW };

static const struct argp_option option_table[] = {
    {"impl", KEY_IMPL, "IMPL", 0, "For impls and devices: only this one; may be repeated", 0},
    {NULL, 0, NULL, 0, "For cases (and --op for ops):", 1},
    SELECTING_OPTIONS,
    {0},
};

typedef struct options {
    int topic;
    GPtrArray *impls;
    selection *chosen;
    bool has_suite;
    bool has_plan_option; /* one that only cases can use */
} options;

static bool take_option(void *context, int key, const char *text, GError **error) {
    options *given = context;
    if (key == KEY_IMPL) return add_named_impl(given->impls, text, error);
    given->has_plan_option |= key != ARGP_KEY_ARG && key != KEY_OP && key != KEY_SUITE;
    given->has_suite |= key == KEY_SUITE;
    if (key != ARGP_KEY_ARG) return selecting_take(given->chosen, key, text, error);
    if (given->topic != LIST_OVERVIEW) return set_error(error, "list one thing at a time");
    return word_parse("list", WORDS("impls", "devices", "ops", "cases", "rules"), text,
                      &given->topic, error);
}

static void print_row(const char *name, const char *text) {
    g_autofree char *first = text_one_line(name), *second = text_one_line(text);
    printf("%-17s %s\n", first, second);
}

/* Says where it would run, or why it would not. False if it is there but broken. */
static bool print_impl(impl *tested, bool lists_devices) {
    const worker_setup setup = {0};
    g_autoptr(worker) asked = worker_new(tested, &setup);
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) devices = lists_devices ? worker_list_devices(asked, NULL) : NULL;
    for (size_t i = 0; i < json_array_size(devices); i++) {
        g_autofree char *spec = g_strdup_printf("%s:device=%zu", tested->source, i);
        print_row(spec, json_string_value(json_array_get(devices, i)));
    }
    if (json_array_size(devices) > 0) return true;
    g_autoptr(GString) text = g_string_new(NULL);
    if (tested->builtin && !lists_devices) g_string_printf(text, "%s: ", tested->builtin->summary);
    if (worker_open(asked, &error)) {
        g_string_append_printf(text, "%s%s", lists_devices ? "" : "ready on ",
                               json_member_text(tested->facts, "device"));
    } else {
        g_string_append_printf(text, "cannot run here: %s",
                               tested->absence ? tested->absence : error->message);
    }
    print_row(tested->source, text->str);
    return tested->facts || tested->absence;
}

static int list_impls(GPtrArray *impls, bool lists_devices) {
    const bool is_all = impls->len == 0;
    for (const builtin *row = builtins; is_all && row->name; row++) {
        if (row->is_default || !lists_devices) impl_list_add(impls, row->name, NULL);
    }
    int status = EXIT_ALL_WELL;
    for (guint i = 0; i < impls->len; i++) {
        if (!print_impl(impls->pdata[i], lists_devices) && !is_all) status = EXIT_COULD_NOT;
    }
    return status;
}

static void print_param(const operation *op, const param_spec *spec) {
    g_autofree char *values = spec->words ? g_strjoinv("|", (char **)spec->words)
                                          : g_strdup(spec->kind == PARAM_REAL ? "REAL" : "INTEGER");
    printf("    %s=%s%s\n", spec->name, values,
           spec->required && op->is_builtin ? " (required)" : "");
}

static void print_text(const char *label, const char *text) {
    g_autofree char *safe = text_one_line(text);
    if (*safe) printf("    %s: %s\n", label, safe);
}

static void print_op(const operation *op) {
    print_row(op->name, op->declared.summary);
    if (op->origin.path) print_text("defined in", op->origin.path);
    if (!op->classic) print_text("signature", op->declared.signature);
    for (int i = 0; i < op->signature.input_count; i++) {
        const tensor_pattern *input = operation_input(op, i);
        printf("    %s%s:", input->name, input->is_optional ? " (optional)" : "");
        for (int type = 0; type < SEAM_TYPE_COUNT; type++) {
            if (input->types & TYPE_BIT(type)) printf(" %s", seam_type_name(type));
        }
        putchar('\n');
    }
    for (int i = 0; i < op->param_count; i++) print_param(op, &op->params[i]);
    if (!op->is_builtin) print_text("values", op->declared.values);
}

static int list_rules(const selection *chosen) {
    const char *previous = "";
    for (const coverage_rule *row = coverage_rules; row->name; row++) {
        bool applies = false;
        for (int op = 0; op < operation_count(); op++)
            applies |= selection_has_op(chosen, op) &&
                       rule_applies(row, chosen->plan.suite, operation_at(op));
        applies |= chosen->ops == 0 && row->suites >> chosen->plan.suite & 1;
        if (!applies) continue;
        print_row(strcmp(row->name, previous) == 0 ? "" : row->name, row->covers);
        previous = row->name;
    }
    return *previous ? EXIT_ALL_WELL
                     : complain_that("the huge suite is a list of cases, not of rules");
}

static int list_cases(selection *chosen) {
    const worker_setup setup = {0};
    g_autoptr(impl) reference = impl_parse("reference", NULL);
    g_autoptr(worker) asked = worker_new(reference, &setup); /* it starts only to run a `where` */
    case_iterator source = {.selection = chosen};
    const int ops = chosen->ops ? __builtin_popcountll(chosen->ops) : operation_count();
    int64_t count = 0;
    for (queued_case next; case_iterator_next(&source, asked, &next); count++) {
        g_autofree char *id = next.id;
        if (source.step > ops) break; /* one round of the deep suite */
        puts(id);
    }
    case_iterator_clear(&source);
    return count ? EXIT_ALL_WELL : complain_that("no case matches the selection");
}

/* Why an option that was given would have no effect, or NULL. */
static const char *find_idle_option(const options *given) {
    if ((given->has_plan_option || (given->has_suite && given->topic != LIST_RULES)) &&
        given->topic != LIST_CASES)
        return "--suite, --match, --rule, --seed and --shard are for `seam list cases`";
    if (given->topic == LIST_OVERVIEW) return NULL;
    if (given->topic == LIST_IMPLS || given->topic == LIST_DEVICES)
        return given->chosen->ops ? "--op is for `seam list ops` and `seam list cases`" : NULL;
    return given->impls->len > 0 ? "--impl is for `seam list impls` and `seam list devices`" : NULL;
}

int command_list(int argc, char **argv) {
    static const usage about = {
        .options = option_table,
        .arguments = "[impls|devices|ops|cases|rules]",
        .doc = "Lists the implementations, their devices, the operations, or the ids or the rules "
               "of a suite.\v"
               "Example:\n  seam list cases --op scan --match f32 --match 129",
        .handle = take_option,
    };
    g_auto(selection) chosen = selection_new();
    g_autoptr(GPtrArray) impls = impl_list_new();
    options given = {.topic = LIST_OVERVIEW, .impls = impls, .chosen = &chosen};
    parse_arguments(&about, argc, argv, &given);
    const char *mistake = find_idle_option(&given);
    if (mistake) return complain_that("%s", mistake);
    selecting_finish(&chosen);
    if (given.topic == LIST_RULES) return list_rules(&chosen);
    if (given.topic == LIST_CASES) return list_cases(&chosen);
    if (given.topic == LIST_OVERVIEW) puts("Implementations:");
    const int status = given.topic == LIST_OPS ? 0 : list_impls(impls, given.topic == LIST_DEVICES);
    if (given.topic == LIST_OVERVIEW) puts("\nOperations:");
    for (int op = 0; op < operation_count(); op++) {
        if (!selection_has_op(&chosen, op)) continue;
        if (given.topic == LIST_OPS) print_op(operation_at(op));
        if (given.topic == LIST_OVERVIEW)
            print_row(operation_at(op)->name, operation_at(op)->declared.summary);
    }
    return status;
}
