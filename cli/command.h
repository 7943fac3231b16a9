/* What the subcommands share. Each is one file with one function, and a row in commands.def. */
#ifndef SEAM_CLI_COMMAND_H
#define SEAM_CLI_COMMAND_H

#include "harness/core/error.h"

#include <argp.h>

enum { EXIT_ALL_WELL = 0, EXIT_FAILED = 1, EXIT_COULD_NOT = 2 };

/* argv[0] is "seam NAME". Each returns the exit status. */
#define COMMAND(name, summary) int command_##name(int argc, char **argv);
#include "cli/commands.def"
#undef COMMAND

/* Prints "seam: CAUSE" as one line on standard error, and returns EXIT_COULD_NOT. */
int complain(const GError *error);
int complain_that(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Takes one option, or with ARGP_KEY_ARG one argument. Other keys never reach it. */
typedef bool (*option_handler)(void *options, int key, const char *text, GError **error);

typedef struct usage {
    const struct argp_option *options; /* long options only: keys start at FIRST_OPTION_KEY */
    const char *arguments;             /* such as "OLD NEW"; NULL if there are none */
    const char *doc;                   /* what it does, then "\v", then an example */
    option_handler handle;
} usage;

enum { FIRST_OPTION_KEY = 256 };

/* From now on, a mistake in the arguments is told to this function too, before the exit. */
void on_mistake(void (*listener)(const char *message));

/* Takes --define itself, before any other option. Exits after --help, and with one line and
 * EXIT_COULD_NOT on a mistake. */
void parse_arguments(const usage *about, int argc, char **argv, void *options);

/* Reads "10" or "10%" as the share 0.1. */
bool percent_parse(const char *option, const char *text, double *share, GError **error);

#endif
