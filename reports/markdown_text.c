#include "reports/markdown_text.h"

#include <string.h>

enum {
    MOST_BYTES = 60000, /* GitHub takes 65,536 characters in a comment */
    LONGEST_TEXT = 300,
};

/* Appends text so that it shows as it is, even in a table. An escape does not stop GitHub from
   making a mention or a link, but an invisible joiner does. */
static void append_text(GString *out, const char *text) {
    g_autofree char *line = report_one_line(text, LONGEST_TEXT);
    for (const char *at = line; *at; at++) {
        bool inside_word = at > line && g_ascii_isalnum(at[-1]) && g_ascii_isalnum(at[1]);
        if (strchr("<>&", *at)) {
            g_string_append(out, *at == '<' ? "&lt;" : *at == '>' ? "&gt;" : "&amp;");
            continue;
        }
        if (strchr("\\`*[]|~#$", *at) || (*at == '_' && !inside_word)) g_string_append_c(out, '\\');
        g_string_append_c(out, *at);
        if (*at == '@' || *at == '#' || g_str_has_prefix(at, "://"))
            g_string_append(out, "&#8288;");
    }
}

void markdown_put(GString *out, const char *markup, ...) {
    va_list texts;
    va_start(texts, markup);
    for (const char *slot; (slot = strstr(markup, "%s")); markup = slot + 2) {
        g_string_append_len(out, markup, slot - markup);
        append_text(out, va_arg(texts, const char *));
    }
    va_end(texts);
    g_string_append(out, markup);
}

void markdown_put_head(GString *out, const char *const *first, const GPtrArray *names) {
    guint columns = names ? names->len : 0;
    markdown_put(out, "\n|");
    for (; *first; first++, columns++) markdown_put(out, " %s |", *first);
    for (guint i = 0; names && i < names->len; i++)
        markdown_put(out, " %s |", (char *)names->pdata[i]);
    markdown_put(out, "\n|");
    while (columns--) markdown_put(out, "---|");
    markdown_put(out, "\n");
}

void markdown_fit(GString *out, const char *hint) {
    if (out->len <= MOST_BYTES) return;
    g_string_truncate(out, g_strrstr_len(out->str, MOST_BYTES, "\n") - out->str);
    markdown_put(out, "\n\nCut short to fit a comment. %s\n", hint);
}
