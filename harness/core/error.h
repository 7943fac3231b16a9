/* Errors carry their cause up to the command in a GError, as one line that a user can act on. */
#ifndef SEAM_CORE_ERROR_H
#define SEAM_CORE_ERROR_H

#include <glib.h>
#include <stdbool.h>

GQuark seam_error_quark(void);

/* Sets the error, and returns false so that a caller can `return set_error(...)`. */
bool set_error(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Puts text in front of the error that is already set, and returns false. */
bool prefix_error(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
