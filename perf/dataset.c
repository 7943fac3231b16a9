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

size_t dataset_size(const sized_workload *work) { return contents_of(work, &(experiment){0}).size; }

static bool generate(const sized_workload *work, experiment *made, verdict *outcome) {
    const workload_family *family = &work->family;
    if (family->fill ? !tensor_allocate(&made->inputs[0], &work->test.request.inputs[0])
                     : !experiment_generate(&work->test, made)) {
        return verdict_set(outcome, STATUS_SKIPPED, "no host memory for its data");
    }
    if (family->fill) family->fill(&made->inputs[0]);
    return family->judge || experiment_expect(made, outcome);
}

static bool store(int descriptor, const contents *all, GError **error) {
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

bool dataset_fill(const sized_workload *work, const char *path, uint64_t *bytes_moved,
                  verdict *outcome) {
    g_auto(experiment) source = {0};
    if (!generate(work, &source, outcome)) return false;
    *bytes_moved = workload_bytes_moved(work, source.expected);
    const int descriptor = open(path, O_WRONLY | O_CLOEXEC);
    if (descriptor < 0)
        return verdict_set(outcome, STATUS_SKIPPED, "cannot open %s: %s", path, strerror(errno));
    g_autoptr(GError) error = NULL;
    const contents all = contents_of(work, &source);
    const bool is_stored = store(descriptor, &all, &error);
    close(descriptor);
    return is_stored || verdict_set(outcome, STATUS_SKIPPED, "%s", error->message);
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
