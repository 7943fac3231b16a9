/* The plug-in ABI. A plug-in is a shared object that exports seam_plugin_entry() and links
 * against nothing of seam's. docs/plugins.md is the guide, docs/operations.md the semantics.
 *
 * Calls to a plug-in are serial. Every struct here only ever grows at its end, and the element
 * types of its arrays (DLTensor, seam_param, seam_option) never change.
 */
#ifndef SEAM_PLUGIN_H
#define SEAM_PLUGIN_H

#include <dlpack/dlpack.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The newest version that this header describes. */
#define SEAM_ABI_LATEST 1

/* The version that a plug-in claims to know. It is never offered a slot, operation, type, layout,
 * parameter or value from a later one. Define it before the include to claim more: recompiling
 * alone claims nothing new. */
#ifndef SEAM_ABI_VERSION
#define SEAM_ABI_VERSION 1
#endif

typedef enum seam_status {
    SEAM_OK = 0,
    SEAM_ERROR = 1,         /* the case fails; from `open`, the implementation is broken */
    SEAM_OUT_OF_MEMORY = 2, /* the case is skipped; it fails if its tensors hold under 1 MiB */
    SEAM_NO_DEVICE = 3,     /* from `open`: there is nothing here to run on */
    SEAM_DEVICE_LOST = 4    /* the case fails, and the next one gets a fresh process */
} seam_status;

/* One parameter of an operation. Read it with seam_text(), seam_int() or seam_real(). */
typedef struct seam_param {
    const char *name;
    const char *text; /* "" unless the parameter's values are words */
    int64_t integer;
    double real;
} seam_param;

/* One `name=value` from `--impl NAME:name=value,...`. */
typedef struct seam_option {
    const char *name;
    const char *value;
} seam_option;

/* One call of an operation, valid until the slot that received it returns.
 *
 * A tensor's `data` is a 256-aligned address or a handle from `allocate`, and `byte_offset`
 * locates element 0. Strides are always set and count elements; those of an input may be padded,
 * permuted, negative or zero. Outputs are dense and row-major, and arrive full of garbage. In
 * `supports` and `scratch_size`, `data` is NULL. */
typedef struct seam_call {
    const char *op;
    const DLTensor *inputs;
    const DLTensor *outputs;
    const seam_param *params; /* every parameter of the operation, then its named extents */
    int32_t input_count;
    int32_t output_count;
    int32_t param_count;
    uint32_t variant; /* the launch variant to use; 0 is the default, and the one that is timed */
    uint64_t seed;    /* for a simulator's schedule: the same each time that a case is replayed */
    DLTensor scratch; /* u8, of `scratch_size` bytes, 256-aligned, full of garbage */
} seam_call;

/* Bits of seam_description.traits. */
enum {
    SEAM_SIMULATOR = 1,        /* never timed, and given longer to answer */
    SEAM_KEEPS_SUBNORMALS = 2, /* also offered cases that compute with subnormal numbers */
    SEAM_REFERENCE_HASH = 4,   /* `hash` is held to the reference's bits, not only to its law */
    SEAM_RUNS_ON_HOST = 8      /* has device memory, but the device is this machine's CPU */
};

/* What `describe` tells the harness. It arrives zeroed but for `device`, which is the CPU. Its
 * strings and arrays must stay valid until `close`. */
typedef struct seam_description {
    DLDevice device; /* copied into every tensor */
    const char *device_name;
    const char *driver;
    uint64_t memory_bytes; /* the device's capacity, or 0 if unknown */
    uint32_t traits;
    uint32_t tile_count;
    const int64_t *tiles; /* block sizes in elements, whose multiples deserve extra cases */
} seam_description;

