/* The C library's own copy as a plug-in, so that the host's roof is measured like everything else.
 * It is built twice: as `memcpy`, and with OpenMP as `memcpy-threads`. */
#include <seam/tensor.h>

#ifdef _OPENMP
#include <omp.h>
#define NAME "memcpy-threads"

static void copy(char *to, const char *from, size_t bytes) {
    const size_t cache_line = 64, parts = (size_t)omp_get_num_procs();
    const size_t share = (bytes / parts / cache_line + 1) * cache_line;
#pragma omp parallel for num_threads(parts) schedule(static)
    for (size_t first = 0; first < bytes; first += share) {
        memcpy(to + first, from + first, bytes - first < share ? bytes - first : share);
    }
}
#else
#define NAME "memcpy"

static void copy(char *to, const char *from, size_t bytes) { memcpy(to, from, bytes); }
#endif

static bool supports(void *state, const seam_call *call) {
    (void)state;
    return strcmp(call->op, "copy") == 0;
}

static seam_status run(void *state, const seam_call *call) {
    (void)state;
    const DLTensor *from = &call->inputs[0];
    copy(seam_data(&call->outputs[0]), seam_data(from), (size_t)from->shape[0]);
    return SEAM_OK;
}

const seam_plugin *seam_plugin_entry(void) {
    static const seam_plugin plugin = {
        .abi_version = SEAM_ABI_VERSION,
        .name = NAME,
        .supports = supports,
        .run = run,
    };
    return &plugin;
}
