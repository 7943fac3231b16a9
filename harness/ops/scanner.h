/* Reads the texts of a declaration, with errors that point at the place. */
#ifndef SEAM_OPS_SCANNER_H
#define SEAM_OPS_SCANNER_H

#include "harness/core/error.h"

typedef struct scanner {
    const char *what; /* such as "signature" */
    const char *text, *at;
    GError **error;
} scanner;

/* NULL counts as an empty text. */
scanner scanner_new(const char *what, const char *text, GError **error);

/* Each of these skips spaces first, and takes nothing unless it succeeds. */
bool scan_is_at_end(scanner *in);
bool scan_is_at(scanner *in, const char *symbol);
bool scan_symbol(scanner *in, const char *symbol);
bool scan_keyword(scanner *in, const char *word); /* in any letter case */
const char *scan_name(scanner *in);               /* an interned string, or NULL */
bool scan_number(scanner *in, double *value);     /* with no sign */

/* These set the error, and return false. */
bool scan_fail(scanner *in, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool scan_fail_at_name(scanner *in, const char *name, const char *format, ...) G_GNUC_PRINTF(3, 4);
bool scan_expected(scanner *in, const char *wanted);

/* Takes the symbol, or fails. */
bool scan_require(scanner *in, const char *symbol);

/* After one entry of a list: takes a semicolon, or is at the end, or fails. */
bool scan_end_of_entry(scanner *in);

#endif
