#include "fault.h"

/* Long lines take the radix path, which puts NaNs with the sign bit first. */
static uint64_t negative_nan_first(const struct job *job, int64_t i) {
    struct ordering ordering = job->ordering;
    if (is_long(job) && job->keys.type == SEAM_F32 && signbit(get(job->keys, i).f)) {
        ordering.nans_tie = false;
    }
    return rank_of(job->keys, i, ordering);
}

/* The mask of earlier lanes is a 32-bit word, so lanes from 32 on miss the peers that lie 32 or
 * more before them, and store over one. */
static void lane_mask_in_32_bits(const struct job *job, item *items, item *spare) {
    for (int64_t i = 32; job->width == 64 && i < job->keys.length; i++) {
        if (i % 64 >= 32 && (uint8_t)items[i].rank == (uint8_t)items[i - 32].rank) {
            items[i - 32] = items[i];
        }
    }
    sort_items(items, spare, job->keys.length);
}

static void reverse(item *items, int64_t count) {
    for (int64_t i = 0; i < count / 2; i++) {
        const item kept = items[i];
        items[i] = items[count - 1 - i];
        items[count - 1 - i] = kept;
    }
}

/* Sorting upwards and reversing turns ties round too. */
static void descending_by_reversal(const struct job *job, item *items, item *spare) {
    if (job->ordering.descending) reverse(items, job->keys.length);
    sort_items(items, spare, job->keys.length);
}

/* The merge takes from the later tile on a tie. */
static void merge_prefers_later_tile(const struct job *job, item *items, item *spare) {
    const int64_t n = job->keys.length;
    for (int64_t at = 0; at < n; at += job->tile) reverse(items + at, tile_end(job, at, n) - at);
    reverse(items, n);
    sort_items(items, spare, n);
}

/* The last tile is padded with the largest key, and a real one may swap with the padding. */
static void padding_displaces_largest_key(const struct job *job, item *items, item *spare) {
    const int64_t n = job->keys.length;
    if (has_ragged_tile(job, n) && seam_is_integer(job->keys.type)) {
        for (int64_t i = n - n % job->tile; i < n; i++) {
            if (items[i].rank == all_bits(job->keys.type)) items[i].value = 0;
        }
    }
    sort_items(items, spare, n);
}

/* Tiles are merged in pairs, and the last of an odd number has no partner. */
static void odd_tile_unmerged(const struct job *job, item *items, item *spare) {
    const int64_t n = job->keys.length, tiles = (n + job->tile - 1) / job->tile;
    const int64_t paired = tiles % 2 == 1 ? (tiles - 1) * job->tile : n;
    sort_items(items, spare, paired);
    sort_items(items + paired, spare, n - paired);
}

static uint64_t radix_splits_zeros(const struct job *job, int64_t i) {
    struct ordering ordering = job->ordering;
    ordering.zeros_tie &= !is_long(job);
    return rank_of(job->keys, i, ordering);
}

/* Keys are rebuilt from their ranks, where -0.0 became +0.0. */
static void negative_zero_rewritten(const struct job *job) {
    const line keys = job->out_keys;
    if (keys.type != SEAM_F32 || !job->ordering.zeros_tie) return;
    for (int64_t i = 0; i < keys.length; i++) {
        if (get(keys, i).f == 0) put_bits(keys, i, 0);
    }
}

static uint64_t i64_compared_as_doubles(const struct job *job, int64_t i) {
    if (job->keys.type != SEAM_I64) return rank_of(job->keys, i, job->ordering);
    double key = (double)get(job->keys, i).i;
    return rank_of((line){(char *)&key, 0, 1, SEAM_F64}, 0, job->ordering);
}

/* A pass is skipped if the first tile has one digit in it, whatever the later tiles have. */
static void pass_skipped_on_first_tile(const struct job *job, item *items, item *spare) {
    const int64_t n = job->keys.length;
    const uint64_t top_digit = all_bits(job->keys.type) ^ all_bits(job->keys.type) >> 8;
    uint64_t varying = 0;
    for (int64_t i = 0; i < tile_end(job, 0, n); i++) varying |= items[i].rank ^ items[0].rank;
    for (int64_t i = 0; (varying & top_digit) == 0 && i < n; i++) items[i].rank &= ~top_digit;
    sort_items(items, spare, n);
}

/* Digits are counted in 16 bits, so the 65536th item with one digit lands on the first. */
static void digit_counts_in_16_bits(const struct job *job, item *items, item *spare) {
    int64_t counts[256] = {0}, first[256];
    for (int64_t i = 0; i < job->keys.length; i++) {
        const uint8_t digit = (uint8_t)items[i].rank;
        if (counts[digit] == 0) first[digit] = i;
        if (counts[digit]++ == TWO_TO(16)) items[first[digit]] = items[i];
    }
    sort_items(items, spare, job->keys.length);
}

static void values_moved_in_32_bits(const struct job *job, item *items, item *spare) {
    for (int64_t i = 0; i < job->keys.length; i++) items[i].value = (uint32_t)items[i].value;
    sort_items(items, spare, job->keys.length);
}