typedef struct seam_plugin {
    uint32_t abi_version; /* SEAM_ABI_VERSION */
    const char *name;

    /* Whether `run` would give the documented result. Decline any convention you do not follow. */
    bool (*supports)(void *state, const seam_call *call);

    /* Computes the outputs. It may return once the work is queued; `synchronize` follows. */
    seam_status (*run)(void *state, const seam_call *call);

    /* Everything below is optional. */

    /* The version of the plug-in, or of the library that it wraps. */
    const char *version;

    /* Makes the `state` that the other slots receive, which is NULL without this slot. It should
     * refuse an option that it does not know. By convention `device=N` picks from `device_name`. */
    seam_status (*open)(const seam_option *options, size_t option_count, void **state);
    void (*close)(void *state);

    /* Why the latest slot failed, or why `supports` declined; NULL or "" for no reason. After a
     * failed `open` it receives whatever `open` left in `*state`, and `close` is not called. */
    const char *(*message)(void *state);

    /* The name of device `index`, or NULL past the last. It is called without `open`. */
    const char *(*device_name)(uint32_t index);

    void (*describe)(void *state, seam_description *description);

    /* Device memory: give all four or none. Without them, tensors lie in host memory. `bytes` is
     * never 0, and a transfer is complete when it returns. */
    seam_status (*allocate)(void *state, size_t bytes, void **memory);
    void (*release)(void *state, void *memory);
    seam_status (*upload)(void *state, void *memory, size_t offset, const void *host, size_t bytes);
    seam_status (*download)(void *state, void *host, void *memory, size_t offset, size_t bytes);

    /* Like `allocate`, but the device works directly on these 256-aligned host bytes, which lets
     * an unmapped page catch a stray access. After any status but SEAM_OK, `allocate` is used. */
    seam_status (*adopt)(void *state, void *host, size_t bytes, void **memory);

    /* Queues the driver's own copy between two allocations: a candidate for the benchmark roof. */
    seam_status (*copy)(void *state, void *to, void *from, size_t bytes);

    /* Waits for all queued work. */
    seam_status (*synchronize)(void *state);

    /* The device's clock: give both or neither. `timer_stop` waits for the work queued since
     * `timer_start`. Without them the host's clock is read around `run` and `synchronize`. */
    seam_status (*timer_start)(void *state);
    seam_status (*timer_stop)(void *state, double *seconds);

    /* The bytes of `call->scratch` that `run` needs for this call and variant. */
    size_t (*scratch_size)(void *state, const seam_call *call);

    /* The name of launch variant `index`, such as "threads=3", or NULL past the last. The suites
     * cycle through them. Append new ones: a case id names its variant by number. */
    const char *(*variant_name)(void *state, uint32_t index);
} seam_plugin;

/* The symbol that a plug-in exports. The table must outlive the call. */
__attribute__((visibility("default"))) const seam_plugin *seam_plugin_entry(void);

/* A plug-in is offered the eleven operations of the first release, and those that it claims with a
 * line such as SEAM_OPERATIONS("softmax", "rms_norm"); which defines this second symbol. */
__attribute__((visibility("default"))) const char *const *seam_plugin_operations(void);

#define SEAM_OPERATIONS(...)                                                                       \
    const char *const *seam_plugin_operations(void) {                                              \
        static const char *const names[] = {__VA_ARGS__, NULL};                                    \
        return names;                                                                              \
    }                                                                                              \
    typedef int seam_operations_takes_a_semicolon

/* Lets `seam check` warn of a misspelt name or word. It is weak, so there is nothing to link. */
__attribute__((weak, visibility("default"))) void seam_lookup_missed(const char *name,
                                                                     const char *word);

/* The parameter called `name`; one that the operation lacks reads as "", 0 and 0.0. */
static inline const seam_param *seam_find_param(const seam_call *call, const char *name) {
    static const seam_param absent = {"", "", 0, 0.0};
    for (int32_t i = 0; i < call->param_count; i++) {
        if (strcmp(call->params[i].name, name) == 0) return &call->params[i];
    }
    if (seam_lookup_missed) seam_lookup_missed(name, NULL);
    return &absent;
}

static inline const char *seam_text(const seam_call *call, const char *name) {
    return seam_find_param(call, name)->text;
}

static inline int64_t seam_int(const seam_call *call, const char *name) {
    return seam_find_param(call, name)->integer;
}

static inline double seam_real(const seam_call *call, const char *name) {
    return seam_find_param(call, name)->real;
}

/* Whether the parameter `name` is the word `value`. */
static inline bool seam_is(const seam_call *call, const char *name, const char *value) {
    if (strcmp(seam_text(call, name), value) == 0) return true;
    if (seam_lookup_missed) seam_lookup_missed(name, value);
    return false;
}

#ifdef __cplusplus
}
#endif

#endif
