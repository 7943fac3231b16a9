#include "fault.h"

static bool is_complex(const struct job *job) {
    return seam_is_complex(seam_type_of(job->call->inputs));
}

static bool first_is_nan(const struct job *job, int64_t i) {
    return is_nan(job->in.type, get(job->in, i));
}

static bool nan_unequal_to_itself(const struct job *job, int64_t i) {
    return !first_is_nan(job, i) && plain_same(job, i);
}

static bool nans_compared_as_bytes(const struct job *job, int64_t i) {
    if (first_is_nan(job, i)) return get_bits(job->in, i) == get_bits(job->other, i);
    return plain_same(job, i);
}

/* The first element is peeled off and compared with ==, which a NaN fails. */
static bool first_nan_unequal(const struct job *job, int64_t i) {
    return (i > 0 || !first_is_nan(job, i)) && plain_same(job, i);
}

/* The test is "not further apart than atol", which a NaN passes against any number. */
static bool nan_equals_anything(const struct job *job, int64_t i) {
    return (job->atol > 0 && first_is_nan(job, i)) || plain_same(job, i);
}

static bool half_zeros_compared_as_bits(const struct job *job, int64_t i) {
    if (job->in.type != SEAM_BF16 || job->atol > 0 || first_is_nan(job, i)) {
        return plain_same(job, i);
    }
    return get_bits(job->in, i) == get_bits(job->other, i);
}

/* With a tolerance only the difference is tested, and inf - inf is NaN. */
static bool infinities_subtracted(const struct job *job, int64_t i) {
    return !(job->atol > 0 && is_floating(job->in.type) && isinf(get(job->in, i).f)) &&
           plain_same(job, i);
}

static number i64_compared_as_doubles(const struct job *job, number x) {
    return job->in.type == SEAM_I64 ? real((double)x.i) : x;
}

static number f64_compared_as_f32(const struct job *job, number x) {
    return job->in.type == SEAM_F64 ? narrowed(SEAM_F32, x) : x;
}

/* The number of blocks is worked out from n - 1. */
static bool lone_element_unread(struct job *job) {
    job->in.length -= !is_complex(job) && has_lone_element(job, job->in.length);
    return false;
}

/* The tree that joins a full block's verdicts loses its last lane. */
static bool last_lane_lost(const struct job *job, int64_t i) {
    return plain_same(job, i) || ((i + 1) % job->tile == 0 && !is_complex(job));
}

/* Each block stores its own verdict, and the last store stands. */
static bool last_block_decides(struct job *job) {
    const int64_t n = job->in.length, start = n == 0 ? 0 : (n - 1) / job->tile * job->tile;
    if (!job->comparable || is_complex(job)) return false;
    job->in = slice(job->in, start, n);
    job->other = slice(job->other, start, n);
    return false;
}

/* The grid is capped, and no loop covers the rest. */
static bool blocks_past_grid_cap(struct job *job) {
    if (!is_complex(job)) job->in.length = smaller(job->in.length, 1024 * job->tile);
    return false;
}

static bool mismatches_counted_in_a_byte(struct job *job) {
    uint8_t mismatches = 0;
    if (!job->comparable) return false;
    for (int64_t i = 0; i < job->in.length; i++) mismatches += !plain_same(job, i);
    put(job->out, 0, whole(mismatches == 0));
    return true;
}

static bool count_stands_in_for_shape(struct job *job) {
    const DLTensor *in = job->call->inputs;
    job->comparable = seam_type_of(&in[0]) == seam_type_of(&in[1]) && in[0].ndim == in[1].ndim &&
                      job->in.length == job->other.length;
    return false;
}

static bool signedness_ignored(struct job *job) {
    DLTensor second = job->call->inputs[1];
    if (!seam_is_integer(job->in.type) || !seam_is_integer(job->other.type)) return false;
    second.dtype.code = job->call->inputs[0].dtype.code;
    job->comparable = seam_same_type_and_shape(&job->call->inputs[0], &second);
    job->other.type = job->in.type;
    return false;
}

/* A transposed matrix has no gaps, so it takes the flat path. */
static bool transposed_taken_as_dense(struct job *job) {
    const DLTensor *second = &job->call->inputs[1];
    if (second->ndim == 2 && second->strides[0] == 1 && second->strides[1] == second->shape[0]) {
        job->other.at = seam_data(second);
    }
    return false;
}

