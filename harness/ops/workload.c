#include "harness/ops/workload.h"

#include "harness/core/text.h"

static gboolean append_size(const GMatchInfo *match, GString *id, void *shape_pointer) {
    const tensor_desc *shape = shape_pointer;
    g_autofree char *name = g_match_info_fetch(match, 1), *digits = g_match_info_fetch(match, 2);
    const int64_t sizes[] = {shape->shape[0], shape->shape[shape->rank - 1], desc_count(shape)};
    const int64_t divisor = *digits ? g_ascii_strtoll(digits, NULL, 10) : 1;
    const int which = word_find(WORDS("rows", "columns", "n"), name);
    if (which < 0) {
        desc_append_shape(id, shape);
    } else {
        integer_append(id, (sizes[which] + divisor - 1) / divisor);
    }
    return false;
}

char *workload_fill_in(const char *id, const tensor_desc *shape) {
    g_autoptr(GString) spelt = g_string_new(id);
    if (strchr(id, '{') == NULL) g_string_replace(spelt, "N", "{shape}", 1);
    g_autoptr(GRegex) placeholder = g_regex_new("{(shape|rows|columns|n)/?(\\d*)}", 0, 0, NULL);
    return g_regex_replace_eval(placeholder, spelt->str, -1, 0, 0, append_size, (void *)shape,
                                NULL);
}
