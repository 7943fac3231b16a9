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
    const int answers = work->family->judge ? 0 : request_outputs(call, outputs);
    for (int i = 0; i < answers; i++) add_part(&all, &holder->expected[i], &outputs[i].desc);
    return all;
}

size_t dataset_size(const sized_workload *work) { return contents_of(work, &(experiment){0}).size; }

static bool generate(const sized_workload *work, experiment *made) {
    if (work->family->fill == NULL) {
        g_auto(verdict) outcome = {0};
        return experiment_generate(&work->test, made) &&
               (work->family->judge || experiment_expect(made, &outcome));
    }
    if (!tensor_allocate(&made->inputs[0], &work->test.request.inputs[0])) return false;
    work->family->fill(&made->inputs[0]);
    return true;
}

static bool store(int descriptor, const contents *all, GError **error) {
    if (descriptor < 0 || ftruncate(descriptor, (off_t)all->size) != 0) {
        return set_error(error, "cannot share its data: %s", strerror(errno));
    }
    for (int i = 0; i < all->count; i++) {
        tensor *part = all->parts[i].place;
        lseek(descriptor, (off_t)all->parts[i].offset, SEEK_SET);
        if (!file_write_all(descriptor, "its data", part->data, desc_bytes(&part->desc), error)) {
            return false;
        }
        tensor_clear(part);
    }
    return true;
}

dataset *dataset_new(const sized_workload *work, GError **error) {
    g_auto(experiment) source = {0};
    if (!generate(work, &source)) {
        set_error(error, "no host memory for its data");
        return NULL;
    }
    dataset *made = g_new(dataset, 1);
    made->bytes_moved = workload_bytes_moved(work, source.expected);
    made->descriptor = memfd_create("seam-dataset", MFD_CLOEXEC);
    const contents all = contents_of(work, &source);
    if (!store(made->descriptor, &all, error)) g_clear_pointer(&made, dataset_free);
    return made;
}

void dataset_free(dataset *data) {
    if (data->descriptor >= 0) close(data->descriptor);
    g_free(data);
}

char *dataset_path(const dataset *data) {
    return g_strdup_printf("/proc/%d/fd/%d", getpid(), data->descriptor);
}

bool dataset_map(const sized_workload *work, const char *path, experiment *made, verdict *outcome) {
    *made = (experiment){.request = work->test.request, .staging = work->staging};
    const contents all = contents_of(work, made);
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    char *bytes = descriptor < 0
                      ? MAP_FAILED
                      : mmap(NULL, all.size, PROT_READ | PROT_WRITE, MAP_PRIVATE, descriptor, 0);
    const int cause = errno;
    if (descriptor >= 0) close(descriptor);
    if (bytes == MAP_FAILED) {
        return verdict_set(outcome, STATUS_SKIPPED, "cannot map %s: %s", path, strerror(cause));
    }
    for (int i = 0; i < all.count; i++) {
        *all.parts[i].place = (tensor){all.parts[i].desc, bytes + all.parts[i].offset};
    }
    return true;
}

void dataset_unmap(const sized_workload *work, experiment *mapped) {
    if (mapped->inputs[0].data) munmap(mapped->inputs[0].data, dataset_size(work));
    *mapped = (experiment){0};
}
