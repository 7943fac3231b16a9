#include "harness/core/size.h"

#include <glib.h>
#include <math.h>

static double group_number(const GMatchInfo *match, const char *name, double absent) {
    g_autofree char *text = g_match_info_fetch_named(match, name);
    return text && *text ? g_ascii_strtod(text, NULL) : absent;
}

bool size_parse(const char *text, double *size) {
    g_autoptr(GRegex) syntax = g_regex_new(
        "^ *(?:(?<plain>\\d+)|(?:(?<times>\\d+) *[x*] *)?2\\^(?<power>\\d+)(?<plus>[+-]\\d+)?) *$",
        G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(syntax, text, 0, &match)) return false;
    *size = group_number(match, "plain",
                         group_number(match, "times", 1) * exp2(group_number(match, "power", 0)) +
                             group_number(match, "plus", 0));
    return true;
}
