/* An open plug-in, inside the worker process. Every call into a plug-in goes through here, so that
 * the supervisor can tell which slot crashed or hung. */
#ifndef SEAM_WORKER_DEVICE_H
#define SEAM_WORKER_DEVICE_H

#include "harness/core/verdict.h"
#include "harness/worker/note.h"

#include <seam/plugin.h>

/* Tensors that hold less than this in all are no excuse for running out of memory. */
enum { SMALL_CALL_BYTES = 1 << 20 };

typedef struct device {
    const seam_plugin *plugin;
    void *state;
    seam_description description;
    uint32_t variant_count;
    bool is_watched; /* a checker looks on, so allocations are exact */
    bool is_timed;   /* by a benchmark, which needs more memory than one call's */
    GPtrArray *option_texts;
    GArray *options;
} device;

/* Notes the slot in progress. If its name starts with "the reference", a crash or a hang in it is
 * not held against the plug-in. */
void device_enter(const char *slot);
void device_enter_reference(const char *what);
void device_leave(void);

/* Loads a shared object and checks its table. */
const seam_plugin *plugin_load(const char *path, GError **error);
bool plugin_check(const seam_plugin *plugin, GError **error);

/* The names of its devices, as a JSON array. */
json_t *plugin_devices(const seam_plugin *plugin);

/* `options` is "name=value,...". On failure `is_absent` tells "no device here" from "broken". */
bool device_open(device *opened, const seam_plugin *plugin, const char *options, bool *is_absent,
                 GError **error);
void device_close(device *dev);

/* What the supervisor needs to know: name, version, device, driver, traits, variants, tiles. */
json_t *device_facts(const device *dev);

static inline bool device_has_memory(const device *dev) { return dev->plugin->allocate != NULL; }

/* Each of these is true on success, and otherwise sets the verdict. */
bool device_supports(const device *dev, const seam_call *call, verdict *outcome);
bool device_run(const device *dev, const seam_call *call, verdict *outcome);
bool device_synchronize(const device *dev, verdict *outcome);
bool device_allocate(const device *dev, size_t bytes, void **memory, verdict *outcome);
bool device_upload(const device *dev, void *memory, size_t offset, const void *host, size_t bytes,
                   verdict *outcome);
bool device_download(const device *dev, void *host, void *memory, size_t offset, size_t bytes,
                     verdict *outcome);
bool device_scratch_size(const device *dev, const seam_call *call, size_t *bytes, verdict *outcome);

/* Turns what a slot returned into a verdict, and leaves the slot. */
bool device_accept(const device *dev, const char *slot, seam_status status, verdict *outcome);

/* A failure if the latest call's tensors are small, and otherwise a skip. Returns false. */
bool device_lack_memory(const char *what, verdict *outcome);

/* False if the plug-in cannot work on these host bytes directly. */
bool device_adopt(const device *dev, void *host, size_t bytes, void **memory);
void device_release(const device *dev, void *memory);

#endif
