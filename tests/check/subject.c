/* A right plug-in with device memory, which misbehaves as the environment tells it to.
 *
 *   SUBJECT_SLOT  where: any slot's name, or "entry"
 *   SUBJECT_DOES  what: see misbehave() and spoil()
 *   SUBJECT_AT    if set, only in calls on this many elements
 *   SUBJECT_NAME, SUBJECT_ABI, SUBJECT_DECLINES (a type's name, "all", "pairs" or "short")
 */
#include <seam/fold.h>
#include <seam/reference.h>

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { SCRATCH_BYTES = 64, LEAKED_BYTES = 1 << 20 };

static int64_t elements = -1, calls;

static const char *setting(const char *name) { return getenv(name) ? getenv(name) : ""; }
static bool does(const char *what) { return strcmp(setting("SUBJECT_DOES"), what) == 0; }

static bool is_due(const char *slot) {
    return strcmp(setting("SUBJECT_SLOT"), slot) == 0 &&
           (!getenv("SUBJECT_AT") || strtoll(setting("SUBJECT_AT"), NULL, 10) == elements);
}

static void leak(void) {
    volatile char *bytes = malloc(LEAKED_BYTES);
    for (size_t i = 0; bytes && i < LEAKED_BYTES; i += 4096) bytes[i] = 1;
}

static seam_status misbehave(const char *slot) {
    if (!is_due(slot)) return SEAM_OK;
    if (does("crash") || (does("crash_when_used") && calls > 1)) raise(SIGBUS);
    if (does("exit")) exit(0);
    if (does("print")) puts("not ok 1 - planted\nBail out! planted\n1..0");
    if (does("leak")) leak();
    while (does("leak_forever")) leak();
    while (does("hang")) pause();
    while (does("chatter")) puts("ok");
    if (does("lose_device")) return SEAM_DEVICE_LOST;
    if (does("lack_memory")) return SEAM_OUT_OF_MEMORY;
    if (does("lack_device")) return SEAM_NO_DEVICE;
    return does("refuse") ? SEAM_ERROR : SEAM_OK;
}

static void spoil(const seam_call *call) {
    const DLTensor *last = &call->outputs[call->output_count - 1], *in = &call->inputs[0];
    unsigned char *out = seam_data(last), *scratch = seam_data(&call->scratch);
    if (seam_element_count(last) == 0 || elements == 0) return;
    if (does("wild_count")) *(int64_t *)out = INT64_MAX;
    if (does("wrong") || (does("wrong_sometimes") && ++calls % 2)) *out ^= 1;
    if (does("constant")) memset(out, 0, sizeof(uint64_t));
    if (does("overrun")) out[seam_element_count(last) * (last->dtype.bits / 8)] ^= 1;
    if (does("write_input")) *(unsigned char *)seam_data(in) ^= 1;
    if (does("overrun_scratch")) scratch[SCRATCH_BYTES] ^= 1;
    if (does("trust_scratch") && memcmp(scratch, "stale", 6) == 0) *out ^= 1;
    if (does("two_bugs") && seam_is_integer(seam_type_of(in))) {
        *out ^= seam_is(call, "combine", "max") ? elements >= 200
                                                : seam_is(call, "combine", "sum") && elements >= 10;
    }
    memcpy(scratch, "stale", 6);
}

static bool supports(void *state, const seam_call *call) {
    (void)state;
    elements = seam_element_count(&call->inputs[0]);
    misbehave("supports");
    const char *declined = setting("SUBJECT_DECLINES");
    if (strcmp(declined, "pairs") == 0) return call->input_count == 1;
    if (strcmp(declined, "short") == 0)
        return elements >= 16 && seam_type_of(&call->inputs[0]) == SEAM_I16;
    return strcmp(declined, "all") != 0 &&
           strcmp(declined, seam_type_name(seam_type_of(&call->inputs[0]))) != 0;
}

static seam_status run(void *state, const seam_call *call) {
    (void)state;
    elements = seam_element_count(&call->inputs[0]);
    calls += !does("wrong_sometimes");
    const seam_status status = misbehave("run");
    if (status != SEAM_OK) return status;
    seam_reference(call);
    if (is_due("run")) spoil(call);
    return SEAM_OK;
}

static seam_status open_subject(const seam_option *options, size_t count, void **state) {
    (void)options, (void)count, (void)state;
    return misbehave("open");
}

static void close_subject(void *state) { (void)state, misbehave("close"); }
static seam_status synchronize(void *state) { return (void)state, misbehave("synchronize"); }
static const char *message(void *state) {
    return (void)state, misbehave("message"), "as \"told\" # TODO\nok 7";
}
static const char *device_name(uint32_t index) {
    return misbehave("device_name"), index < 2 ? "toy" : NULL;
}
static void release(void *state, void *memory) { (void)state, misbehave("release"), free(memory); }

static void describe(void *state, seam_description *description) {
    (void)state, misbehave("describe");
    description->traits = SEAM_KEEPS_SUBNORMALS;
}

static seam_status allocate(void *state, size_t bytes, void **memory) {
    (void)state;
    const seam_status status = misbehave("allocate");
    if (status == SEAM_OK) *memory = aligned_alloc(256, (bytes + 255) / 256 * 256);
    return status;
}

static seam_status upload(void *state, void *memory, size_t offset, const void *host,
                          size_t bytes) {
    (void)state, memcpy((char *)memory + offset, host, bytes);
    return misbehave("upload");
}

static seam_status download(void *state, void *host, void *memory, size_t offset, size_t bytes) {
    (void)state, memcpy(host, (char *)memory + offset, bytes);
    return misbehave("download");
}

static size_t scratch_size(void *state, const seam_call *call) {
    (void)state, (void)call, misbehave("scratch_size");
    return is_due("scratch_size") && does("wild_count") ? SIZE_MAX : SCRATCH_BYTES;
}

static const char *variant_name(void *state, uint32_t index) {
    return (void)state, misbehave("variant_name"), index == 0 ? "plain" : NULL;
}

const seam_plugin *seam_plugin_entry(void) {
    static seam_plugin plugin = {
        .supports = supports,
        .run = run,
        .open = open_subject,
        .close = close_subject,
        .message = message,
        .device_name = device_name,
        .describe = describe,
        .allocate = allocate,
        .release = release,
        .upload = upload,
        .download = download,
        .synchronize = synchronize,
        .scratch_size = scratch_size,
        .variant_name = variant_name,
    };
    misbehave("entry");
    plugin.name = getenv("SUBJECT_NAME") ? setting("SUBJECT_NAME") : "subject";
    plugin.abi_version =
        getenv("SUBJECT_ABI") ? strtoul(setting("SUBJECT_ABI"), NULL, 10) : SEAM_ABI_VERSION;
    return &plugin;
}
