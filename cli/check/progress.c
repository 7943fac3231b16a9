#include "cli/check/output.h"

#include <inttypes.h>

enum { BAR_WIDTH = 30, REDRAW_MICROSECONDS = 100000 };

static bool is_drawn;

void progress_say(const char *text) {
    fprintf(stderr, "\r%s\033[K", text);
    is_drawn = true;
}

void progress_show(const session *of) {
    static int64_t next_draw;
    const int64_t now = g_get_monotonic_time();
    if (now < next_draw) return;
    next_draw = now + REDRAW_MICROSECONDS;
    double done = 0;
    int64_t failures = 0;
    for (int i = 0; i < of->lane_count; i++) {
        const tally all = lane_tally(&of->lanes[i]);
        done += feed_progress(&of->lanes[i].feed) / of->lane_count;
        failures += tally_failures(&all) - all.expected;
    }
    g_autofree char *bar = g_strnfill((size_t)(done * BAR_WIDTH), '#');
    g_autofree char *text = g_strdup_printf("[%-*s] %3.0f%%  %" PRId64 " cases, %" PRId64 " failed",
                                            BAR_WIDTH, bar, 100 * done, of->recorded, failures);
    progress_say(text);
}

void progress_erase(void) {
    if (is_drawn) fputs("\r\033[K", stderr);
    is_drawn = false;
}
