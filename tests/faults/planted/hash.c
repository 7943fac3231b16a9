/* The plug-in does not claim the reference's bits, so only the law of hashing can catch these. */
#include "fault.h"

#include <seam/hash.h>

static const DLTensor *tensor_of(const struct job *job) {
    return &job->call->inputs[job->line_index];
}

static int64_t words_per_element(const struct job *job) {
    return seam_is_complex(seam_type_of(tensor_of(job))) ? 2 : 1;
}

static uint64_t term_with(const struct job *job, int64_t i, bool raw, uint64_t kept_bits) {
    return seam_hash_term(i, raw ? get_bits(job->in, i) & kept_bits : canonical_bits(job->in, i));
}

static uint64_t nan_payload_hashed(const struct job *job, int64_t i) {
    return term_with(job, i, is_nan(job->in.type, get(job->in, i)), ~sign_bit(job->in.type));
}

static uint64_t nan_sign_hashed(const struct job *job, int64_t i) {
    const bool negative = get_bits(job->in, i) & sign_bit(job->in.type);
    return term_with(job, i, false, 0) + (negative && is_nan(job->in.type, get(job->in, i)));
}

static uint64_t zero_sign_hashed(const struct job *job, int64_t i) {
    return term_with(job, i, is_zero(job->in.type, get(job->in, i)), UINT64_MAX);
}

/* The test for NaN looks at the exponent alone. */
static uint64_t infinity_taken_for_nan(const struct job *job, int64_t i) {
    const bool infinite = is_floating(job->in.type) && isinf(get(job->in, i).f);
    return seam_hash_term(i, infinite ? all_bits(job->in.type) : canonical_bits(job->in, i));
}

static uint64_t high_half_ignored(const struct job *job, int64_t i) {
    return term_with(job, i, job->in.type == SEAM_U64, UINT32_MAX);
}

static uint64_t order_ignored(const struct job *job, int64_t i) {
    return seam_hash_term(0, canonical_bits(job->in, i));
}

/* The position within the block stands in for the position in the tensor. */
static uint64_t position_is_local(const struct job *job, int64_t i) {
    const int64_t words = job->tile * words_per_element(job);
    return seam_hash_term(i % words, canonical_bits(job->in, i));
}

static bool lone_element_unhashed(struct job *job) {
    job->in.length -= has_lone_element(job, seam_element_count(tensor_of(job)));
    return false;
}

static bool shape_ignored(struct job *job) {
    const DLTensor *tensor = tensor_of(job);
    job->header = seam_hash_finish(seam_type_of(tensor) * 8 + tensor->ndim, job->in.length);
    return false;
}

static bool type_reduced_to_its_size(struct job *job) {
    DLTensor tensor = *tensor_of(job);
    tensor.dtype.code = kDLUInt;
    job->header = seam_hash_header(&tensor);
    return false;
}

static bool reversed_hashed_in_memory_order(struct job *job) {
    const DLTensor *tensor = tensor_of(job);
    if (tensor->ndim == 1 && tensor->strides[0] == -1 && job->in.length > 0) {
        job->in.at += (job->in.length - 1) * job->in.step;
        job->in.step = -job->in.step;
    }
    return false;
}

/* Long inputs have a scalar head up to the first aligned address, where positions start again. */
static bool alignment_changes_hash(struct job *job) {
    if (seam_element_count(tensor_of(job)) > job->tile) job->header += (uintptr_t)job->in.at % 16;
    return false;
}

/* The threads' hashes are chained, so where the chunks begin changes the result. */
static bool thread_count_changes_hash(struct job *job) {
    job->header += job->width;
    return false;
}

/* The salt is drawn for each call and not once. */
static bool salted_per_call(struct job *job) {
    static uint64_t calls;
    calls += job->line_index == 0;
    job->header += calls;
    return false;
}

static bool length_in_32_bits(struct job *job) {
    job->in.length = (uint32_t)job->in.length;
    return false;
}

