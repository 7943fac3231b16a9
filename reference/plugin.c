/* The references as the implementation called `reference`. */
#include <seam/reference.h>

static bool supports(void *state, const seam_call *call) {
    (void)state;
    return strcmp(call->op, "copy") != 0;
}

static seam_status run(void *state, const seam_call *call) {
    (void)state;
    return seam_reference(call);
}

static void describe(void *state, seam_description *description) {
    (void)state;
    description->traits = SEAM_KEEPS_SUBNORMALS | SEAM_REFERENCE_HASH;
}

const seam_plugin *seam_plugin_entry(void) {
    static const seam_plugin plugin = {
        .abi_version = SEAM_ABI_VERSION,
        .name = "reference",
        .supports = supports,
        .run = run,
        .describe = describe,
    };
    return &plugin;
}
