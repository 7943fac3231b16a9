/* The plug-in's slots: options, and the choice of operation and variant for each call. */
#include "variants.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_THREADS = 1024 };

typedef struct backend {
    variant variants[MAX_VARIANTS];
    uint32_t variant_count;
    const char *objection;
    char driver[80];
} backend;

/* Static, because `close` is not called after a failed `open`. */
static char open_error[200];

static seam_status refuse(const seam_option *option, const char *reason) {
    snprintf(open_error, sizeof open_error, "%.40s=%.40s: %s", option->name, option->value, reason);
    return SEAM_ERROR;
}

static seam_status read_option(const seam_option *option, pins *pinned) {
    if (strcmp(option->name, "threads") == 0) {
        char *end = NULL;
        const long threads = strtol(option->value, &end, 10);
        if (*end != '\0' || threads < 1 || threads > MAX_THREADS) {
            return refuse(option, "threads must be a whole number from 1 to 1024");
        }
        pinned->threads = (int)threads;
        return SEAM_OK;
    }
    if (strcmp(option->name, "isa") == 0) {
        level isa = PORTABLE;
        while (isa < LEVEL_COUNT && strcmp(option->value, level_name(isa)) != 0) isa++;
        if (isa == LEVEL_COUNT) return refuse(option, "isa must be portable, avx2 or avx512");
        if (isa > best_level()) return refuse(option, "this CPU lacks that instruction set");
        pinned->isa = isa;
        return SEAM_OK;
    }
    if (strcmp(option->name, "device") == 0) {
        return strcmp(option->value, "0") == 0 ? SEAM_OK : refuse(option, "the only device is 0");
    }
    return refuse(option, "unknown option; openmp has threads and isa");
}

static seam_status open_backend(const seam_option *options, size_t option_count, void **state) {
    pins pinned = {0, LEVEL_COUNT};
    *state = NULL;
    for (size_t i = 0; i < option_count; i++) {
        if (read_option(&options[i], &pinned) != SEAM_OK) return SEAM_ERROR;
    }
    backend *self = calloc(1, sizeof *self);
    if (self == NULL) return SEAM_OUT_OF_MEMORY;
    self->variant_count = list_variants(pinned, self->variants);
    snprintf(self->driver, sizeof self->driver, "OpenMP %d, %s", _OPENMP, self->variants[0].name);
    *state = self;
    return SEAM_OK;
}

static const char *message(void *state) {
    const backend *self = state;
    return self == NULL ? open_error : self->objection;
}

static void describe(void *state, seam_description *description) {
    const backend *self = state;
    description->driver = self->driver;
    description->traits = SEAM_KEEPS_SUBNORMALS | SEAM_REFERENCE_HASH;
}

static const char *variant_name(void *state, uint32_t index) {
    const backend *self = state;
    return index < self->variant_count ? self->variants[index].name : NULL;
}

static const variant *variant_of(const backend *self, const seam_call *call) {
    return &self->variants[call->variant % self->variant_count];
}

static const operation *operation_of(const backend *self, const seam_call *call) {
    const named_operation *row = variant_of(self, call)->operations;
    while (row->name != NULL && strcmp(row->name, call->op) != 0) row++;
    return row->operation;
}

static bool supports(void *state, const seam_call *call) {
    backend *self = state;
    const operation *op = operation_of(self, call);
    self->objection = op == NULL ? "unknown operation" : NULL;
    if (op != NULL && op->objection != NULL) self->objection = op->objection(call);
    return self->objection == NULL;
}

static size_t scratch_size(void *state, const seam_call *call) {
    const operation *op = operation_of(state, call);
    return op->scratch_size == NULL ? 0 : op->scratch_size(call, &variant_of(state, call)->how);
}

static seam_status run(void *state, const seam_call *call) {
    operation_of(state, call)->run(call, &variant_of(state, call)->how);
    return SEAM_OK;
}

const char *const *seam_plugin_operations(void) {
    static const char *const names[] = {
#define SEAM_OP(name) #name,
#include "more_operations.def"
        NULL};
    return names;
}

const seam_plugin *seam_plugin_entry(void) {
    static const seam_plugin plugin = {.abi_version = SEAM_ABI_VERSION,
                                       .name = "openmp",
                                       .version = VERSION,
                                       .supports = supports,
                                       .run = run,
                                       .open = open_backend,
                                       .close = free,
                                       .message = message,
                                       .describe = describe,
                                       .scratch_size = scratch_size,
                                       .variant_name = variant_name};
    return &plugin;
}
