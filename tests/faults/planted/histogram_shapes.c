/* Faults of `histogram` in the paths that shape, layout and the number of bins choose. */
#include "fault.h"

/* The switch from shared to global counters comes one bin too late. */
static int64_t shared_bins_one_short(const struct job *job, number x) {
    const int64_t bin = plain_bin(job, x);
    return job->binning.bins == job->tile + 1 && bin == job->tile ? NO_BIN : bin;
}

/* The path with global counters reads every batch from the start of the input. */
static bool many_bins_ignore_batch(struct job *job) {
    if (job->binning.bins > job->tile)
        job->in.at -= job->line_index * job->in.length * job->in.step;
    return false;
}

/* The path with global counters has no strided form. */
static bool many_bins_ignore_strides(struct job *job) {
    const DLTensor *in = job->call->inputs;
    if (job->binning.bins > job->tile && in->ndim == 1 && in->strides[0] > 1) {
        job->in.at = seam_data(in);
    }
    return false;
}

static bool sample_count_as_int(struct job *job) {
    job->in.length = larger((int32_t)job->in.length, 0);
    return false;
}

/* Long runs of bytes are read 16 at a time, from the first aligned address. */
static bool unaligned_head_skipped(struct job *job) {
    if (job->in.type == SEAM_U8 && job->in.length > larger(job->tile, 16) && job->line_count == 1) {
        job->in = slice(job->in, (int64_t)(-(uintptr_t)job->in.at % 16), job->in.length);
    }
    return false;
}

static bool empty_input_leaves_garbage(struct job *job) { return job->in.length == 0; }

/* Long padded rows of bytes are read four at a time, and each row's last few are left out. */
static void padded_row_tails_dropped(const struct job *job) {
    const DLTensor *in = job->call->inputs;
    const int last = in->ndim - 1;
    const int64_t columns = in->shape[last];
    if (last == 0 || in->dtype.bits != 8 || columns <= job->tile || in->strides[last] != 1 ||
        in->shape[last - 1] < 2 || in->strides[last - 1] <= columns) {
        return;
    }
    for (int64_t i = 0; i < job->in.length; i++) {
        const int64_t bin =
            i % columns < columns - columns % 4 ? NO_BIN : plain_bin(job, get(job->in, i));
        if (bin != NO_BIN) put(job->out, bin, whole(get(job->out, bin).i - 1));
    }
}

/* Many bins are counted a window at a time, and each window closes its own upper edge. */
static void every_window_closed(const struct job *job) {
    const struct binning *b = &job->binning;
    if (b->clamp || !b->closed || !is_floating(job->in.type)) return;
    for (int64_t i = 0; b->bins > job->tile && i < job->in.length; i++) {
        const number x = get(job->in, i);
        const int64_t bin = plain_bin(job, x);
        if (bin > 0 && bin % job->tile == 0 &&
            (x.f - b->min) * (double)b->bins == (double)bin * (b->max - b->min)) {
            put(job->out, bin - 1, whole(get(job->out, bin - 1).i + 1));
        }
    }
}

/* In a batch, an image's end is found from its row stride, so broadcast rows count once. */
static bool broadcast_rows_counted_once(struct job *job) {
    const DLTensor *in = job->call->inputs;
    if (job->line_count > 1 && in->strides[in->ndim - 2] == 0) {
        job->in.length = smaller(job->in.length, in->shape[in->ndim - 1]);
    }
    return false;
}

/* The path for a bin per byte adds up its 257 edges, and not its 256 bins. */
static void one_counter_per_edge(const struct job *job) {
    const struct binning *b = &job->binning;
    if (job->in.type == SEAM_U8 && b->bins == 256 && b->min == 0 && b->max == 256 &&
        job->line_count == 1)
        store_past_end(job->call->outputs);
}

static bool batches_past_grid_limit(struct job *job) { return job->line_index >= GRID_LIMIT; }

/* Samples of type f32 are counted in their own type, in which 2^24 + 1 is 2^24. */
static void f32_samples_counted_in_f32(const struct job *job) {
    for (int64_t bin = 0; job->in.type == SEAM_F32 && bin < job->out.length; bin++)
        put(job->out, bin, whole(smaller(get(job->out, bin).i, TWO_TO(24))));
}

const struct fault histogram_shape_faults[] = {
    FAULT(shared_bins_one_short, bin, PAST_TILE),
    FAULT(many_bins_ignore_batch, kernel, FROM_TILES(2, 2)),
    FAULT(many_bins_ignore_strides, kernel, PAST_TILE),
    FAULT(sample_count_as_int, kernel, FROM(TWO_TO(31))),
    FAULT(unaligned_head_skipped, kernel, PAST_TILE),
    FAULT(empty_input_leaves_garbage, kernel, FROM(1)),
    FAULT(padded_row_tails_dropped, after, FROM_TILES(2, 2)),
    FAULT(every_window_closed, after, PAST_TILE),
    FAULT(broadcast_rows_counted_once, kernel, FROM(4)),
    FAULT(one_counter_per_edge, after, FROM(256), .source = "opencv/opencv PR 6775"),
    FAULT(batches_past_grid_limit, kernel, FROM(GRID_LIMIT + 1)),
    FAULT(f32_samples_counted_in_f32, after, FROM(TWO_TO(24) + 1), .is_for_standard = true,
          .source = "tensorflow/tensorflow issue 36128"),
    {0},
};
