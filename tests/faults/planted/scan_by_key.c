#include "fault.h"

#include <float.h>

enum { RESIDENT_TILES = 132 };

/* A tile reads the key before its start. If the tile before it ran in an earlier wave, a result is
 * already stored there. */
static bool key_overwritten_by_earlier_tile(struct job *job) {
    if (job->keys.at != job->out.at) return false;
    number carry = job->identity;
    uint64_t previous = 0;
    for (int64_t i = 0; i < job->keys.length; i++) {
        const uint64_t key = get_bits(job->keys, i);
        if (i > 0 && i % (RESIDENT_TILES * job->tile) == 0) previous = get_bits(job->keys, i - 1);
        carry = scan_range(job, i == 0 || key != previous ? first_carry(job) : carry, i, i + 1);
        previous = key;
    }
    return true;
}

static bool view_offset_ignored(struct job *job) {
    if (is_contiguous(job->keys)) job->keys.at = job->call->inputs[0].data;
    return false;
}

static void init_for_first_run_only(const struct job *job, int64_t begin, int64_t end) {
    scan_range(job, begin == 0 ? first_carry(job) : job->identity, begin, end);
}

/* A tile that starts with a new run discards its carry, and `init` with it. */
static void init_lost_at_tile_start(const struct job *job, int64_t begin, int64_t end) {
    const bool lost = job->fold.has_init && begin > 0 && begin % job->tile == 0;
    scan_range(job, lost ? job->identity : first_carry(job), begin, end);
}

/* A tile's first key has nothing before it in shared memory, and is taken to continue the run. */
static bool head_at_tile_start_missed(const struct job *job, int64_t i) {
    return plain_starts_run(job, i) && i % job->tile != 0;
}

/* Head flags are taken for tail flags, so a run that starts on a tile's last element ends there. */
static void head_at_tile_end_cuts_carry(const struct job *job, int64_t begin, int64_t end) {
    const int64_t cut = (begin + 1) % job->tile == 0 ? begin + 1 : end;
    plain_scan(job, begin, cut);
    plain_scan(job, cut, end);
}

/* The carry from earlier tiles is combined in on the right. */
static void carry_combined_on_the_right(const struct job *job, int64_t begin, int64_t end) {
    const int64_t first_end = tile_end(job, begin, end);
    const number carry = scan_range(job, first_carry(job), begin, first_end);
    scan_range(job, carry, first_end, end);
    if (job->fold.combine != SEAM_LAST_NONZERO) return;
    for (int64_t i = first_end; i < end; i++) {
        put(job->out, i, combine(job, get(job->out, i), carry));
    }
}

/* The carry comes from the previous tile alone, even if the run covers all of that tile. */
static number carry_from_one_tile_only(const struct job *job, number carry, int64_t at) {
    const int64_t start = at - job->tile;
    if (start == 0 || is_in_place(job) || job->keys.at == job->out.at) return carry;
    for (int64_t i = start; i < at; i++) {
        if (plain_starts_run(job, i)) return carry;
    }
    return fold_range(job, first_carry(job), start, at);
}

static number i64_product_in_doubles(const struct job *job, number a, number b) {
    const number product = plain_combine(job, a, b);
    const bool rounded = job->in.type == SEAM_I64 && job->fold.combine == SEAM_PRODUCT;
    return rounded && (double)product.i < 0x1p63 ? whole((int64_t)(double)product.i) : product;
}

/* The sum is compensated, and the correction after an infinity is inf - inf. */
static void compensation_spoils_infinity(const struct job *job, int64_t begin, int64_t end) {
    plain_scan(job, begin, end);
    if (job->in.type != SEAM_F64 || job->fold.combine != SEAM_SUM) return;
    while (begin < end && !isinf(get(job->out, begin).f)) begin++;
    for (int64_t i = begin + 1; i < end; i++) put(job->out, i, real(NAN));
}

/* The lowest finite value seeds each run's maximum, and so beats -inf. */
static void finite_seed(const struct job *job, int64_t begin, int64_t end) {
    const number seed = first_carry(job);
    const bool finite = job->in.type == SEAM_F32 && job->fold.combine == SEAM_MAX &&
                        !job->fold.exclusive && isinf(seed.f) && seed.f < 0;
    scan_range(job, finite ? real(-FLT_MAX) : seed, begin, end);
}

/* A tile with nothing to carry in is given a zero, as if that were every operator's identity. */
static void zero_taken_for_identity(const struct job *job, int64_t begin, int64_t end) {
    const bool zeroed = job->fold.combine == SEAM_MIN && begin > 0 && begin % job->tile == 0;
    scan_range(job, combine(job, first_carry(job), zeroed ? whole(0) : job->identity), begin, end);
}