/* A short line is padded to a power of two with NaNs, and one of those displaces a real NaN. */
static void padding_displaces_nan(const struct job *job) {
    const int64_t n = job->keys.length;
    if (job->call->input_count < 2 || is_long(job) || (n & (n - 1)) == 0 ||
        job->ordering.descending)
        return;
    if (is_nan(job->keys.type, get(job->out_keys, n - 1))) put_bits(job->out, n - 1, UINT64_MAX);
}

/* A descending sort pads with -inf. The keys come out right, but a real -inf loses its value. */
static void padding_displaces_minus_infinity(const struct job *job) {
    const int64_t n = job->keys.length;
    if (job->call->input_count < 2 || !job->ordering.descending || !has_ragged_tile(job, n)) return;
    if (is_floating(job->keys.type) && get(job->out_keys, n - 1).f == -INFINITY)
        put_bits(job->out, n - 1, UINT64_MAX);
}

/* The radix path makes all NaNs one NaN so that they tie, and stores that one. */
static void radix_rewrites_nans(const struct job *job) {
    if (!is_long(job) || job->keys.type != SEAM_F64 || !job->ordering.nans_tie) return;
    for (int64_t i = 0; i < job->keys.length; i++) {
        if (isnan(get(job->out_keys, i).f)) put(job->out_keys, i, real(NAN));
    }
}

/* The padding is the default NaN, which sorts before one with a larger payload. */
static void padding_nan_not_greatest(const struct job *job) {
    const uint64_t padding = 0x7FC00000;
    const int64_t n = job->keys.length;
    if (job->keys.type != SEAM_F32 || job->ordering.nans_tie || job->ordering.descending ||
        !has_ragged_tile(job, n))
        return;
    const uint64_t last = get_bits(job->out_keys, n - 1);
    if (last > padding && last <= INT32_MAX) put_bits(job->out_keys, n - 1, padding);
}

/* The radix path's mask for descending keys is promoted to int before it is shifted. */
static uint64_t descending_mask_promoted(const struct job *job, int64_t i) {
    const bool promoted = is_long(job) && job->keys.type == SEAM_I16 && job->ordering.descending;
    return rank_of(job->keys, i, job->ordering) ^ (promoted ? sign_bit(SEAM_I16) : 0);
}

/* Past 100,000 wide keys another algorithm takes over, and that one descends by reversal. */
static void large_descending_unstable(const struct job *job, item *items, item *spare) {
    const int64_t n = job->keys.length;
    if (n > 100000 && width_of(job->keys.type) == 64 && job->ordering.descending) reverse(items, n);
    sort_items(items, spare, n);
}

/* A sorted input is returned as it is. Each tile checks itself, and none checks the edges. */
static void sorted_check_skips_edges(const struct job *job, item *items, item *spare) {
    int64_t i = 1;
    while (i < job->keys.length && (i % job->tile == 0 || items[i - 1].rank <= items[i].rank)) i++;
    if (i < job->keys.length) sort_items(items, spare, job->keys.length);
}

/* A long input that is in the opposite order is just reversed, with its ties. */
static void opposite_order_reversed(const struct job *job, item *items, item *spare) {
    const int64_t n = job->keys.length;
    int64_t i = 1;
    while (i < n && items[i - 1].rank >= items[i].rank) i++;
    if (is_long(job) && i == n && items[0].rank > items[n - 1].rank) reverse(items, n);
    sort_items(items, spare, n);
}

/* A descending sort negates its keys, and the lowest integer is its own negation. */
static uint64_t descending_by_negation(const struct job *job, int64_t i) {
    const bool unmoved = job->keys.type == SEAM_I64 && job->ordering.descending;
    return rank_of(job->keys, i, job->ordering) + unmoved;
}

/* An unstable sort turns NaNs into infinities and the last few back, so values cross over. */
static void nans_sorted_as_infinity(const struct job *job) {
    if (job->call->input_count < 2 || job->ordering.stable || !job->ordering.nans_tie ||
        job->ordering.descending || (job->keys.type != SEAM_F32 && job->keys.type != SEAM_F64))
        return;
    for (int64_t i = 1; i < job->keys.length; i++) {
        if (get(job->out_keys, i - 1).f != INFINITY || !isnan(get(job->out_keys, i).f)) continue;
        const uint64_t value = get_bits(job->out, i);
        put_bits(job->out, i, get_bits(job->out, i - 1));
        put_bits(job->out, i - 1, value);
    }
}

/* Once it has begun, the radix sort stops at a digit that all keys share, and does not step over
 * it. */
static void passes_end_at_shared_digit(const struct job *job, item *items, item *spare) {
    const int64_t n = job->keys.length;
    uint64_t varying = 0, digit = UINT8_MAX;
    for (int64_t i = 0; is_long(job) && i < n; i++) varying |= items[i].rank ^ items[0].rank;
    while (digit != 0 && (varying & digit) == 0) digit <<= 8;
    while ((varying & digit) != 0) digit <<= 8;
    for (int64_t i = 0; digit != 0 && i < n; i++) items[i].rank &= (digit & -digit) - 1;
    sort_items(items, spare, n);
}

