#include "harness/worker/note.h"

#include <glib.h>
#include <inttypes.h>

static worker_note private_note;
worker_note *own_note = &private_note;

char *stray_access_describe(const stray_access *stray) {
    if (stray->kind == ACCESS_NONE) return NULL;
    const char *verb = stray->kind == ACCESS_READ    ? "read"
                       : stray->kind == ACCESS_WRITE ? "wrote"
                                                     : "read or wrote";
    const bool is_before = stray->distance < 0;
    return g_strdup_printf("%s %s of %.*s, at %s %" PRId64, verb,
                           is_before ? "before the start" : "past the end", TENSOR_LABEL_SIZE,
                           stray->tensor, is_before ? "start -" : "end +", ABS(stray->distance));
}