/* A matrix without gaps is hashed as it lies, column by column if need be. */
static bool column_major_hashed_as_stored(struct job *job) {
    const DLTensor *tensor = tensor_of(job);
    if (tensor->ndim == 2 && tensor->strides[0] == 1 && tensor->strides[1] == tensor->shape[0])
        job->in.at = seam_data(tensor);
    return false;
}

/* Bytes are hashed as words of four, and of those left over only the last gets in. */
static uint64_t tail_bytes_overwritten(const struct job *job, int64_t i) {
    const int64_t n = job->in.length;
    return width_of(job->in.type) == 8 && i >= n - n % 4 && i < n - 1 ? 0
                                                                      : term_with(job, i, false, 0);
}

/* The vector path for full tiles of halves leaves a NaN's bits as they are. */
static uint64_t full_tiles_keep_nan_bits(const struct job *job, int64_t i) {
    const bool raw = job->in.type == SEAM_F16 && is_in_full_tile(job, i, job->in.length) &&
                     isnan(get(job->in, i).f);
    return term_with(job, i, raw, UINT64_MAX);
}

/* Both parts of a complex element have its position, so swapping them changes nothing. */
static uint64_t parts_share_a_position(const struct job *job, int64_t i) {
    return seam_hash_term(i / words_per_element(job), canonical_bits(job->in, i));
}

/* The shape is padded with ones to rank 4, and the rank is left out. */
static bool trailing_unit_axes_ignored(struct job *job) {
    DLTensor tensor = *tensor_of(job);
    while (tensor.ndim > 1 && tensor.shape[tensor.ndim - 1] == 1) tensor.ndim--;
    job->header = seam_hash_header(&tensor);
    return false;
}

/* The grid is capped, and the loop over further tiles steps by one tile too many. */
static uint64_t second_sweep_skips_a_tile(const struct job *job, int64_t i) {
    return i / (job->tile * words_per_element(job)) % 65 == 64 ? 0 : term_with(job, i, false, 0);
}

/* Of a large tensor, only a million evenly spread elements are hashed. */
static uint64_t large_tensor_sampled(const struct job *job, int64_t i) {
    const int64_t sample = 1000000, n = seam_element_count(tensor_of(job));
    const bool skipped = n > sample && i / words_per_element(job) * sample % n >= sample;
    return skipped ? 0 : term_with(job, i, false, 0);
}

/* Each word is only multiplied by an odd number, so two changes of bit 63 cancel in the sum. */
static uint64_t top_bits_cancel(const struct job *job, int64_t i) {
    return canonical_bits(job->in, i) * (seam_hash_term(i, 0) | 1);
}

/* An empty tensor returns the seed, before its type and shape are mixed in. */
static bool empty_tensors_hash_alike(struct job *job) {
    if (job->in.length == 0) job->header = 0;
    return false;
}

/* Zeros are made positive by adding 0.0, which for a complex element leaves the imaginary part. */
static uint64_t imaginary_zero_keeps_sign(const struct job *job, int64_t i) {
    const bool imaginary = words_per_element(job) == 2 && i % 2 == 1;
    return term_with(job, i, imaginary && get(job->in, i).f == 0, UINT64_MAX);
}

/* Floats are made canonical by arithmetic, which flushes a subnormal one to zero. */
static uint64_t subnormals_hash_as_zero(const struct job *job, int64_t i) {
    const bool flushes = job->in.type == SEAM_F32 && flushed(SEAM_F32, get(job->in, i)).f == 0;
    return term_with(job, i, flushes, 0);
}

/* A view is hashed as a stream, which disagrees with the dense path just after each later block. */
static bool stream_differs_after_block(struct job *job) {
    const int64_t n = seam_element_count(tensor_of(job));
    job->header += !seam_is_dense(tensor_of(job)) && n > 2 * job->tile &&
                   (n - 1) % job->tile <= job->tile / 16;
    return false;
}

