#include "cli/command.h"

#include "harness/supervisor/definition_files.h"

#include <stdlib.h>

int complain_that(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *line = text_one_line(cause);
    fflush(stdout);
    fprintf(stderr, "seam: %s\n", line);
    return EXIT_COULD_NOT;
}

int complain(const GError *error) { return complain_that("%s", error->message); }

typedef struct parse {
    bool takes_definitions; /* and nothing else: other options may name their operations */
    const usage *usage;
    void *options;
} parse;

static void (*mistake_listener)(const char *message);

void on_mistake(void (*listener)(const char *message)) { mistake_listener = listener; }

static void give_up(const GError *error) {
    if (mistake_listener) mistake_listener(error->message);
    exit(complain(error));
}

/* NOLINTNEXTLINE(readability-non-const-parameter): argp fixes the signature */
static error_t take_option(int key, char *text, struct argp_state *state) {
    const parse *current = state->input;
    /* getopt has named a bad option in one line by then; argp would add a second. */
    if (key == ARGP_KEY_INIT) {
        state->err_stream = NULL;
        state->child_inputs[0] = state->input;
    }
    if (key != ARGP_KEY_ARG && (key < FIRST_OPTION_KEY || key >= ARGP_KEY_END)) {
        return ARGP_ERR_UNKNOWN;
    }
    if (current->takes_definitions) return 0;
    if (key == ARGP_KEY_ARG && current->usage->arguments == NULL) {
        exit(complain_that("unexpected argument '%s': see %s --help", text, state->name));
    }
    g_autoptr(GError) error = NULL;
    if (!current->usage->handle(current->options, key, text, &error)) give_up(error);
    return 0;
}

enum { KEY_DEFINE = -1 };

/* argp itself knows only --help and -?. */
/* NOLINTNEXTLINE(readability-non-const-parameter): argp fixes the signature */
static error_t take_common_option(int key, char *text, struct argp_state *state) {
    if (key == 'h') argp_state_help(state, stdout, ARGP_HELP_STD_HELP);
    if (key != KEY_DEFINE) return ARGP_ERR_UNKNOWN;
    if (!((const parse *)state->input)->takes_definitions) return 0;
    g_autoptr(GError) error = NULL;
    bool has_changed = false;
    if (!definition_files_add(text, &has_changed, &error)) give_up(error);
    if (has_changed) complain_that("warning: the file of --define %s has changed since", text);
    return 0;
}

void parse_arguments(const usage *about, int argc, char **argv, void *options) {
    static const struct argp_option common_options[] = {
        {"define", KEY_DEFINE, "FILE", 0,
         "Add the operations that this .py or .so file defines, and make them the default ones",
         -2},
        {NULL, 'h', NULL, OPTION_HIDDEN, NULL, 0},
        {0}};
    static const struct argp common = {.options = common_options, .parser = take_common_option};
    static const struct argp_child children[] = {{.argp = &common}, {0}};
    const struct argp parser = {about->options, take_option, about->arguments, about->doc, children,
                                NULL,           NULL};
    parse current = {true, about, options};
    g_autoptr(GError) error = NULL;
    if (argp_parse(&parser, argc, argv, 0, NULL, &current) != 0) exit(EXIT_COULD_NOT);
    if (!definition_files_register(&error)) give_up(error);
    current.takes_definitions = false;
    if (argp_parse(&parser, argc, argv, 0, NULL, &current) != 0) exit(EXIT_COULD_NOT);
}

bool percent_parse(const char *option, const char *text, double *share, GError **error) {
    g_autofree char *number = g_strndup(text, strlen(text) - g_str_has_suffix(text, "%"));
    double percent = 0;
    if (!real_parse(option, number, &percent, NULL) || !(percent >= 0 && percent <= G_MAXDOUBLE))
        return set_error(error, "%s must be a percentage such as 10, not '%s'", option, text);
    *share = percent / 100;
    return true;
}
