/* Any text either loads and decodes, or is refused with its name and a reason. What decodes also
 * runs, to its end or to a report. */
#include "emulator/ptx/checks/unset.h"
#include "emulator/ptx/instructions/opcode.h"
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

static bool must_end(const kernel *decoded) {
    for (guint i = 0; i < decoded->code->len; i++) {
        const instruction *in = kernel_code(decoded) + i;
        if (in->opcode->role == ROLE_CALL || (in->opcode->role == ROLE_BRANCH && in->detail <= i))
            return false;
    }
    return true;
}

/* Every eight bytes of the parameters point at one allocation. */
static void run(kernel *decoded) {
    region *memory = memory_allocate(4096, REGION_DEVICE, CONTENTS_UNSET);
    g_autofree uint64_t *parameters = g_new(uint64_t, decoded->parameter_bytes / 8 + 1);
    for (uint32_t i = 0; i <= decoded->parameter_bytes / 8; i++) parameters[i] = memory->address;
    g_autoptr(GError) report = NULL;
    const launch_shape shape = {{2, 1, 1}, {40, 1, 1}, 256, false};
    g_assert(launch_run(decoded, &shape, (uint8_t *)parameters, &report) == (report == NULL));
    memory_forget(memory);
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
        kernel *decoded = kernel_of(entry, &error);
        expect_reason(decoded != NULL, &error);
        if (decoded != NULL) expect_sound(decoded);
        if (decoded != NULL && must_end(decoded)) run(decoded);
    }
    origins_forget_instructions();
    module_free(loaded);
    return 0;
}
