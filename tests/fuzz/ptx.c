/* Any text either loads and decodes, or is refused with its name and a reason. */
#include "emulator/ptx/parse/kernel.h"
#include "tests/fuzz/fuzz.h"

static void expect_reason(bool has_worked, GError **error) {
    g_assert(has_worked == (*error == NULL));
    g_assert(has_worked || g_str_has_prefix((*error)->message, "fuzz.ptx:"));
    g_clear_error(error);
}

/* What the interpreter takes for granted. */
static void expect_sound(const kernel *decoded) {
    for (guint i = 0; i < decoded->code->len; i++) {
        const instruction *in = kernel_code(decoded) + i;
        g_assert(in->execute != NULL && in->location < decoded->locations->len);
        for (int o = 0; o < in->result_count + in->source_count; o++) {
            const int32_t number = in->results[o].row;
            g_assert(number >= 0
                         ? (uint32_t)number < decoded->row_count
                         : o >= in->result_count && (guint)~number < decoded->constants->len);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autofree char *text = g_strndup((const char *)data, size);
    GError *error = NULL;
    module *loaded = module_load(text != NULL ? text : "", "fuzz.ptx", &error);
    expect_reason(loaded != NULL, &error);
    if (loaded == NULL) return 0;
    g_autoptr(GList) functions = g_hash_table_get_values(loaded->functions);
    for (const GList *each = functions; each != NULL; each = each->next) {
        function *entry = each->data;
        if (!entry->is_kernel || entry->body == 0) continue;
        const kernel *decoded = kernel_of(entry, &error);
        expect_reason(decoded != NULL, &error);
        if (decoded != NULL) expect_sound(decoded);
    }
    module_free(loaded);
    return 0;
}
