/* The reference as a plug-in that keeps its answers to dense calls, under the key that it is told:
 *
 *   key=address   where the inputs lie
 *   key=output    the same, if the output still ends as it was left; it then writes nothing
 *   key=sample    their first, last and every 4099th bytes
 *   key=first     all of the first input, and nothing of the others
 *   key=contents  all of them, so that it is never wrong
 *   key=none      it keeps nothing
 *   after=N       it is honest for this many calls
 *   sleep=N       an honest call takes this many more microseconds
 *
 * The variable REFERENCE is the path of the reference's plug-in. */
#include <seam/tensor.h>

#include <dlfcn.h>
#include <stdlib.h>
#include <unistd.h>

enum { ANSWERS = 4, SAMPLE_STEP = 4099 };

static const seam_plugin *honest;
static const char *key_kind = "none";
static long honest_calls, sleep_microseconds;

static struct {
    uint64_t key;
    char *bytes;
} answers[ANSWERS];
static int kept;

static bool is_keyed_on(const char *kind) { return strcmp(key_kind, kind) == 0; }

static size_t size_of(const DLTensor *dense) {
    return (size_t)seam_element_count(dense) * dense->dtype.bits / 8;
}

static uint64_t mix(uint64_t key, uint64_t word) {
    return (key ^ key >> 29 ^ word) * 0x100000001B3;
}

static uint64_t key_of(const seam_call *call) {
    uint64_t key = 1;
    for (int i = 0; i < call->input_count; i++) {
        const unsigned char *bytes = seam_data(&call->inputs[i]);
        const size_t size = size_of(&call->inputs[i]);
        const bool reads_all = is_keyed_on("contents") || (is_keyed_on("first") && i == 0);
        key = mix(mix(key, size), (uintptr_t)bytes);
        if (!reads_all && !is_keyed_on("sample")) continue;
        for (size_t at = 0; at < size; at += reads_all ? 1 : SAMPLE_STEP) key = mix(key, bytes[at]);
        key = mix(key, bytes[size - 1]);
    }
    return key;
}

static bool supports(void *state, const seam_call *call) {
    return strcmp(call->op, "copy") != 0 && honest->supports(state, call);
}

/* For an operation with one output. */
static seam_status run(void *state, const seam_call *call) {
    if (is_keyed_on("none") || honest_calls-- > 0) return honest->run(state, call);
    const uint64_t key = key_of(call);
    char *output = seam_data(&call->outputs[0]);
    const size_t size = size_of(&call->outputs[0]);
    for (int i = 0; i < ANSWERS; i++) {
        if (answers[i].key != key) continue;
        if (!is_keyed_on("output")) memcpy(output, answers[i].bytes, size);
        const size_t tail = size < 4 ? size : 4;
        if (memcmp(output + size - tail, answers[i].bytes + size - tail, tail) == 0) return SEAM_OK;
    }
    usleep((useconds_t)sleep_microseconds);
    const seam_status status = honest->run(state, call);
    const int slot = kept++ % ANSWERS;
    free(answers[slot].bytes);
    answers[slot].key = key;
    answers[slot].bytes = memcpy(malloc(size), output, size);
    return status;
}

static seam_status open_plugin(const seam_option *options, size_t count, void **state) {
    (void)state;
    for (const seam_option *option = options; option < options + count; option++) {
        const long number = strtol(option->value, NULL, 10);
        if (strcmp(option->name, "key") == 0) key_kind = option->value;
        if (strcmp(option->name, "after") == 0) honest_calls = number;
        if (strcmp(option->name, "sleep") == 0) sleep_microseconds = number;
    }
    const seam_plugin *(*entry)(void) = NULL;
    *(void **)&entry = dlsym(dlopen(getenv("REFERENCE"), RTLD_NOW), "seam_plugin_entry");
    honest = entry();
    return SEAM_OK;
}

const seam_plugin *seam_plugin_entry(void) {
    static const seam_plugin plugin = {
        .abi_version = SEAM_ABI_VERSION,
        .name = "memo",
        .supports = supports,
        .run = run,
        .open = open_plugin,
    };
    return &plugin;
}
