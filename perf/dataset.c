#include "perf/dataset.h"

#include "harness/core/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

enum { ALIGNMENT = 256, MOST_PARTS = MAX_INPUTS + MAX_OUTPUTS };

/* Where each tensor lies in the file. */
typedef struct contents {
    int count;
    struct {
        tensor *place;
        tensor_desc desc;
        size_t offset;
    } parts[MOST_PARTS];
    size_t size;
} contents;

static void add_part(contents *to, tensor *place, const tensor_desc *shape) {
    to->parts[to->count].place = place;
    to->parts[to->count].desc = *shape;
    to->parts[to->count++].offset = to->size;
    to->size += (desc_bytes(shape) / ALIGNMENT + 1) * ALIGNMENT;
}

static contents contents_of(const sized_workload *work, experiment *holder) {
    const request *call = &work->test.request;
    contents all = {0};
    for (int i = 0; i < call->input_count; i++)
        add_part(&all, &holder->inputs[i], &call->inputs[i]);
    output_spec outputs[MAX_OUTPUTS];
    const int answers = work->family.judge ? 0 : request_outputs(call, outputs);
    for (int i = 0; i < answers; i++) add_part(&all, &holder->expected[i], &outputs[i].desc);
    return all;
}

size_t dataset_version_size(const sized_workload *work) {
    return contents_of(work, &(experiment){0}).size;
}

/* The file starts with the kind of each version, in which VARY_NOTHING also ends the list. */
static size_t version_start(const sized_workload *work, int version) {
    return ALIGNMENT + (size_t)version * dataset_version_size(work);
}

size_t dataset_size(const sized_workload *work) {
    return version_start(work, 1 + variations_wanted(work));
}

static bool generate(const sized_workload *work, const test_case *test, variation kind,
                     experiment *made, verdict *outcome) {
    const workload_family *family = &work->family;
    if (family->fill ? !tensor_allocate(&made->inputs[0], &test->request.inputs[0])
                     : !experiment_generate(test, made)) {
        return verdict_set(outcome, STATUS_SKIPPED, "no host memory for its data");
    }
    if (family->fill) family->fill(&made->inputs[0]);
    if (family->fill && kind != VARY_NOTHING)
        made->inputs[0].data[desc_bytes(&made->inputs[0].desc) / 3] ^= 1;
    return true;
}

static bool store(const sized_workload *work, int descriptor, int version, experiment *source,
                  verdict *outcome) {
    const contents all = contents_of(work, source);
    g_autoptr(GError) error = NULL;
    for (int i = 0; i < all.count; i++) {
        tensor *part = all.parts[i].place;
        lseek(descriptor, (off_t)(version_start(work, version) + all.parts[i].offset), SEEK_SET);
        if (!file_write_all(descriptor, "its data", part->data, desc_bytes(&part->desc), &error))
            return verdict_set(outcome, STATUS_SKIPPED, "%s", error->message);
        tensor_clear(part);
    }
    return true;
}

static bool store_original(const sized_workload *work, int descriptor, traffic *measured,
                           verdict *outcome) {
    g_auto(experiment) source = {0};
    if (!generate(work, &work->test, VARY_NOTHING, &source, outcome) ||
        !(work->family.judge || experiment_expect(&source, outcome))) {
        return false;
    }
    measured->bytes_moved = workload_bytes_moved(work, source.expected);
    measured->least_bytes = measured->bytes_moved - workload_input_bytes(work);
    return store(work, descriptor, 0, &source, outcome);
}

static bool tensors_differ(const tensor *these, const tensor *those, int most) {
    for (int i = 0; i < most && these[i].data; i++) {
        if (memcmp(these[i].data, those[i].data, desc_bytes(&these[i].desc)) != 0) return true;
    }
    return false;
}

/* False if it has the original's answer. A reference that cannot answer it costs only this. */
static bool make_variation(const sized_workload *work, variation kind, const experiment *original,
                           experiment *made) {
    g_auto(verdict) ignored = {0};
    test_case varied = work->test;
    return (work->family.fill || case_vary(&work->test, kind, &varied)) &&
           generate(work, &varied, kind, made, &ignored) &&
           tensors_differ(made->inputs, original->inputs, MAX_INPUTS) &&
           (work->family.judge ||
            (experiment_expect(made, &ignored) &&
             tensors_differ(made->expected, original->expected, MAX_OUTPUTS)));
}

