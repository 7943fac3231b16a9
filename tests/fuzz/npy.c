/* A file is read whole, or refused with a reason. */
#include "harness/core/npy.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    FILE *file = fmemopen((void *)data, size, "rb");
    if (file == NULL) return 0;
    g_autoptr(GError) error = NULL;
    g_auto(tensor) read = {0};
    const bool is_read = npy_read_stream(file, &read, &error);
    fclose(file);
    g_assert(is_read == (error == NULL));
    g_assert(!is_read || (desc_bytes(&read.desc) < size && read.desc.rank >= 1));
    return 0;
}
