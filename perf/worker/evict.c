#include "perf/worker/evict.h"

#include "perf/worker/slab.h"

#include <sched.h>
#include <unistd.h>

enum {
    CACHE_LINE = 64,
    CACHE_MULTIPLE = 3, /* a cache does not always drop its oldest line first */
    LEAST_HOST_BYTES = 64 << 20,
    DEVICE_BYTES = 256 << 20 /* twice over, several times the last cache of any GPU so far */
};

static slab source, target;

static void *read_on_core(void *core) {
    cpu_set_t only;
    CPU_ZERO(&only);
    CPU_SET(GPOINTER_TO_INT(core), &only);
    sched_setaffinity(0, sizeof only, &only);
    const volatile char *bytes = source.data;
    for (size_t i = 0; i < source.size; i += CACHE_LINE) (void)bytes[i];
    return NULL;
}

/* Reading leaves clean lines, so the timed call pays for no write-back but its own. */
static bool evict_host(verdict *outcome) {
    const long size = MAX(CACHE_MULTIPLE * sysconf(_SC_LEVEL3_CACHE_SIZE), LEAST_HOST_BYTES);
    if (source.data == NULL && !(slab_allocate(&source, NULL, (size_t)size, outcome) &&
                                 slab_spoil(&source, NULL, outcome))) {
        return false;
    }
    cpu_set_t cores;
    sched_getaffinity(0, sizeof cores, &cores);
    g_autoptr(GPtrArray) readers = g_ptr_array_new();
    for (int core = 0; core < CPU_SETSIZE; core++) {
        if (!CPU_ISSET(core, &cores)) continue;
        g_ptr_array_add(readers, g_thread_new("evict", read_on_core, GINT_TO_POINTER(core)));
    }
    for (guint i = 0; i < readers->len; i++) g_thread_join(readers->pdata[i]);
    return true;
}

static bool evict_device(const device *on, verdict *outcome) {
    if ((source.data == NULL && !slab_allocate(&source, on, DEVICE_BYTES, outcome)) ||
        (target.data == NULL && !slab_allocate(&target, on, DEVICE_BYTES, outcome))) {
        return false;
    }
    if (on->plugin->copy == NULL) return slab_spoil(&target, on, outcome);
    device_enter("copy");
    const seam_status status = on->plugin->copy(on->state, target.data, source.data, DEVICE_BYTES);
    return device_accept(on, "copy", status, outcome) && device_synchronize(on, outcome);
}

bool evict_caches(const device *on, verdict *outcome) {
    const bool is_on_host = !device_has_memory(on) || on->description.traits & SEAM_RUNS_ON_HOST;
    return is_on_host ? evict_host(outcome) : evict_device(on, outcome);
}

void evict_release(const device *on) {
    slab_clear(&source, on);
    slab_clear(&target, on);
}