/* The key before a tile is handed over in 32 bits. */
static bool halo_key_in_32_bits(const struct job *job, int64_t i) {
    if (i % job->tile != 0) return plain_starts_run(job, i);
    return (uint32_t)get_bits(job->keys, i - 1) != (uint32_t)get_bits(job->keys, i);
}

/* A tile without a head takes a short cut, which does not publish its last key. */
static bool head_after_headless_tile_missed(const struct job *job, int64_t i) {
    if (!plain_starts_run(job, i)) return false;
    if (i % job->tile != 0 || i == job->tile) return true;
    for (int64_t before = i - 1; before >= i - job->tile; before--) {
        if (plain_starts_run(job, before)) return true;
    }
    return false;
}

/* A tile's carry is cancelled by multiplying by zero, which an infinity or a NaN survives. */
static void carry_cancelled_by_product(const struct job *job, int64_t begin, int64_t end) {
    number seed = first_carry(job);
    if (is_floating(job->out.type) && job->fold.combine == SEAM_SUM && begin > 0 &&
        begin % job->tile == 0) {
        seed.f += 0 * get(job->out, begin - 1).f;
    }
    scan_range(job, seed, begin, end);
}

/* A head is where the distance from the run's start is zero, and that is held in 16 bits. */
static void distance_from_head_in_16_bits(const struct job *job, int64_t begin, int64_t end) {
    for (int64_t at = begin; at < end; at += TWO_TO(16))
        plain_scan(job, at, smaller(at + TWO_TO(16), end));
}

/* The pass that spreads the carries of a long line is handed the input for a temporary. */
static void carry_stored_in_input(const struct job *job) {
    const int64_t n = job->in.length;
    if (n > 32 * job->tile && job->in.type == SEAM_F32 && job->line_count == 1 &&
        !is_in_place(job)) {
        put(job->in, 0, get(job->out, (n - 1) / job->tile * job->tile));
    }
}

/* The lowest i64 marks a missing value, so a line that holds it is scanned in doubles instead. */
static void lowest_i64_forces_doubles(const struct job *job) {
    const int64_t n = job->in.length;
    if (job->in.type != SEAM_I64 || job->fold.combine != SEAM_MIN || n < 2) return;
    int64_t lowest_at = 0;
    while (lowest_at < n && get(job->in, lowest_at).i != INT64_MIN) lowest_at++;
    for (int64_t i = 0; lowest_at < n && i < n; i++) {
        const double rounded = (double)get(job->out, i).i;
        put(job->out, i, whole(rounded < 0x1p63 ? (int64_t)rounded : INT64_MIN));
    }
}

/* A NaN is stored in its own place, and never enters the running maximum. */
static void nan_stays_in_its_place(const struct job *job, int64_t begin, int64_t end) {
    const bool forgets = job->in.type == SEAM_F64 && job->fold.combine == SEAM_MAX &&
                         job->fold.nan == SEAM_NAN_PROPAGATE && !job->fold.exclusive;
    number carry = first_carry(job);
    for (int64_t i = begin; i < end; i++) {
        const number next = scan_range(job, carry, i, i + 1);
        if (!forgets || !isnan(next.f)) carry = next;
    }
}

/* The key before a tile is fetched by the size of the stride, and so from after it if reversed. */
static bool reversed_halo_key_from_wrong_side(const struct job *job, int64_t i) {
    const bool mirrored = job->keys.step < 0 && i % job->tile == 0 && i + 1 < job->keys.length;
    return plain_starts_run(job, i + mirrored);
}

/* Down columns, a run's first element seeds the total as it is, though NaN is to be replaced. */
static void head_nan_not_replaced(const struct job *job, int64_t begin, int64_t end) {
    const bool raw = job->fold.nan == SEAM_NAN_REPLACE && !job->fold.has_init &&
                     !job->fold.exclusive && job->line_count > 1 &&
                     job->in.step > (int64_t)seam_type_size(job->in.type) &&
                     is_nan(job->in.type, get(job->in, begin));
    scan_range(job, raw ? get(job->in, begin) : first_carry(job), begin, end);
}

/* A sum that carries on over NaNs is taken over the whole line, and not run by run. */
static bool skipping_sum_ignores_keys(const struct job *job, int64_t i) {
    const bool whole_line = job->in.type == SEAM_F64 && job->fold.combine == SEAM_SUM &&
                            job->fold.nan == SEAM_NAN_SKIP && !job->fold.exclusive;
    return !whole_line && plain_starts_run(job, i);
}

