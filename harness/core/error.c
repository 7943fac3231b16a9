#include "harness/core/error.h"

GQuark seam_error_quark(void) { return g_quark_from_static_string("seam"); }

bool set_error(GError **error, const char *format, ...) {
    if (error == NULL) return false;
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(seam_error_quark(), 0, format, arguments));
    va_end(arguments);
    return false;
}

bool prefix_error(GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *prefix = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_prefix_error(error, "%s", prefix);
    return false;
}
