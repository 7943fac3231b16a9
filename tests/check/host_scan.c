/* A scan of dense i32 sums in host memory, with one mistake that -DMISTAKE='"name"' chooses. */
#include <seam/fold.h>

#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#ifndef MISTAKE
#define MISTAKE "none"
#endif

static bool makes(const char *mistake) { return strcmp(MISTAKE, mistake) == 0; }

static bool supports(void *state, const seam_call *call) {
    (void)state;
    const DLTensor *in = call->inputs;
    if (makes("misspelt_name") && seam_int(call, "exclusiv")) return false;
    if (makes("misspelt_word") && seam_is(call, "combine", "add")) return false;
    if (seam_int(call, "bins") || seam_is(call, "combine", "count")) return false; /* of others */
    if (strcmp(call->op, "scan") != 0 || !seam_is(call, "combine", "sum") ||
        seam_int(call, "exclusive") || seam_int(call, "has_init") || in->ndim != 1 ||
        seam_type_of(in) != SEAM_I32 || seam_type_of(call->outputs) != SEAM_I32 ||
        in->strides[0] != 1) {
        return false;
    }
    return makes("takes_empty") ? in->shape[0] == 0 : !makes("takes_tiny") || in->shape[0] <= 8;
}

static seam_status run(void *state, const seam_call *call) {
    (void)state;
    const volatile uint32_t *in = seam_data(call->inputs);
    uint32_t *out = seam_data(call->outputs), sum = 0;
    const int64_t n = call->inputs->shape[0];
    const bool is_odd = n > 0 && in[0] % 2;
    if (makes("lacks_memory") && n > 1 << 18) return SEAM_OUT_OF_MEMORY;
    if (makes("dawdles")) usleep(100000);
    for (int64_t i = 0; i < n; i++) out[i] = sum += in[i];
    if (makes("reads_past")) sum = in[n + 2];
    if (makes("reads_before")) sum = in[-3];
    if (makes("reads_far")) sum = in[n + 100000];
    if (makes("writes_past")) out[n + 1] = 0;
    for (int64_t i = n; makes("reads_on"); i += 1024) sum = in[i];
    if (makes("two_sizes") && (n == 129 || n == 257)) out[128]++;
    if (makes("from_129") && n >= 129) out[128]++;
    if (makes("odd_data") && is_odd) out[0]++;
    if (makes("any_data") && n > 0) out[0]++;
    return SEAM_OK;
}

/* Like a GPU in exclusive-process mode, it admits one process at a time. */
static seam_status open_scan(const seam_option *options, size_t count, void **state) {
    (void)options, (void)count, (void)state;
    if (!makes("is_exclusive")) return SEAM_OK;
    const int lock = open("device.lock", O_CREAT | O_RDWR, 0600);
    return flock(lock, LOCK_EX | LOCK_NB) == 0 ? SEAM_OK : SEAM_NO_DEVICE;
}

const seam_plugin *seam_plugin_entry(void) {
    static const seam_plugin plugin = {.abi_version = SEAM_ABI_VERSION,
                                       .name = "mine",
                                       .supports = supports,
                                       .run = run,
                                       .open = open_scan};
    return &plugin;
}
