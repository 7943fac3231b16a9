#include "fault.h"

/* `init` is taken for the operator's neutral value, so every tile starts from it. */
static number init_in_every_tile(const struct job *job, number carry, int64_t at) {
    (void)at;
    return combine(job, first_carry(job), carry);
}

static number operands_swapped(const struct job *job, number earlier, number later) {
    return plain_combine(job, later, earlier);
}

/* An exclusive scan is an inclusive one stored a place later, over inputs that are yet to be read.
 */
static bool shifted_store_in_place(struct job *job) {
    if (!job->fold.exclusive || !is_in_place(job) || job->in.length == 0) return false;
    put(job->out, 0, first_carry(job));
    job->out = slice(job->out, 1, job->out.length);
    job->in.length--;
    job->fold.exclusive = false;
    return false;
}

static number tile_offset_one_early(const struct job *job, number carry, int64_t at) {
    if (job->fold.exclusive) put(job->out, at - 1, combine(job, carry, get(job->out, at - 1)));
    return carry;
}

/* The look-back reads one window of 32 tiles, and stops though none of them had a full prefix. */
static number look_back_stops_at_one_window(const struct job *job, number carry, int64_t at) {
    if (at != 33 * job->tile || is_in_place(job)) return carry;
    return fold_range(job, first_carry(job), job->tile, at);
}

/* The tiles' totals are scanned in tiles too, whose own totals are not. */
static number third_level_missing(const struct job *job, number carry, int64_t at) {
    return at % (job->tile * job->tile) == 0 ? first_carry(job) : carry;
}

/* The exclusive sum is the inclusive one less the element, which fails at an infinity. */
static void exclusive_by_subtraction(const struct job *job, int64_t begin, int64_t end) {
    if (!job->fold.exclusive || job->fold.combine != SEAM_SUM || job->in.type != SEAM_F32) {
        plain_scan(job, begin, end);
        return;
    }
    double total = first_carry(job).f;
    for (int64_t i = begin; i < end; i++) {
        const double x = lifted(job, i).f;
        total += x;
        put(job->out, i, real(total - x));
    }
}

/* Only the path for a partial tile clears the carry for the next line. */
static void carry_leaks_into_next_line(const struct job *job, int64_t begin, int64_t end) {
    static number left_over;
    const bool leaks = job->line_index > 0 && end % job->tile == 0;
    left_over = scan_range(job, leaks ? left_over : first_carry(job), begin, end);
}

static number carry_in_input_type(const struct job *job, number carry, int64_t at) {
    (void)at;
    return job->in.type == SEAM_I16 || job->in.type == SEAM_U16 ? narrowed(job->in.type, carry)
                                                                : carry;
}

/* Tiles are joined with fmax, which drops a NaN. */
static number carry_drops_nan(const struct job *job, number carry, int64_t at) {
    (void)at;
    return job->fold.combine == SEAM_MAX && is_nan(job->in.type, carry) ? job->identity : carry;
}

/* Long lines are stored four elements at a time, the last store too. */
static void vector_store_past_end(const struct job *job) {
    const int64_t n = job->out.length;
    if (n > job->tile && n % 4 == 3 && job->line_count == 1) put(job->out, n, get(job->out, n - 1));
}

static size_t flag_per_tile(const seam_call *call, int64_t tile) {
    return (seam_element_count(call->inputs) + tile - 1) / tile;
}

/* One block of 256 threads clears the flags, so later tiles find a predecessor ready that is not.
 */
static number flags_partly_cleared(const struct job *job, number carry, int64_t at) {
    uint8_t *flags = seam_data(&job->call->scratch);
    const int64_t previous = at / job->tile - 1;
    const bool stale = previous >= 256 && flags[previous] != 0;
    flags[previous] = 1;
    return stale ? job->identity : carry;
}

static size_t flag_per_full_tile(const seam_call *call, int64_t tile) {
    return seam_element_count(call->inputs) / tile;
}