/* Signed bytes are summed in their own type, whatever the output's. */
static number bytes_summed_in_a_byte(const struct job *job, number a, number b) {
    const number total = plain_combine(job, a, b);
    return job->in.type == SEAM_I8 && job->fold.combine == SEAM_SUM ? narrowed(SEAM_I8, total)
                                                                    : total;
}

/* A tile publishes its last key with the ready flag in the top bit, which is then masked off. */
static bool ready_flag_in_top_key_bit(const struct job *job, int64_t i) {
    if (i % job->tile != 0) return plain_starts_run(job, i);
    return ((get_bits(job->keys, i - 1) ^ get_bits(job->keys, i)) & ~sign_bit(job->keys.type)) != 0;
}

/* In the plain product down the columns of a matrix, a NaN also hides the element on its right. */
static void nan_spills_into_next_column(const struct job *job, int64_t begin, int64_t end) {
    const DLTensor *values = &job->call->inputs[1];
    const bool spills = job->in.type == SEAM_F64 && job->fold.combine == SEAM_PRODUCT &&
                        job->fold.nan == SEAM_NAN_PROPAGATE && !job->fold.exclusive &&
                        !job->fold.has_init && !is_in_place(job) && values->ndim == 2 &&
                        job->axis == 0 && seam_is_dense(values) && job->line_index > 0;
    const line left = line_of(values, job->axis, job->line_index - spills);
    number carry = first_carry(job);
    for (int64_t i = begin; i < end; i++) {
        if (spills && isnan(get(left, i).f)) {
            put(job->out, i, real(NAN));
        } else {
            carry = scan_range(job, carry, i, i + 1);
        }
    }
}

const struct fault scan_by_key_faults[] = {
    FAULT(key_overwritten_by_earlier_tile, kernel, FROM_TILES(RESIDENT_TILES, 1),
          .source = "NVIDIA/thrust PR 1696"),
    FAULT(view_offset_ignored, kernel, FROM(2), .source = "arrayfire/arrayfire PR 3664"),
    FAULT(init_for_first_run_only, scan, FROM(2)),
    FAULT(init_lost_at_tile_start, scan, PAST_TILE),
    FAULT(head_at_tile_start_missed, starts_run, PAST_TILE),
    FAULT(head_at_tile_end_cuts_carry, scan, PAST_TILE),
    FAULT(carry_combined_on_the_right, scan, PAST_TILE),
    FAULT(carry_from_one_tile_only, carry, FROM_TILES(2, 1)),
    FAULT(i64_product_in_doubles, combine, FROM(1), .source = "pandas-dev/pandas PR 48138"),
    FAULT(compensation_spoils_infinity, scan, FROM(2), .source = "pandas-dev/pandas issue 43292"),
    FAULT(finite_seed, scan, FROM(1), .source = "NVIDIA/cudf issue 11352"),
    FAULT(zero_taken_for_identity, scan, PAST_TILE, .source = "uxlfoundation/oneDPL PR 1407"),
    FAULT(halo_key_in_32_bits, starts_run, PAST_TILE),
    FAULT(head_after_headless_tile_missed, starts_run, FROM_TILES(2, 1)),
    FAULT(carry_cancelled_by_product, scan, PAST_TILE),
    FAULT(distance_from_head_in_16_bits, scan, FROM(TWO_TO(16) + 1)),
    FAULT(carry_stored_in_input, after, FROM_TILES(32, 1),
          .source = "arrayfire/arrayfire issue 2680"),
    FAULT(lowest_i64_forces_doubles, after, FROM(2), .source = "pandas-dev/pandas PR 40767"),
    FAULT(nan_stays_in_its_place, scan, FROM(2), .source = "pandas-dev/pandas PR 41854"),
    FAULT(reversed_halo_key_from_wrong_side, starts_run, PAST_TILE),
    FAULT(head_nan_not_replaced, scan, FROM(2)),
    FAULT(skipping_sum_ignores_keys, starts_run, FROM(2), .source = "NVIDIA/cudf issue 23189"),
    FAULT(bytes_summed_in_a_byte, combine, FROM(1), .source = "pandas-dev/pandas PR 48070"),
    FAULT(ready_flag_in_top_key_bit, starts_run, PAST_TILE),
    FAULT(nan_spills_into_next_column, scan, FROM(2), .source = "pandas-dev/pandas PR 48064"),
    {0},
};
