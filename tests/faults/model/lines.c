/* Cuts a call into lines, and runs the hooks and the plain kernel on each. */
#include "model.h"

#include <seam/hash.h>

#include <stdlib.h>

line line_of(const DLTensor *tensor, int axis, int64_t index) {
    const int64_t size = tensor->dtype.bits / 8;
    const int64_t offset = index == 0 ? 0 : seam_line_offset(tensor, axis, index);
    return (line){(char *)seam_data(tensor) + offset * size, tensor->strides[axis] * size,
                  tensor->shape[axis], seam_type_of(tensor)};
}

void run_line(const struct job *job, plain_kernel *plain) {
    if (job->hooks->kernel) {
        struct job changed = *job;
        if (!job->hooks->kernel(&changed)) plain(&changed);
    } else {
        plain(job);
    }
    if (job->hooks->after) job->hooks->after(job);
}

static void move_lines(const binding *bindings, int count, int axis, int64_t steps) {
    for (const binding *b = bindings; b < bindings + count; b++) {
        b->line->at += steps * b->tensor->strides[axis] * (b->tensor->dtype.bits / 8);
    }
}

void each_line(struct job *job, plain_kernel *plain, const binding *bindings, int count) {
    const DLTensor *first = bindings[0].tensor;
    int64_t position[SEAM_MAX_RANK] = {0};
    for (int i = 0; i < count; i++) *bindings[i].line = line_of(bindings[i].tensor, job->axis, 0);
    job->line_count = seam_line_count(first, job->axis);
    for (job->line_index = 0; job->line_index < job->line_count; job->line_index++) {
        run_line(job, plain);
        for (int axis = first->ndim - 1; axis >= 0; axis--) {
            if (axis == job->axis) continue;
            const bool wraps = ++position[axis] == first->shape[axis];
            move_lines(bindings, count, axis, wraps ? 1 - first->shape[axis] : 1);
            if (!wraps) break;
            position[axis] = 0;
        }
    }
}

int64_t position_on(const struct job *job, const DLTensor *tensor, int axis) {
    int64_t index = job->line_index;
    for (int later = tensor->ndim - 1; later > axis; later--) {
        if (later != job->axis) index /= tensor->shape[later];
    }
    return index % tensor->shape[axis];
}

matrix matrix_of(const DLTensor *tensor, int64_t batch) {
    const int last = tensor->ndim - 1;
    const int64_t rows = tensor->shape[last - 1];
    return (matrix){line_of(tensor, last, batch * rows),
                    tensor->strides[last - 1] * (tensor->dtype.bits / 8), rows};
}

void *allocate(const struct job *job, int64_t count, size_t size) {
    void *memory = malloc((size_t)larger(count, 1) * size);
    if (memory == NULL) *job->status = SEAM_OUT_OF_MEMORY;
    return memory;
}

static void gather(const DLTensor *tensor, char *to) {
    const int last = tensor->ndim - 1;
    const size_t size = tensor->dtype.bits / 8;
    for (int64_t row = 0; row < seam_line_count(tensor, last); row++) {
        const line from = line_of(tensor, last, row);
        for (int64_t i = 0; i < from.length; i++, to += size) {
            memcpy(to, from.at + i * from.step, size);
        }
    }
}

line flatten(const struct job *job, const DLTensor *tensor, void **copy) {
    const seam_type type = seam_type_of(tensor);
    line flat = {seam_data(tensor), tensor->dtype.bits / 8, seam_element_count(tensor), type};
    *copy = NULL;
    if (!seam_is_dense(tensor)) {
        flat.at = *copy = malloc(flat.length * flat.step);
        if (*copy == NULL) {
            *job->status = SEAM_OUT_OF_MEMORY;
            return (line){.type = SEAM_U8};
        }
        gather(tensor, flat.at);
    }
    if (!seam_is_complex(type)) return flat;
    return (line){flat.at, flat.step / 2, flat.length * 2, type == SEAM_C64 ? SEAM_F32 : SEAM_F64};
}

uint64_t noise(const struct job *job, uint64_t salt) {
    return seam_hash_finish(seam_hash_finish(job->call->seed, (uint64_t)job->line_index), salt);
}
