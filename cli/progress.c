#include "cli/progress.h"

#include <glib.h>
#include <stdio.h>
#include <unistd.h>

/* Together they fit in 80 columns: a line that wraps cannot be drawn over. */
enum { BAR_WIDTH = 20, ACTIVITY_WIDTH = 50 };

static bool is_drawn;

bool progress_is_wanted(void) {
    return isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

void progress_draw(double share, const char *activity) {
    g_autofree char *bar = g_strnfill((size_t)(CLAMP(share, 0, 1) * BAR_WIDTH), '#');
    fprintf(stderr, "\r[%-*s] %3.0f%%  %.*s\033[K", BAR_WIDTH, bar, 100 * share, ACTIVITY_WIDTH,
            activity);
    is_drawn = true;
}

void progress_erase(void) {
    if (is_drawn) fputs("\r\033[K", stderr);
    is_drawn = false;
}