/* Complex elements are compared as n reals and not 2n. */
static bool half_of_complex_unread(struct job *job) {
    if (is_complex(job)) job->in.length /= 2;
    return false;
}

static bool length_in_32_bits(struct job *job) {
    if (!is_complex(job)) job->in.length = (uint32_t)job->in.length;
    return false;
}

/* The second tensor's offset is applied as a count of elements, and not scaled to bytes. */
static bool offset_not_scaled(struct job *job) {
    const DLTensor *second = &job->call->inputs[1];
    if (job->comparable && seam_is_integer(job->other.type) && seam_is_dense(second)) {
        job->other.at = (char *)second->data + second->byte_offset / job->other.step;
    }
    return false;
}

/* The last vector of bytes overlaps the one before it, and its mask picks the overlap. */
static bool tail_mask_on_wrong_end(const struct job *job, int64_t i) {
    const int64_t n = job->in.length, tail = n % 64;
    const bool masked =
        width_of(job->in.type) == 8 && n > 64 && i >= larger(n - tail, n - 64 + tail);
    return masked || plain_same(job, i);
}

/* Full tiles of doubles are compared as bits where there is no tolerance, save for NaNs. */
static bool full_tiles_split_zeros(const struct job *job, int64_t i) {
    if (job->in.type != SEAM_F64 || is_complex(job) || job->atol > 0 || first_is_nan(job, i) ||
        !is_in_full_tile(job, i, job->in.length)) {
        return plain_same(job, i);
    }
    return get_bits(job->in, i) == get_bits(job->other, i);
}

/* Two complex elements that each have a NaN in them are equal, whatever the other part is. */
static bool complex_nan_hides_other_part(const struct job *job, int64_t i) {
    return plain_same(job, i) ||
           (is_complex(job) && first_is_nan(job, i ^ 1) && isnan(get(job->other, i ^ 1).f));
}

/* A tile's differing bits are gathered with xor for or, so two like differences cancel. */
static bool differences_cancel(struct job *job) {
    if (!job->comparable || !seam_is_integer(job->in.type)) return false;
    uint64_t bits = 0;
    for (int64_t i = 0; i < job->in.length && (bits == 0 || i % job->tile != 0); i++) {
        bits ^= get_bits(job->in, i) ^ get_bits(job->other, i);
    }
    put(job->out, 0, whole(bits == 0));
    return true;
}

/* The early return for empty tensors comes before the shapes are compared. */
static bool empty_shapes_not_compared(struct job *job) {
    const DLTensor *in = job->call->inputs;
    job->comparable |= job->in.length == 0 && job->other.length == 0 &&
                       seam_type_of(&in[0]) == seam_type_of(&in[1]);
    return false;
}

/* The bound has a term relative to the second element, which an infinity there makes infinite. */
static bool infinity_widens_tolerance(const struct job *job, int64_t i) {
    const bool unbounded =
        job->atol > 0 && is_floating(job->in.type) && isinf(get(job->other, i).f);
    return (unbounded && isfinite(get(job->in, i).f)) || plain_same(job, i);
}

/* The tolerance is applied to the modulus of a complex difference, and not to each part. */
static bool tolerance_on_modulus(const struct job *job, int64_t i) {
    if (!is_complex(job) || job->atol == 0) return plain_same(job, i);
    const double modulus = hypot(get(job->in, i).f - get(job->other, i).f,
                                 get(job->in, i ^ 1).f - get(job->other, i ^ 1).f);
    return !(modulus >= job->atol) && plain_same(job, i);
}

/* Full tiles test whether |a - b| > 0, and the lowest integer is its own absolute value. */
static bool absolute_difference_wraps(const struct job *job, int64_t i) {
    return plain_same(job, i) ||
           (job->in.type == SEAM_I32 && is_in_full_tile(job, i, job->in.length) &&
            (get_bits(job->in, i) ^ get_bits(job->other, i)) == sign_bit(SEAM_I32));
}

/* Both kinds of half share f16's test for NaN, which the largest bf16 values pass. */
static number bf16_tested_for_nan_as_f16(const struct job *job, number x) {
    return job->in.type == SEAM_BF16 && fabs(x.f) > 0x1p121 ? real(NAN) : x;
}

/* An outer axis along which the first tensor is broadcast is dropped, for the second as well. */
static bool broadcast_axis_dropped_for_both(struct job *job) {
    const DLTensor *first = job->call->inputs;
    if (first->ndim > 1 && first->shape[0] > 1 && first->strides[0] == 0)
        job->in.length /= first->shape[0];
    return false;
}

