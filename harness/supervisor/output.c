#include "harness/supervisor/output.h"

#include <unistd.h>

enum { KEPT_OUTPUT = 64 << 10, ECHOED_LINES = 200, QUOTED_OUTPUT = 300, MOST_FRAMES = 8 };

/* However much a plug-in prints, a checker's report after it must be seen. */
static void drop_chatter(worker *child) {
    g_autofree char *report = checker_find_report(child->setup->checker, child->output->str);
    if (report == NULL)
        g_string_erase(child->output, 0, (gssize)child->output->len - QUOTED_OUTPUT);
}

bool output_read(worker *child) {
    char bytes[KEPT_OUTPUT];
    const ssize_t size = read(child->process.output, bytes, sizeof bytes);
    if (size <= 0) return false;
    for (char *nul; (nul = memchr(bytes, '\0', (size_t)size));) *nul = ' ';
    if (child->output->len >= KEPT_OUTPUT && child->setup->checker) drop_chatter(child);
    if (child->output->len < KEPT_OUTPUT) g_string_append_len(child->output, bytes, size);
    return true;
}

void output_echo(const worker *child) {
    static int echoed;
    if (child->output->len == 0 || echoed > ECHOED_LINES || child->setup->checker) return;
    g_autofree char *text = text_printable(child->output->str);
    g_autofree char *source = text_one_line(child->impl->source);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line && echoed <= ECHOED_LINES; line++) {
        fprintf(stderr, "# %s: %.500s\n", source,
                echoed++ < ECHOED_LINES ? *line : "(further output is not shown)");
    }
}

bool output_take_report(worker *child) {
    const checker *watcher = child->setup->checker;
    g_autofree char *report = watcher ? checker_find_report(watcher, child->output->str) : NULL;
    if (report) verdict_set(&child->mishap, STATUS_FAIL, "%s", report);
    return report != NULL;
}

char *output_take_traceback(worker *child) {
    if (!child->impl->is_python) return NULL;
    g_autoptr(GRegex) start =
        g_regex_new("Fatal Python error: |(Current t|T)hread 0x", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int offset = 0;
    if (!g_regex_match(start, child->output->str, 0, &match)) return NULL;
    g_match_info_fetch_pos(match, 0, &offset, NULL);
    g_auto(GStrv) lines = g_strsplit(child->output->str + offset, "\n", -1);
    g_string_truncate(child->output, (size_t)offset);

    /* The thread that runs the call is the one that came in through the bridge. */
    char **end = lines;
    while (*end && !strstr(*end, "/seam_bridge/module.py")) end++;
    char **first = end;
    while (*end && first > lines && g_str_has_prefix(first[-1], "  File ")) first--;
    if (first == end) return NULL;
    GString *frames = g_string_new("\nTraceback (most recent call last):");
    for (int kept = 0; end > first && kept < MOST_FRAMES; kept++) {
        g_string_append_printf(frames, "\n%s", *--end);
    }
    return g_string_free(frames, false);
}

void output_quote_last_words(worker *child) {
    const size_t length = child->output->len;
    g_autofree char *tail = text_one_line(child->output->str + length - MIN(length, QUOTED_OUTPUT));
    if (*g_strstrip(tail) == '\0') return;
    verdict_set(&child->mishap, child->mishap.status, "%s, after printing: %s",
                child->mishap.message, tail);
}