/* If any one element decides the answer, an input must be read whole. Whether a later operation
 * reads everything, nothing says. */
static uint64_t bytes_that_must_be_read(const sized_workload *work) {
    const request *call = &work->test.request;
    if (!call->op->classic || (call->op->hooks->takes_pair && work->test.settings[SET_PATTERN]))
        return 0;
    uint64_t least = UINT64_MAX;
    for (int i = 0; i < call->input_count; i++) {
        const size_t span =
            placement_span(&call->inputs[i], &work->staging.inputs[i], &(size_t){0});
        least = MIN(least, MIN(span, desc_bytes(&call->inputs[i])));
    }
    return least;
}

static bool store_variations(const sized_workload *work, int descriptor, const experiment *original,
                             traffic *measured, verdict *outcome) {
    variation kinds[MOST_VERSIONS] = {VARY_NOTHING};
    int count = 0;
    for (const variation *kind = variations_in_order(work);
         *kind != VARY_NOTHING && count < variations_wanted(work); kind++) {
        g_auto(experiment) varied = {0};
        if (!make_variation(work, *kind, original, &varied)) continue;
        kinds[++count] = *kind;
        if (!store(work, descriptor, count, &varied, outcome)) return false;
        if (*kind == VARY_ONE_ELEMENT) measured->least_bytes += bytes_that_must_be_read(work);
    }
    return pwrite(descriptor, kinds, sizeof kinds, 0) == sizeof kinds ||
           verdict_set(outcome, STATUS_SKIPPED, "cannot write its data: %s", strerror(errno));
}

bool dataset_fill(const sized_workload *work, const char *path, traffic *measured,
                  verdict *outcome) {
    const int descriptor = open(path, O_WRONLY | O_CLOEXEC);
    if (descriptor < 0)
        return verdict_set(outcome, STATUS_SKIPPED, "cannot open %s: %s", path, strerror(errno));
    mapped_dataset so_far = {0};
    const bool is_stored = store_original(work, descriptor, measured, outcome) &&
                           dataset_map(work, path, &so_far, outcome) &&
                           store_variations(work, descriptor, so_far.versions, measured, outcome);
    dataset_unmap(&so_far);
    close(descriptor);
    return is_stored;
}

dataset *dataset_new(const sized_workload *work, GError **error) {
    dataset *made = g_new0(dataset, 1);
    made->descriptor = memfd_create("seam-dataset", MFD_CLOEXEC);
    if (made->descriptor >= 0 && ftruncate(made->descriptor, (off_t)dataset_size(work)) == 0)
        return made;
    set_error(error, "cannot share its data: %s", strerror(errno));
    dataset_free(made);
    return NULL;
}

void dataset_free(dataset *data) {
    if (data->descriptor >= 0) close(data->descriptor);
    g_free(data);
}

char *dataset_path(const dataset *data) {
    return g_strdup_printf("/proc/%d/fd/%d", getpid(), data->descriptor);
}

bool dataset_map(const sized_workload *work, const char *path, mapped_dataset *made,
                 verdict *outcome) {
    const size_t size = dataset_size(work);
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    char *bytes = descriptor < 0
                      ? MAP_FAILED
                      : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE, descriptor, 0);
    const int cause = errno;
    if (descriptor >= 0) close(descriptor);
    if (bytes == MAP_FAILED) {
        return verdict_set(outcome, STATUS_SKIPPED, "cannot map %s: %s", path, strerror(cause));
    }
    *made = (mapped_dataset){.bytes = bytes, .size = size};
    memcpy(made->kinds, bytes, sizeof made->kinds);
    do {
        experiment *version = &made->versions[made->count];
        *version = (experiment){.request = work->test.request, .staging = work->staging};
        const contents all = contents_of(work, version);
        char *start = bytes + version_start(work, made->count);
        for (int i = 0; i < all.count; i++)
            *all.parts[i].place = (tensor){all.parts[i].desc, start + all.parts[i].offset};
    } while (++made->count < MOST_VERSIONS && made->kinds[made->count] != VARY_NOTHING);
    return true;
}

void dataset_unmap(mapped_dataset *mapped) {
    if (mapped->bytes) munmap(mapped->bytes, mapped->size);
    *mapped = (mapped_dataset){0};
}