/* The scratch size rounds the number of tiles down. */
static number scratch_one_flag_short(const struct job *job, number carry, int64_t at) {
    ((uint8_t *)seam_data(&job->call->scratch))[at / job->tile] = 1;
    return carry;
}

/* The pass that adds the totals rounds a line's tiles down, and so runs out in the later lines. */
static number later_lines_miss_totals(const struct job *job, number carry, int64_t at) {
    const bool later = job->line_count > 1 && job->line_index >= job->line_count / 2;
    const bool missed = later && is_last_axis(job) && !is_in_full_tile(job, at, job->in.length);
    return missed ? first_carry(job) : carry;
}

/* A tile reads the element before its start, over which a result has been stored. */
static number boundary_read_after_store(const struct job *job, number carry, int64_t at) {
    if (!job->fold.exclusive || !is_in_place(job)) return carry;
    return combine(job, get(job->out, at - 1), lifted(job, at - 1));
}

/* The one-tile kernel takes n <= T, but is given `init` for an inclusive scan only if n < T. */
static bool one_full_tile_lacks_init(struct job *job) {
    if (job->in.length == job->tile && !job->fold.exclusive) job->fold.has_init = false;
    return false;
}

/* An exclusive scan reads n - 1 elements, and its totals are sized for that many. */
static number exclusive_lone_element_uncarried(const struct job *job, number carry, int64_t at) {
    return job->fold.exclusive && at == job->in.length - 1 ? first_carry(job) : carry;
}

/* A published total of zero is taken to mean that there is none. */
static number zero_product_not_carried(const struct job *job, number carry, int64_t at) {
    (void)at;
    return job->fold.combine == SEAM_PRODUCT && is_zero(job->out.type, carry) ? job->identity
                                                                              : carry;
}

/* Down columns, a 64-bit carry is shuffled as two ints and joined with the low one sign-extended.
 */
static number carry_halves_joined_signed(const struct job *job, number carry, int64_t at) {
    (void)at;
    if (job->in.type == SEAM_U64 && columns_of(job) > 1) carry.i |= (int32_t)carry.u;
    return carry;
}

/* Very long lines go to a library's plain sum, which knows nothing of skipping. */
static bool long_sum_keeps_nan(struct job *job) {
    if (job->in.length >= TWO_TO(20) && job->fold.combine == SEAM_SUM &&
        job->fold.nan == SEAM_NAN_SKIP) {
        job->fold.nan = SEAM_NAN_PROPAGATE;
    }
    return false;
}

/* An exclusive scan takes a tile's last result for its total, which leaves out its last element. */
static number last_result_taken_for_total(const struct job *job, number carry, int64_t at) {
    return job->fold.exclusive ? get(job->out, at - 1) : carry;
}

/* `init` reaches the kernel as an int, even for 64-bit integers. */
static bool init_passed_as_int(struct job *job) {
    if (job->out.type == SEAM_I64) job->fold.init = (int32_t)(int64_t)job->fold.init;
    return false;
}

/* A published prefix of all ones is the mark for "nothing yet", and is passed over. */
static number all_ones_prefix_passed_over(const struct job *job, number carry, int64_t at) {
    (void)at;
    const bool marked =
        job->in.type == SEAM_U32 && job->fold.combine == SEAM_MAX && carry.u == UINT32_MAX;
    return marked ? job->identity : carry;
}

/* The flag for "only NaNs so far" stays in its tile, so the next one starts from an infinity. */
static number only_nans_so_far_not_carried(const struct job *job, number carry, int64_t at) {
    (void)at;
    if (job->fold.nan != SEAM_NAN_SKIP_UNLESS_ALL || !isnan(carry.f)) return carry;
    return real(job->fold.combine == SEAM_MIN ? INFINITY : -INFINITY);
}

