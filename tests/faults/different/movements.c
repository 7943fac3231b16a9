/* Other ways to move elements: transpose, gather, scatter and top_k. */
#include "kind.h"

#include <stdlib.h>

/* Reads the input in order and scatters it, all in the turn of the first line. */
static bool transpose_by_input_rows(struct job *job) {
    if (job->line_index > 0) return true;
    const DLTensor *in = job->call->inputs, *out = job->call->outputs;
    const int64_t first = seam_int(job->call, "first"), second = seam_int(job->call, "second");
    int64_t strides[SEAM_MAX_RANK];
    for (int axis = 0; axis < out->ndim; axis++) {
        strides[axis] = out->strides[axis == first ? second : axis == second ? first : axis];
    }
    DLTensor swapped = *out;
    swapped.shape = in->shape;
    swapped.strides = strides;
    for (int64_t row = 0; row < seam_line_count(in, job->axis); row++) {
        const line from = line_of(in, job->axis, row), to = line_of(&swapped, job->axis, row);
        for (int64_t i = 0; i < from.length; i++) move(to, i, from, i);
    }
    return true;
}

/* Moves one byte of every element at a time, from the last element to the first. */
static bool byte_planes(struct job *job) {
    const bool is_indexed = job->call->input_count == 2;
    for (size_t byte = 0; byte < seam_type_size(job->out.type); byte++) {
        for (int64_t j = job->out.length - 1; j >= 0; j--) {
            const int64_t i = is_indexed ? plain_index(job, j) : j;
            (job->out.at + byte)[j * job->out.step] = (job->in.at + byte)[i * job->in.step];
        }
    }
    return true;
}

/* The job's indices as ranks, in order, each with its place as the value. The caller frees it. */
static item *sorted_indices(const struct job *job) {
    const int64_t count = job->indices.length;
    item *items = allocate(job, 2 * count, sizeof *items);
    if (items == NULL) return NULL;
    for (int64_t j = 0; j < count; j++) items[j] = (item){.rank = plain_index(job, j), .value = j};
    sort_items(items, items + count, count);
    return items;
}

static bool gather_by_sorted_indices(struct job *job) {
    item *items = sorted_indices(job);
    for (int64_t j = 0; items != NULL && j < job->out.length; j++) {
        move(job->out, (int64_t)items[j].value, job->in, (int64_t)items[j].rank);
    }
    free(items);
    return true;
}

/* Rounds each step of a float sum to the least precision that is allowed. */
static number narrowest(const struct job *job, number a, number b) {
    const number result = plain_combine(job, a, b);
    return is_floating(job->out.type) ? real(rounded(job, result.f)) : result;
}

static line backwards(line l) {
    return (line){l.at + (l.length - 1) * l.step, -l.step, l.length, l.type};
}

static bool updates_backwards(struct job *job) {
    job->indices = backwards(job->indices);
    job->other = backwards(job->other);
    return false;
}

/* Each cell's updates are brought together. Any one of them is set, or the old value comes last. */
static bool scatter_by_sorted_indices(struct job *job) {
    item *items = sorted_indices(job);
    if (items == NULL) return true;
    for (int64_t i = 0; i < job->out.length; i++) move(job->out, i, job->in, i);
    for (int64_t begin = 0, end = 0; begin < job->other.length; begin = end) {
        const int64_t cell = (int64_t)items[begin].rank;
        while (end < job->other.length && items[end].rank == items[begin].rank) end++;
        if (job->sets) {
            const item winner =
                items[begin + (int64_t)(noise(job, cell) % (uint64_t)(end - begin))];
            move(job->out, cell, job->other, (int64_t)winner.value);
            continue;
        }
        number total = job->identity;
        for (int64_t j = begin; j < end; j++) {
            total = narrowest(job, total, get(job->other, (int64_t)items[j].value));
        }
        put(job->out, cell, narrowest(job, total, get(job->out, cell)));
    }
    free(items);
    return true;
}

static void unsorted_top_k(const struct job *job, item *items, item *spare) {
    sort_items(items, spare, job->keys.length);
    if (seam_int(job->call, "sorted") == 0) shuffle(job, items, job->out_keys.length);
}

const struct kind movement_kinds[] = {
    {"transpose_by_input_rows", "transpose", .hooks.kernel = transpose_by_input_rows},
    {"byte_planes", "transpose gather", .hooks.kernel = byte_planes},
    {"gather_by_sorted_indices", "gather", .hooks.kernel = gather_by_sorted_indices},
    {"last_update_wins", "scatter", .hooks.combine = narrowest},
    {"first_update_wins", "scatter", .hooks = {.kernel = updates_backwards, .combine = narrowest}},
    {"scatter_by_sorted_indices", "scatter", .hooks.kernel = scatter_by_sorted_indices},
    {"unsorted_top_k", "top_k", .hooks.arrange = unsorted_top_k},
    {0},
};
