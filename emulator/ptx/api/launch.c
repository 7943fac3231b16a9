/* <seam/ptx.h>: settings, modules and launches. */
#include "emulator/ptx/api/session.h"
#include "emulator/ptx/checks/unset.h"

#include <seam/ptx.h>

const char *seam_ptx_set_option(const char *name, const char *value) {
    LOCKED;
    return settings_set(name, value);
}

const char *seam_ptx_schedule_name(uint32_t index) {
    LOCKED;
    return settings_schedule_name(index);
}

void seam_ptx_use_schedule(uint32_t index, uint64_t seed) {
    LOCKED;
    settings_use_schedule(index, seed);
}

seam_ptx_module *seam_ptx_load(const char *text, size_t length, const char *name) {
    LOCKED;
    GError *error = NULL;
    char *copy = g_strndup(text, length);
    module *loaded = NULL;
    if (strlen(copy) < length) {
        g_set_error(&error, PTX_ERROR, ERROR_UNSUPPORTED, "%s:%zu: unexpected byte 0x00", name,
                    line_number_at(copy, strlen(copy)));
    } else {
        loaded = module_load(copy, name, &error);
    }
    if (loaded != NULL) {
        loaded->owned_text = copy;
    } else {
        g_free(copy);
        session_report(error);
    }
    return loaded;
}

void seam_ptx_unload(seam_ptx_module *unloaded) {
    LOCKED;
    origins_forget_instructions();
    module_free(unloaded);
}

static bool launch_by_name(module *loaded, const char *name, const launch_shape *shape,
                           void **arguments, size_t argument_count, GError **error) {
    function *entry = module_function(loaded, name);
    if (entry == NULL || !entry->is_kernel || entry->body == 0 ||
        entry->parameters->len != argument_count) {
        g_set_error(error, PTX_ERROR, ERROR_UNSUPPORTED, "%s has no kernel '%s' of %zu parameters",
                    loaded->name, name, argument_count);
        return false;
    }
    kernel *decoded = kernel_of(entry, error);
    if (decoded == NULL) return false;
    entry->shared_limit = MOST_SHARED_BYTES - decoded->static_shared_bytes;
    const char *reason;
    if (launch_refusal(decoded, shape, &reason) != NOT_REFUSED) {
        g_set_error(error, PTX_ERROR, ERROR_FINDING, "a GPU would refuse to launch %s: %s", name,
                    reason);
        return false;
    }
    g_autofree uint8_t *parameters = launch_pack_parameters(decoded, arguments);
    return launch_run(decoded, shape, parameters, error);
}

seam_ptx_status seam_ptx_launch(seam_ptx_module *loaded, const char *name, const uint32_t grid[3],
                                const uint32_t block_size[3], size_t shared_bytes, void **arguments,
                                size_t argument_count) {
    LOCKED;
    launch_shape shape = {.shared_bytes = shared_bytes};
    memcpy(shape.grid, grid, sizeof shape.grid);
    memcpy(shape.block, block_size, sizeof shape.block);
    GError *error = NULL;
    if (launch_by_name(loaded, name, &shape, arguments, argument_count, &error)) return SEAM_PTX_OK;
    return (seam_ptx_status)session_report(error);
}