/* The running minimum is a bare comparison, which steps over a NaN. */
static number minimum_steps_over_nan(const struct job *job, number x) {
    const bool bare = job->in.type == SEAM_F32 && job->fold.combine == SEAM_MIN &&
                      job->fold.nan == SEAM_NAN_PROPAGATE;
    return bare && isnan(x.f) ? job->identity : plain_lift(job, x);
}

/* The tiles' totals are not scanned, so each tile gets only that of the one before. */
static number totals_not_scanned(const struct job *job, number carry, int64_t at) {
    if (job->in.type != SEAM_F32 || job->fold.combine != SEAM_SUM || is_in_place(job)) return carry;
    return fold_range(job, first_carry(job), at - job->tile, at);
}

/* Long columns of 16-bit elements have their totals taken after the tiles are scanned. In place,
 * that reads results, which for an exclusive scan lack the tile's last element. */
static number column_totals_read_from_results(const struct job *job, number carry, int64_t at) {
    const bool reread = is_in_place(job) && job->fold.exclusive && columns_of(job) > 1 &&
                        width_of(job->in.type) == 16;
    return reread ? fold_range(job, job->identity, 0, at) : carry;
}

const struct fault scan_faults[] = {
    FAULT(init_in_every_tile, carry, PAST_TILE, .source = "JuliaGPU/CUDA.jl issue 1227"),
    FAULT(operands_swapped, combine, FROM(1), .source = "JuliaGPU/AcceleratedKernels.jl issue 67"),
    FAULT(shifted_store_in_place, kernel, FROM(2), .source = "AdaptiveCpp/AdaptiveCpp issue 1440"),
    FAULT(tile_offset_one_early, carry, PAST_TILE, .source = "arrayfire/arrayfire PR 2366"),
    FAULT(look_back_stops_at_one_window, carry, FROM_TILES(33, 1)),
    FAULT(third_level_missing, carry, PAST_TILE_SQUARED),
    FAULT(exclusive_by_subtraction, scan, FROM(1)),
    FAULT(carry_leaks_into_next_line, scan, FROM_TILES(2, 0)),
    FAULT(carry_in_input_type, carry, PAST_TILE),
    FAULT(carry_drops_nan, carry, PAST_TILE),
    FAULT(vector_store_past_end, after, PAST_TILE),
    FAULT(flags_partly_cleared, carry, FROM_TILES(257, 1), .hooks.scratch_size = flag_per_tile),
    FAULT(scratch_one_flag_short, carry, PAST_TILE, .hooks.scratch_size = flag_per_full_tile),
    FAULT(later_lines_miss_totals, carry, FROM_TILES(2, 2),
          .source = "JuliaGPU/CUDA.jl issue 1810"),
    FAULT(boundary_read_after_store, carry, PAST_TILE, .source = "kokkos/kokkos PR 9078"),
    FAULT(one_full_tile_lacks_init, kernel, FROM_TILES(1, 0)),
    FAULT(exclusive_lone_element_uncarried, carry, PAST_TILE),
    FAULT(zero_product_not_carried, carry, PAST_TILE),
    FAULT(carry_halves_joined_signed, carry, FROM_TILES(2, 2)),
    FAULT(long_sum_keeps_nan, kernel, FROM(TWO_TO(20))),
    FAULT(last_result_taken_for_total, carry, PAST_TILE,
          .source = "JuliaGPU/AcceleratedKernels.jl issue 127"),
    FAULT(init_passed_as_int, kernel, FROM(1)),
    FAULT(all_ones_prefix_passed_over, carry, PAST_TILE),
    FAULT(only_nans_so_far_not_carried, carry, PAST_TILE),
    FAULT(minimum_steps_over_nan, lift, FROM(1), .source = "ml-explore/mlx issue 4044"),
    FAULT(totals_not_scanned, carry, FROM_TILES(2, 1),
          .source = "modular/mojo-gpu-puzzles issue 81"),
    FAULT(column_totals_read_from_results, carry, FROM_TILES(2, 2)),
    {0},
};
