#include "reports/text.h"

#include <math.h>
#include <string.h>

enum { LONGEST_LINE = 4000, REPLACEMENT_CHARACTER = 0xFFFD };

G_GNUC_PRINTF(1, 2) static report_phrase phrase(const char *format, ...) {
    report_phrase result;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

report_phrase report_count(uint64_t n) {
    unsigned last = n % 1000;
    return n < 1000 ? phrase("%u", last) : phrase("%s,%03u", report_count(n / 1000).text, last);
}

report_phrase report_counted(uint64_t n, const char *noun) {
    return phrase("%s %s%s", report_count(n).text, noun, n == 1 ? "" : "s");
}

report_phrase report_size(uint64_t n) {
    if (n < 1000) return report_count(n);
    int power = (int)lround(log2((double)n));
    double offset = (double)n - exp2(power);
    if (offset == 0) return phrase("2^%d", power);
    return fabs(offset) < 10 ? phrase("2^%d%+d", power, (int)offset) : report_count(n);
}

report_phrase report_figure(double value) {
    report_phrase result;
    const char *format = value >= 99.95 ? "%.0f" : value >= 9.995 ? "%.1f" : "%#.3g";
    g_ascii_formatd(result.text, sizeof result.text, format, value);
    return result;
}

report_phrase report_duration(double seconds) {
    static const char *const units[] = {"s", "ms", "us", "ns"};
    size_t unit = 0;
    for (; seconds < 1 && unit + 1 < G_N_ELEMENTS(units); unit++) seconds *= 1000;
    return phrase("%s %s", report_figure(seconds).text, units[unit]);
}

char *report_printable(const char *text, long limit) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *out = g_string_new(NULL);
    const char *at = valid;
    for (; *at && limit > 0; at = g_utf8_next_char(at), limit--) {
        gunichar c = g_utf8_get_char(at);
        if (c == '\r' && at[1] == '\n') continue;
        bool banned = (text_is_control(c) && c != '\n' && c != '\t') || c == 0xFFFE || c == 0xFFFF;
        g_string_append_unichar(out, banned ? REPLACEMENT_CHARACTER : c);
    }
    if (*at) g_string_append(out, "...");
    return g_string_free(out, false);
}

char *report_one_line(const char *text, long limit) {
    return g_strdelimit(report_printable(text, limit), "\n\t", ' ');
}

void report_append_line(GString *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *line = report_one_line(raw, LONGEST_LINE);
    g_string_append_printf(out, "%s\n", line);
}

void report_append_item(GString *list, const char *separator, const char *item) {
    if (*item) g_string_append_printf(list, "%s%s", list->len ? separator : "", item);
}
