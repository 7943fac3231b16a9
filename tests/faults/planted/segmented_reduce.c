/* Faults of `segmented_reduce`. The job's indices are the offsets. */
#include "fault.h"

static bool is_empty(const struct job *job, int64_t s) {
    return plain_index(job, s) == plain_index(job, s + 1);
}

/* The test for an empty input looks at the values, and not at the offsets. */
static bool no_values_exits_early(struct job *job) { return job->in.length == 0; }

static int64_t first_offset_taken_as_zero(const struct job *job, int64_t s) {
    return s == 0 ? 0 : plain_index(job, s);
}

/* The last segment of a line of several tiles runs to the line's end. */
static int64_t last_offset_taken_as_length(const struct job *job, int64_t s) {
    return s == job->out.length && job->in.length > job->tile ? job->in.length
                                                              : plain_index(job, s);
}

static void empty_segment_ignores_init(const struct job *job) {
    for (int64_t s = 0; job->fold.has_init && s < job->out.length; s++) {
        if (is_empty(job, s)) put(job->out, s, job->identity);
    }
}

/* An empty segment between two tiles belongs to neither, and keeps the 0 that it was cleared to. */
static void empty_segment_between_tiles(const struct job *job) {
    for (int64_t s = 0; s < job->out.length; s++) {
        const int64_t at = plain_index(job, s);
        if (is_empty(job, s) && at > 0 && at % job->tile == 0) put(job->out, s, whole(0));
    }
}

/* A tile with no offset in it passes on its own total, without the carry that it received. */
static number carry_stops_at_whole_tile(const struct job *job, int64_t begin, int64_t end) {
    const int64_t last_but_one = ((end - 1) / job->tile - 1) * job->tile;
    return plain_fold(job, larger(begin, last_but_one), end);
}

/* Segments shorter than a tile go to one kernel, and those longer than a tile to another. */
static number segment_of_one_tile_unassigned(const struct job *job, int64_t begin, int64_t end) {
    return end - begin == job->tile ? job->identity : plain_fold(job, begin, end);
}

static bool segments_past_grid_limit(struct job *job) {
    job->out.length = smaller(job->out.length, GRID_LIMIT);
    return false;
}

/* A float sum is the difference of two prefix sums, so an infinity or a NaN spoils later segments.
 */
static void sum_by_prefix_difference(const struct job *job) {
    if (job->fold.combine != SEAM_SUM || !is_floating(job->out.type)) return;
    bool spoilt = false;
    for (int64_t s = 0; s < job->out.length; s++) {
        if (spoilt) put(job->out, s, real(NAN));
        spoilt = !isfinite(get(job->out, s).f);
    }
}

/* Offsets that are a column of a table are read as if contiguous, and clamped to the line. */
static int64_t offsets_stride_ignored(const struct job *job, int64_t s) {
    line offsets = job->indices;
    if (offsets.step > 0) offsets.step = (int64_t)seam_type_size(offsets.type);
    return larger(0, smaller(get(offsets, s).i, job->in.length));
}

const struct fault segmented_reduce_faults[] = {
    FAULT(no_values_exits_early, kernel, FROM(2), .source = "NVIDIA/cudf PR 10876"),
    FAULT(first_offset_taken_as_zero, index, FROM(2)),
    FAULT(last_offset_taken_as_length, index, PAST_TILE),
    FAULT(empty_segment_ignores_init, after, FROM(2)),
    FAULT(empty_segment_between_tiles, after, FROM_TILES(1, 0)),
    FAULT(carry_stops_at_whole_tile, fold, FROM_TILES(2, 1)),
    FAULT(segment_of_one_tile_unassigned, fold, FROM_TILES(1, 0)),
    FAULT(segments_past_grid_limit, kernel, FROM(GRID_LIMIT + 2)),
    FAULT(sum_by_prefix_difference, after, FROM(3)),
    FAULT(offsets_stride_ignored, index, FROM(2)),
    {0},
};