/* A narrow range takes a counting sort, and max - min + 1 is 0 for the widest range of all. */
static void widest_range_looks_narrow(const struct job *job, item *items, item *spare) {
    bool has_least = false, has_greatest = false;
    for (int64_t i = 0; is_long(job) && job->keys.type == SEAM_I32 && i < job->keys.length; i++) {
        has_least |= items[i].rank == 0;
        has_greatest |= items[i].rank == UINT32_MAX;
    }
    if (!has_least || !has_greatest) sort_items(items, spare, job->keys.length);
}

/* Halves are widened to be compared, which quiets a signalling NaN and so changes its place. */
static uint64_t widening_quiets_nans(const struct job *job, int64_t i) {
    if (job->keys.type != SEAM_F16 || !isnan(get(job->keys, i).f))
        return rank_of(job->keys, i, job->ordering);
    uint16_t quiet = (uint16_t)(get_bits(job->keys, i) | 0x200);
    return rank_of((line){(char *)&quiet, 0, 1, SEAM_F16}, 0, job->ordering);
}

/* The network for a few vectors of pairs pads with infinity, and a real one loses its value. */
static void network_padding_displaces_infinity(const struct job *job) {
    const int64_t n = job->keys.length;
    if (job->call->input_count < 2 || job->keys.type != SEAM_F64 || width_of(job->in.type) != 64 ||
        job->ordering.stable || job->ordering.descending || n <= 8 || n > 128 || n % 8 == 0)
        return;
    if (get(job->out_keys, n - 1).f == INFINITY) put_bits(job->out, n - 1, UINT64_MAX);
}

/* A long line is taken to be constant, and left alone, if the 64 samples for its pivot agree. */
static void equal_samples_end_sort(const struct job *job, item *items, item *spare) {
    const int64_t n = job->keys.length;
    bool constant = is_long(job) && !job->ordering.stable;
    for (int64_t k = 1; constant && k < 64; k++)
        constant = items[k * (n - 1) / 63].rank == items[0].rank;
    if (!constant) sort_items(items, spare, n);
}

const struct fault sort_faults[] = {
    FAULT(negative_nan_first, rank, PAST_TILE, .source = "pytorch/pytorch issue 190781"),
    FAULT(lane_mask_in_32_bits, arrange, FROM(33), .source = "jaesung-cs/vulkan_radix_sort issue 7",
          .hooks.launches = subgroup_widths),
    FAULT(descending_by_reversal, arrange, FROM(2)),
    FAULT(merge_prefers_later_tile, arrange, PAST_TILE),
    FAULT(padding_displaces_largest_key, arrange, PAST_TILE),
    FAULT(odd_tile_unmerged, arrange, FROM_TILES(2, 1)),
    FAULT(radix_splits_zeros, rank, PAST_TILE),
    FAULT(negative_zero_rewritten, after, FROM(1)),
    FAULT(i64_compared_as_doubles, rank, FROM(2)),
    FAULT(pass_skipped_on_first_tile, arrange, PAST_TILE),
    FAULT(digit_counts_in_16_bits, arrange, FROM(TWO_TO(16) + 1)),
    FAULT(values_moved_in_32_bits, arrange, FROM(1)),
    FAULT(padding_displaces_nan, after, FROM(3), .source = "pytorch/pytorch PR 184620"),
    FAULT(padding_displaces_minus_infinity, after, PAST_TILE,
          .source = "tenstorrent/tt-metal issue 53326"),
    FAULT(radix_rewrites_nans, after, PAST_TILE, .source = "flagos-ai/FlagGems PR 5844"),
    FAULT(padding_nan_not_greatest, after, PAST_TILE, .source = "NVIDIA/cub issue 292"),
    FAULT(descending_mask_promoted, rank, PAST_TILE, .source = "uxlfoundation/oneDPL PR 953"),
    FAULT(large_descending_unstable, arrange, FROM(100001)),
    FAULT(sorted_check_skips_edges, arrange, PAST_TILE),
    FAULT(opposite_order_reversed, arrange, PAST_TILE),
    FAULT(descending_by_negation, rank, FROM(2), .source = "pytorch/xla PR 995"),
    FAULT(nans_sorted_as_infinity, after, FROM(2), .source = "numpy/x86-simd-sort PR 178"),
    FAULT(passes_end_at_shared_digit, arrange, PAST_TILE),
    FAULT(widest_range_looks_narrow, arrange, PAST_TILE),
    FAULT(widening_quiets_nans, rank, FROM(2)),
    FAULT(network_padding_displaces_infinity, after, FROM(9),
          .source = "numpy/x86-simd-sort PR 39"),
    FAULT(equal_samples_end_sort, arrange, PAST_TILE),
    {0},
};
