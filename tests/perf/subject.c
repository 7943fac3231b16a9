/* A plug-in to be timed, which misbehaves as its options ask. It has `copy`, the sum scan of a
 * dense i32 line, the sort of u32 keys, and histograms of u8 in one convention.
 *
 *   fault=NAME   see the calls of strikes(); with at=N, only in calls of N elements
 *   slower=30    each scan takes this many percent longer
 *   steady=1     scans wait on a chain of multiplications, which a busy neighbour hardly slows
 *   device=1     has device memory and a clock
 *   tick=500     on that clock, and in truth, every call takes this many microseconds
 *   stalls=0110  and five times as long in the repetitions marked 1
 *   clock=50     the clock shows this percentage of the time
 *   latency=900  waiting for the device takes this many microseconds, which its clock leaves out
 *   memory=N     says that the device holds this many bytes
 *   simulator=1  says that it is one
 *   log=FILE     notes the time of each scan, and of each tick of a thread that never rests
 */
#include <seam/tensor.h>

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#ifndef NAME
#define NAME "subject"
#endif

enum { SCRATCH_BYTES = 4096, LATE_CALL = 3 };

static const char *fault = "", *stalls = "";
static long at, slower, is_steady, is_device, is_simulator, memory_bytes;
static long tick, latency, clock_percent = 100;
static long calls, lap_calls, repetitions;
static double lap_ticks, lap_start;
static FILE *log_file;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static bool strikes(const char *name, int64_t n) {
    return strcmp(fault, name) == 0 && (at == 0 || at == n);
}

static bool supports(void *state, const seam_call *call) {
    (void)state;
    const DLTensor *in = &call->inputs[0];
    if (strikes("finds-all-equal", 0)) return strcmp(call->op, "equal") == 0;
    if (strikes("declines", in->shape[0]) || in->ndim != 1 || call->input_count != 1) return false;
    const seam_type type = seam_type_of(in);
    return (strcmp(call->op, "copy") == 0 && !strikes("has-no-copy", 0) && !tick) ||
           (strcmp(call->op, "scan") == 0 && type == SEAM_I32 && seam_is(call, "combine", "sum") &&
            !seam_int(call, "exclusive") && seam_is_dense(in)) ||
           (strcmp(call->op, "sort") == 0 && type == SEAM_U32) ||
           (strcmp(call->op, "histogram") == 0 && type == SEAM_U8 &&
            seam_is(call, "upper", "open"));
}

static void add_up(const uint32_t *in, uint32_t *out, int64_t n) {
    uint32_t sum = 0;
    for (int64_t i = 0; i < n; i++) out[i] = sum += in[i];
}

static void add_up_steadily(const uint32_t *in, uint32_t *out, int64_t n) {
    static volatile uint64_t kept = 3;
    uint64_t chain = kept;
    uint32_t sum = 0;
    for (int64_t i = 0; i < n; i++) {
        out[i] = sum += in[i];
        chain *= chain;
        chain *= chain;
        chain *= chain;
        chain *= chain + 2;
    }
    kept = chain;
}

static seam_status scan(const uint32_t *in, uint32_t *out, int64_t n) {
    const double start = now();
    calls += at == 0 || at == n;
    if (log_file) fprintf(log_file, "run %.6f\n", start);
    if (strikes("crashes", n) || (strikes("crashes-late", n) && calls > LATE_CALL)) raise(SIGSEGV);
    while (strikes("hangs", n)) pause();
    if (strikes("errs", n)) return SEAM_ERROR;
    if (strikes("is-out-of-memory", n)) return SEAM_OUT_OF_MEMORY;
    if (strikes("works-once", n) && calls > 1) return SEAM_OK;
    (is_steady ? add_up_steadily : add_up)(in, out, n);
    if (strikes("is-wrong", n) || (strikes("is-wrong-late", n) && calls > LATE_CALL)) out[n - 1]++;
    if (slower == 0) return SEAM_OK;
    const double end = start + (now() - start) * (1 + (double)slower / 100);
    while (now() < end) continue;
    return SEAM_OK;
}

