#include "cli/command.h"
#include "harness/core/machine.h"

#include <seam/plugin.h>

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

static const struct {
    const char *name;
    const char *summary;
    int (*run)(int argc, char **argv);
} commands[] = {
#define COMMAND(name, summary) {#name, summary, command_##name},
#include "cli/commands.def"
#undef COMMAND
    {NULL, NULL, NULL},
};

static void print_help(FILE *to) {
    fputs("Usage: seam COMMAND [OPTION]...\n"
          "Checks and times implementations of data-parallel primitives.\n\n",
          to);
    for (int i = 0; commands[i].name; i++) {
        fprintf(to, "  %-9s %s\n", commands[i].name, commands[i].summary);
    }
    fputs("\nEach command has --help. Exit status: 0 all well, 1 something failed, 2 could not\n"
          "do as asked.\n\nExample:\n  seam check --impl openmp --suite quick\n",
          to);
}

static int dispatch(int argc, char **argv) {
    if (argc < 2) {
        print_help(stderr);
        return EXIT_COULD_NOT;
    }
    if (argc == 3 && strcmp(argv[1], "help") == 0) {
        argv[1] = argv[2];
        argv[2] = "--help";
    }
    if (word_find(WORDS("--help", "-h", "help"), argv[1]) >= 0) {
        print_help(stdout);
        return EXIT_ALL_WELL;
    }
    if (strcmp(argv[1], "--version") == 0) {
        printf("seam %s (commit %s, plug-in ABI %d)\n", seam_version, seam_commit, SEAM_ABI_LATEST);
        return EXIT_ALL_WELL;
    }
    for (int i = 0; commands[i].name; i++) {
        if (strcmp(argv[1], commands[i].name) != 0) continue;
        g_autofree char *name = g_strconcat("seam ", argv[1], NULL);
        argv[1] = name;
        return commands[i].run(argc - 1, argv + 1);
    }
    return complain_that("unknown command '%s': see seam --help", argv[1]);
}

/* A daemon may start seam with a standard stream closed, and the next file opened would take its
 * place. What fills it is read-only, so that printing there is still an error. */
static void fill_closed_streams(void) {
    int opened = 0;
    while (opened >= 0 && opened <= STDERR_FILENO) opened = open("/dev/null", O_RDONLY);
    if (opened >= 0) close(opened);
}

int main(int argc, char **argv) {
    fill_closed_streams();
    signal(SIGXFSZ, SIG_IGN); /* a limit on file size is then an error with a message */
    const int status = dispatch(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        return complain_that("cannot write the output: %s", strerror(errno));
    }
    return status;
}
