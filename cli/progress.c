#include "cli/progress.h"

#include <glib.h>
#include <stdio.h>
#include <unistd.h>

/* Together they fit in 80 columns: a line that wraps cannot be drawn over. */
enum { BAR_WIDTH = 20, ACTIVITY_WIDTH = 50 };

/* A log gets its first line soon, and fewer as the run goes on. */
#define REDRAW_SECONDS 0.1
enum { FIRST_LINE_SECONDS = 5, MOST_SECONDS_APART = 60 };

static bool is_drawn;
static double began, next_due;

static bool has_terminal(void) {
    static int answer = -1;
    if (answer < 0) answer = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    return answer;
}

static double seconds_so_far(void) {
    const double now = (double)g_get_monotonic_time() / G_USEC_PER_SEC;
    if (began == 0) began = now;
    return now - began;
}

bool progress_is_due(void) {
    return seconds_so_far() >= MAX(next_due, has_terminal() ? 0 : FIRST_LINE_SECONDS);
}

void progress_draw(double share, const char *activity) {
    const double seconds = seconds_so_far();
    if (!has_terminal()) {
        if (!progress_is_due()) return;
        next_due = seconds + CLAMP(seconds / 4, 2 * FIRST_LINE_SECONDS, MOST_SECONDS_APART);
        fprintf(stderr, "# %.0f%% after %.0f s: %s\n", 100 * share, seconds, activity);
        return;
    }
    next_due = seconds + REDRAW_SECONDS;
    g_autofree char *bar = g_strnfill((size_t)(CLAMP(share, 0, 1) * BAR_WIDTH), '#');
    fprintf(stderr, "\r[%-*s] %3.0f%%  %.*s\033[K", BAR_WIDTH, bar, 100 * share, ACTIVITY_WIDTH,
            activity);
    is_drawn = true;
}

void progress_erase(void) {
    if (is_drawn) fputs("\r\033[K", stderr);
    is_drawn = false;
}