static int compare_keys(const void *left, const void *right) {
    const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static void sort(uint32_t *in, uint32_t *out, int64_t n) {
    if (strikes("sorts-its-input", n)) qsort(in, (size_t)n, sizeof *in, compare_keys);
    memcpy(out, in, (size_t)n * sizeof *in);
    qsort(out, (size_t)(n - strikes("leaves-a-key", n)), sizeof *out, compare_keys);
    if (strikes("doubles-a-key", n)) out[n / 2] = out[n / 2 - 1];
}

static seam_status run(void *state, const seam_call *call) {
    (void)state;
    void *in = seam_data(&call->inputs[0]), *out = seam_data(&call->outputs[0]);
    const int64_t n = call->inputs[0].shape[0];
    lap_ticks++;
    if (lap_calls++ > 0 && strikes("works-once-a-lap", n)) return SEAM_OK;
    if (call->scratch.shape[0] != SCRATCH_BYTES) return SEAM_ERROR;
    ((char *)seam_data(&call->scratch))[SCRATCH_BYTES - 1] = 0;
    if (strcmp(call->op, "scan") == 0) return scan(in, out, n);
    if (strcmp(call->op, "equal") == 0) *(uint8_t *)out = 1;
    if (strcmp(call->op, "sort") == 0) sort(in, out, n);
    if (strcmp(call->op, "copy") == 0) memcpy(out, in, (size_t)n / (1 + strikes("copies-half", n)));
    if (strcmp(call->op, "histogram") == 0) {
        memset(out, 0, (size_t)seam_int(call, "bins") * sizeof(uint32_t));
        for (int64_t i = 0; i < n; i++) ((uint32_t *)out)[((uint8_t *)in)[i]]++;
    }
    return SEAM_OK;
}

static size_t scratch_size(void *state, const seam_call *call) {
    (void)state, (void)call;
    return SCRATCH_BYTES;
}

static void describe(void *state, seam_description *description) {
    (void)state;
    if (is_device) description->device_name = "a pretend device";
    description->driver = "pretend 1.0";
    description->memory_bytes = (uint64_t)memory_bytes;
    description->traits = is_simulator ? SEAM_SIMULATOR : 0;
}

static seam_status allocate(void *state, size_t bytes, void **memory) {
    (void)state;
    return posix_memalign(memory, 256, bytes) == 0 ? SEAM_OK : SEAM_OUT_OF_MEMORY;
}

static void release(void *state, void *memory) {
    (void)state;
    free(memory);
}

static seam_status upload(void *state, void *memory, size_t offset, const void *host,
                          size_t bytes) {
    (void)state;
    memcpy((char *)memory + offset, host, bytes);
    repetitions += lap_calls > 1; /* only a repetition of `run` ends in a lap of several calls */
    lap_calls = 0;
    return SEAM_OK;
}

static seam_status download(void *state, void *host, void *memory, size_t offset, size_t bytes) {
    (void)state;
    memcpy(host, (char *)memory + offset, bytes);
    return SEAM_OK;
}

/* It takes half a tick. */
static seam_status copy(void *state, void *to, void *from, size_t bytes) {
    (void)state;
    lap_ticks += 0.5;
    memcpy(to, from, bytes);
    return SEAM_OK;
}

static seam_status timer_start(void *state) {
    (void)state;
    lap_ticks = 0;
    lap_calls = 0;
    lap_start = now();
    return SEAM_OK;
}

static double slowness(void) {
    if (lap_calls == 0) return 1;
    if (strikes("slows-down", 0)) return (double)(1 + repetitions * repetitions);
    return repetitions < (long)strlen(stalls) && stalls[repetitions] == '1' ? 5 : 1;
}

static seam_status timer_stop(void *state, double *seconds) {
    (void)state;
    const double scripted = lap_ticks * (double)tick * 1e-6 * slowness();
    while (now() < lap_start + scripted) continue;
    *seconds = (tick ? scripted : now() - lap_start) * (double)clock_percent / 100;
    if (strikes("has-a-wild-clock", 0)) *seconds = 1000;
    return SEAM_OK;
}

static seam_status synchronize(void *state) {
    (void)state;
    if (latency) usleep((useconds_t)latency);
    lap_calls = 0;
    return SEAM_OK;
}

static void *never_rest(void *unused) {
    while (fprintf(log_file, "tick %.6f\n", now()) > 0) usleep(200);
    return unused;
}

static seam_plugin plugin;

static seam_status open_plugin(const seam_option *options, size_t count, void **state) {
    (void)state;
    for (const seam_option *option = options; option < options + count; option++) {
        const long number = strtol(option->value, NULL, 10);
        if (strcmp(option->name, "fault") == 0) fault = option->value;
        if (strcmp(option->name, "at") == 0) at = number;
        if (strcmp(option->name, "slower") == 0) slower = number;
        if (strcmp(option->name, "steady") == 0) is_steady = number;
        if (strcmp(option->name, "device") == 0) is_device = number;
        if (strcmp(option->name, "tick") == 0) tick = number;
        if (strcmp(option->name, "stalls") == 0) stalls = option->value;
        if (strcmp(option->name, "clock") == 0) clock_percent = number;
        if (strcmp(option->name, "latency") == 0) latency = number;
        if (strcmp(option->name, "memory") == 0) memory_bytes = number;
        if (strcmp(option->name, "simulator") == 0) is_simulator = number;
        if (strcmp(option->name, "log") == 0) log_file = fopen(option->value, "w");
    }
    pthread_t thread;
    if (log_file) setvbuf(log_file, NULL, _IOLBF, 0);
    if (log_file) pthread_create(&thread, NULL, never_rest, NULL);
    if (latency || strikes("works-once-a-lap", 0)) plugin.synchronize = synchronize;
    if (!is_device) return SEAM_OK;
    plugin.allocate = allocate;
    plugin.release = release;
    plugin.upload = upload;
    plugin.download = download;
    plugin.copy = copy;
    plugin.timer_start = timer_start;
    plugin.timer_stop = timer_stop;
    return SEAM_OK;
}

const seam_plugin *seam_plugin_entry(void) {
    plugin = (seam_plugin){
        .abi_version = SEAM_ABI_VERSION,
        .name = NAME,
        .supports = supports,
        .run = run,
        .version = "2.5",
        .open = open_plugin,
        .describe = describe,
        .scratch_size = scratch_size,
    };
    return &plugin;
}
