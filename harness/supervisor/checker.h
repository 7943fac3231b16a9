/* Tools that watch a worker, and whose reports become verdicts. */
#ifndef SEAM_SUPERVISOR_CHECKER_H
#define SEAM_SUPERVISOR_CHECKER_H

#include "harness/core/text.h"

typedef struct checker {
    const char *name;
    const char *const *wrapper; /* the command that the worker runs under, or NULL */
    const char *sanitizer;      /* names the worker and the plug-in builds to use, or NULL */
    const char *variable;       /* an environment variable with its options, or NULL */
    const char *value;
    const char *report; /* a regular expression for the first line of a report */
    int64_t most_elements;
    int thinning; /* it is slow, so it gets one in this many of a suite's cases */
} checker;

bool checker_parse(const char *name, const checker **found, GError **error);

/* The gist of the first report in `output`, with its source lines, or NULL. */
char *checker_find_report(const checker *watcher, const char *output);

#endif