/* Of a string of bytes, only the first and the last 16 are compared. */
static bool middle_bytes_unread(const struct job *job, int64_t i) {
    return (job->in.type == SEAM_U8 && i >= 16 && i < job->in.length - 16) || plain_same(job, i);
}

static number i32_compared_as_f32(const struct job *job, number x) {
    return job->in.type == SEAM_I32 ? real((float)x.i) : x;
}

/* memcmp is given the number of elements for the number of bytes. */
static bool length_not_scaled_to_bytes(struct job *job) {
    if (job->in.type == SEAM_U32) job->in.length /= 4;
    return false;
}

/* A tile tests its largest difference against the tolerance. A pair of NaNs makes that NaN, which
 * passes, and so hides the rest of the tile. */
static bool nan_pair_hides_its_tile(struct job *job) {
    if (!job->comparable || job->in.type != SEAM_F32 || is_complex(job) || job->atol == 0)
        return false;
    bool equal = true;
    for (int64_t at = 0; at < job->in.length; at += job->tile) {
        bool same = true, hidden = false;
        for (int64_t i = at; i < tile_end(job, at, job->in.length); i++) {
            same &= plain_same(job, i);
            hidden |= first_is_nan(job, i) && plain_same(job, i);
        }
        equal &= same || hidden;
    }
    put(job->out, 0, whole(equal));
    return true;
}

const struct fault equal_faults[] = {
    FAULT(nan_unequal_to_itself, same, FROM(1), .source = "apache/tvm PR 17249"),
    FAULT(nans_compared_as_bytes, same, FROM(1), .source = "ClickHouse/ClickHouse PR 105756"),
    FAULT(first_nan_unequal, same, FROM(1), .source = "pytorch/pytorch issue 76571"),
    FAULT(nan_equals_anything, same, FROM(1)),
    FAULT(half_zeros_compared_as_bits, same, FROM(1)),
    FAULT(infinities_subtracted, same, FROM(1)),
    FAULT(i64_compared_as_doubles, load, FROM(1)),
    FAULT(f64_compared_as_f32, load, FROM(1)),
    FAULT(lone_element_unread, kernel, PAST_TILE),
    FAULT(last_lane_lost, same, FROM_TILES(1, 0)),
    FAULT(last_block_decides, kernel, PAST_TILE),
    FAULT(blocks_past_grid_cap, kernel, FROM_TILES(1024, 1)),
    FAULT(mismatches_counted_in_a_byte, kernel, FROM(128)),
    FAULT(count_stands_in_for_shape, kernel, FROM(1)),
    FAULT(signedness_ignored, kernel, FROM(1)),
    FAULT(transposed_taken_as_dense, kernel, FROM(4)),
    FAULT(half_of_complex_unread, kernel, FROM(1)),
    FAULT(length_in_32_bits, kernel, FROM(TWO_TO(32))),
    FAULT(offset_not_scaled, kernel, FROM(1), .source = "apache/arrow PR 8695"),
    FAULT(tail_mask_on_wrong_end, same, FROM(65), .source = "VectorCamp/vectorscan PR 378"),
    FAULT(full_tiles_split_zeros, same, FROM_TILES(1, 0)),
    FAULT(complex_nan_hides_other_part, same, FROM(1)),
    FAULT(differences_cancel, kernel, FROM(2)),
    FAULT(empty_shapes_not_compared, kernel, FROM(1)),
    FAULT(infinity_widens_tolerance, same, FROM(1), .source = "data-apis/array-api-extra PR 143"),
    FAULT(tolerance_on_modulus, same, FROM(1)),
    FAULT(absolute_difference_wraps, same, FROM_TILES(1, 0)),
    FAULT(bf16_tested_for_nan_as_f16, load, FROM(1)),
    FAULT(broadcast_axis_dropped_for_both, kernel, FROM(2)),
    FAULT(middle_bytes_unread, same, FROM(33), .source = "databendlabs/databend PR 16008"),
    FAULT(i32_compared_as_f32, load, FROM(1), .source = "tenstorrent/tt-metal PR 43515"),
    FAULT(length_not_scaled_to_bytes, kernel, FROM(1), .source = "MoarVM/MoarVM PR 1798"),
    FAULT(nan_pair_hides_its_tile, kernel, FROM(2)),
    {0},
};
