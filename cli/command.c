#include "cli/command.h"

#include "harness/core/text.h"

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
    const usage *usage;
    void *options;
} parse;

/* NOLINTNEXTLINE(readability-non-const-parameter): argp fixes the signature */
static error_t take_option(int key, char *text, struct argp_state *state) {
    const parse *current = state->input;
    /* getopt has named a bad option in one line by then; argp would add a second. */
    if (key == ARGP_KEY_INIT) state->err_stream = NULL;
    if (key != ARGP_KEY_ARG && (key < FIRST_OPTION_KEY || key >= ARGP_KEY_END)) {
        return ARGP_ERR_UNKNOWN;
    }
    if (key == ARGP_KEY_ARG && current->usage->arguments == NULL) {
        exit(complain_that("unexpected argument '%s': see %s --help", text, state->name));
    }
    g_autoptr(GError) error = NULL;
    if (!current->usage->handle(current->options, key, text, &error)) exit(complain(error));
    return 0;
}

/* argp itself knows only --help and -?. */
/* NOLINTNEXTLINE(readability-non-const-parameter): argp fixes the signature */
static error_t take_short_help(int key, G_GNUC_UNUSED char *text, struct argp_state *state) {
    if (key == 'h') argp_state_help(state, stdout, ARGP_HELP_STD_HELP);
    return ARGP_ERR_UNKNOWN;
}

void parse_arguments(const usage *about, int argc, char **argv, void *options) {
    static const struct argp_option short_help[] = {{NULL, 'h', NULL, OPTION_HIDDEN, NULL, 0}, {0}};
    static const struct argp helper = {.options = short_help, .parser = take_short_help};
    static const struct argp_child children[] = {{.argp = &helper}, {0}};
    const struct argp parser = {about->options, take_option, about->arguments, about->doc, children,
                                NULL,           NULL};
    parse current = {about, options};
    if (argp_parse(&parser, argc, argv, 0, NULL, &current) != 0) exit(EXIT_COULD_NOT);
}
