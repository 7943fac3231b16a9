/* Names each cast of a float to an unsigned type that is out of range, which emulator/casts.h
 * cannot saturate. g++ calls this under -fsanitize=float-cast-overflow. The cast may be harmless,
 * so it fails nothing: the line on standard error explains a wrong result if one follows. */
#include "device.h"

#include <stdint.h>
#include <stdio.h>

namespace {

/* The layouts are those of the sanitizers' runtime. */
struct TypeDescriptor {
    uint16_t kind;
    uint16_t is_signed : 1, log2_bits : 15;
};

struct CastSite {
    const char *file;
    uint32_t line;
    uint32_t column; /* writable; all ones once the site has been reported */
    const TypeDescriptor *from, *to;
};

} // namespace

extern "C" __attribute__((visibility("hidden"))) void
__ubsan_handle_float_cast_overflow(CastSite *cast, uintptr_t /* value */) {
    const bool is_saturated = cast->to->is_signed && cast->to->log2_bits >= 5;
    if (is_saturated || cast->column == UINT32_MAX) return;
    cast->column = UINT32_MAX;
    fprintf(
        stderr,
        "%s:%u: a float is out of range for this cast to %s %d-bit integer, and a GPU may give "
        "another value. A failure may come from this limit of the emulator: clamp first, or use "
        "__float2uint_rz\n",
        emulator::file_name({cast->file, 0}), cast->line,
        cast->to->is_signed ? "a signed" : "an unsigned", 1 << cast->to->log2_bits);
}