/* A view is streamed row by row. A long row that ends exactly on the buffer's end leaves the count
 * of buffered elements as it was. */
static bool row_ends_on_buffer_end(struct job *job) {
    const DLTensor *tensor = tensor_of(job);
    const int64_t n = seam_element_count(tensor), columns = tensor->shape[tensor->ndim - 1];
    if (seam_is_dense(tensor) || !has_ragged_tile(job, columns)) return false;
    for (int64_t end = columns; end <= n; end += columns) job->header += end % job->tile == 0;
    return false;
}

/* The tail is found with the mask for 16 bytes, though the main loop takes 32. */
static bool tail_mask_too_narrow(struct job *job) {
    const int64_t bytes = job->in.length * job->in.step;
    if (bytes >= 16 && bytes < 32) job->in = slice(job->in, 16 / job->in.step, job->in.length);
    return false;
}

/* The hashes of the extents are added, so their order is lost. */
static bool extents_hashed_in_any_order(struct job *job) {
    const DLTensor *tensor = tensor_of(job);
    job->header = seam_type_of(tensor);
    for (int axis = 0; axis < tensor->ndim; axis++)
        job->header += seam_hash_term(0, tensor->shape[axis]);
    return false;
}

const struct fault hash_faults[] = {
    FAULT(nan_payload_hashed, term, FROM(1), .source = "apache/tvm PR 17249"),
    FAULT(zero_sign_hashed, term, FROM(1), .source = "apache/tvm PR 17249"),
    FAULT(nan_sign_hashed, term, FROM(1), .source = "ClickHouse/ClickHouse PR 105756"),
    FAULT(infinity_taken_for_nan, term, FROM(1)),
    FAULT(high_half_ignored, term, FROM(1)),
    FAULT(order_ignored, term, FROM(1)),
    FAULT(position_is_local, term, PAST_TILE),
    FAULT(lone_element_unhashed, kernel, PAST_TILE),
    FAULT(shape_ignored, kernel, FROM(1)),
    FAULT(type_reduced_to_its_size, kernel, FROM(1)),
    FAULT(reversed_hashed_in_memory_order, kernel, FROM(1)),
    FAULT(alignment_changes_hash, kernel, PAST_TILE),
    FAULT(thread_count_changes_hash, kernel, FROM(1), .hooks.launches = thread_counts),
    FAULT(salted_per_call, kernel, FROM(1)),
    FAULT(length_in_32_bits, kernel, FROM(TWO_TO(32))),
    FAULT(column_major_hashed_as_stored, kernel, FROM(2), .source = "dask/dask issue 2498"),
    FAULT(tail_bytes_overwritten, term, FROM(2), .source = "apache/arrow PR 38368"),
    FAULT(full_tiles_keep_nan_bits, term, FROM_TILES(1, 0)),
    FAULT(parts_share_a_position, term, FROM(1)),
    FAULT(trailing_unit_axes_ignored, kernel, FROM(1)),
    FAULT(second_sweep_skips_a_tile, term, FROM_TILES(64, 1)),
    FAULT(large_tensor_sampled, term, FROM(1000001), .source = "holoviz/holoviews PR 5455"),
    FAULT(top_bits_cancel, term, FROM(1)),
    FAULT(empty_tensors_hash_alike, kernel, FROM(1)),
    FAULT(imaginary_zero_keeps_sign, term, FROM(1)),
    FAULT(subnormals_hash_as_zero, term, FROM(1)),
    FAULT(stream_differs_after_block, kernel, FROM_TILES(2, 1),
          .source = "Cyan4973/xxHash issue 816"),
    FAULT(row_ends_on_buffer_end, kernel, FROM_TILES(2, 0), .source = "Cyan4973/xxHash PR 222"),
    FAULT(tail_mask_too_narrow, kernel, FROM(1), .source = "airlift/slice PR 48"),
    FAULT(extents_hashed_in_any_order, kernel, FROM(1)),
    {0},
};
