/* Why a launch ended early. The message is the report, and may have several lines. */
#ifndef SEAM_PTX_ERROR_H
#define SEAM_PTX_ERROR_H

#include <glib.h>
#include <setjmp.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define PTX_ERROR g_quark_from_static_string("seam-ptx")

typedef enum error_code {
    ERROR_FINDING = 1,     /* the kernel is at fault */
    ERROR_UNSUPPORTED = 2, /* PTX that is bad, or that the emulator does not know */
} error_code;

/* Parsing and running both end at their first error, however deep they are. Whatever they allocate
 * belongs to an object that outlives the jump. */
typedef struct escape {
    jmp_buf to;
    GError **error;
} escape;

/* Takes `message`. */
G_GNUC_NORETURN static inline void escape_with(escape *way_out, error_code code, char *message) {
    g_set_error_literal(way_out->error, PTX_ERROR, code, message);
    g_free(message);
    longjmp(way_out->to, 1);
}

static inline uint64_t round_up(uint64_t size, uint64_t unit) {
    return (size + unit - 1) / unit * unit;
}

#endif
