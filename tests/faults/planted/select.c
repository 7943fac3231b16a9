#include "fault.h"

static int64_t kept_in(const struct job *job, int64_t begin, int64_t end) {
    int64_t kept = 0;
    for (int64_t i = begin; i < end; i++) kept += plain_keeps(job, i);
    return kept;
}

/* Stores what is kept of [begin, end) from `to` on, and returns how many that is. */
static int64_t move_kept(const struct job *job, int64_t begin, int64_t end, int64_t to) {
    int64_t kept = 0;
    for (int64_t i = begin; i < end; i++) {
        if (plain_keeps(job, i)) put_bits(job->out, to + kept++, get_bits(job->in, i));
    }
    return kept;
}

static bool positions_in_a_byte(struct job *job) {
    uint8_t to = 0;
    for (int64_t i = 0; i < job->in.length; i++) to += move_kept(job, i, i + 1, to);
    put(job->count, 0, whole(to));
    return true;
}

/* A tile publishes its count before it has loaded its items, and the next may store over them. */
static bool count_published_before_load(struct job *job) {
    const int64_t n = job->in.length;
    int64_t to = 0;
    if (!is_in_place(job)) return false;
    for (int64_t at = 0; at < n;) {
        const int64_t middle = tile_end(job, at, n), first_kept = kept_in(job, at, middle);
        const int64_t end = one_in(16, job, at) ? tile_end(job, middle, n) : middle;
        const int64_t second_kept = move_kept(job, middle, end, to + first_kept);
        to += move_kept(job, at, middle, to) + second_kept;
        at = end;
    }
    put(job->count, 0, whole(to));
    return true;
}

static bool flag_low_bit_only(const struct job *job, int64_t i) {
    return get_bits(job->flags, i) & 1;
}

static bool flag_as_signed_char(const struct job *job, int64_t i) {
    return (int8_t)get_bits(job->flags, i) > 0;
}

/* A trip through a wider float register quiets a signalling NaN. */
static void signalling_nan_quieted(const struct job *job) {
    for (int64_t i = 0; job->out.type == SEAM_F32 && i < get(job->count, 0).i; i++) {
        if (isnan(get(job->out, i).f)) put_bits(job->out, i, get_bits(job->out, i) | 0x400000);
    }
}

/* Values are added into a zeroed output, and 0.0 + -0.0 is 0.0. */
static void negative_zero_lost(const struct job *job) {
    for (int64_t i = 0; job->out.type == SEAM_F64 && i < get(job->count, 0).i; i++) {
        if (get(job->out, i).f == 0) put(job->out, i, real(0));
    }
}

static bool skip_count(const struct job *job) {
    move_kept(job, 0, job->in.length, 0);
    return true;
}

/* Only the path for a partial tile stores the count. */
static bool full_last_tile_leaves_count(struct job *job) {
    return job->in.length > 0 && job->in.length % job->tile == 0 && skip_count(job);
}

/* A tile that keeps nothing returns early, though it is the last and owes the count. */
static bool idle_last_tile_leaves_count(struct job *job) {
    const int64_t n = job->in.length;
    return n > job->tile && kept_in(job, (n - 1) / job->tile * job->tile, n) == 0 &&
           skip_count(job);
}

/* A tile's count has just enough bits for a position in the tile, and none for "all of it". */
static bool full_tile_counts_as_none(struct job *job) {
    const int64_t n = job->in.length;
    int64_t to = 0;
    for (int64_t at = 0; at < n; at += job->tile) {
        to += move_kept(job, at, tile_end(job, at, n), to) % job->tile;
    }
    put(job->count, 0, whole(to));
    return true;
}

/* The tiles' counts are scanned by one block, and there may be more of them than it holds. */
static bool offsets_restart(struct job *job) {
    const int64_t n = job->in.length, span = job->tile * job->tile;
    int64_t kept = 0;
    for (int64_t at = 0; at < n; at += span) kept += move_kept(job, at, smaller(at + span, n), 0);
    put(job->count, 0, whole(kept));
    return true;
}

static void count_as_int(const struct job *job) {
    put(job->count, 0, narrowed(SEAM_I32, get(job->count, 0)));
}

/* The count is stored as 32 bits, and the other half keeps what was there. */
static bool count_half_written(struct job *job) {
    job->count.type = SEAM_U32;
    return false;
}

/* The warps' counts are scanned bit by bit, over five bits, and a full warp's 32 has six. */
static bool full_warp_adds_no_offset(struct job *job) {
    const int64_t n = job->in.length;
    int64_t to = 0;
    for (int64_t at = 0; at < n; at += 32) to += move_kept(job, at, smaller(at + 32, n), to) % 32;
    put(job->count, 0, whole(kept_in(job, 0, n)));
    return true;
}

/* In place, a tile that keeps everything is left where it is, though earlier ones have shrunk. */
static bool kept_tile_not_moved(struct job *job) {
    const int64_t n = job->in.length;
    int64_t to = 0;
    if (!is_in_place(job)) return false;
    for (int64_t at = 0; at < n; at += job->tile) {
        const int64_t end = tile_end(job, at, n);
        to += kept_in(job, at, end) == job->tile ? job->tile : move_kept(job, at, end, to);
    }
    put(job->count, 0, whole(to));
    return true;
}

/* A tile that keeps nothing publishes its zero as a full prefix, where the look-back stops. */
static bool empty_tile_ends_look_back(struct job *job) {
    const int64_t n = job->in.length;
    int64_t to = 0;
    for (int64_t at = 0; at < n; at += job->tile) {
        const int64_t kept = move_kept(job, at, tile_end(job, at, n), to);
        to = kept == 0 && at + job->tile < n ? 0 : to + kept;
    }
    put(job->count, 0, whole(to));
    return true;
}

/* 16-bit values are stored in pairs, so a tile that starts at an odd place clears the one before.
 */
static void paired_store_clears_neighbour(const struct job *job) {
    const int64_t n = job->in.length;
    for (int64_t at = 0, to = 0; width_of(job->in.type) == 16 && at < n; at += job->tile) {
        const int64_t kept = kept_in(job, at, tile_end(job, at, n));
        if (kept > 0 && to % 2 == 1) put_bits(job->out, to - 1, 0);
        to += kept;
    }
}

/* The mask for a vector's store is (1 << kept) - 1, which is 0 once all 32 or 64 lanes are kept. */
static bool full_vector_not_stored(struct job *job) {
    if (width_of(job->in.type) > 16 || !is_contiguous(job->in)) return false;
    const int64_t n = job->in.length, lanes = 512 / width_of(job->in.type);
    int64_t to = 0;
    for (int64_t at = 0; at < n; at += lanes) {
        const int64_t end = smaller(at + lanes, n);
        to += kept_in(job, at, end) == lanes ? lanes : move_kept(job, at, end, to);
    }
    put(job->count, 0, whole(to));
    return true;
}

/* The count is the sum of the flags, as if each were 0 or 1. */
static void flags_summed_for_count(const struct job *job) {
    int64_t sum = 0;
    for (int64_t i = 0; i < job->flags.length; i++) sum += get(job->flags, i).i;
    put(job->count, 0, whole(sum));
}

/* A tile that keeps few wide values claims their places with an atomic, in no set order. */
static void sparse_tile_loses_order(const struct job *job) {
    if (width_of(job->in.type) != 64) return;
    for (int64_t at = 0, to = 0; at + job->tile <= job->in.length; at += job->tile) {
        const int64_t kept = kept_in(job, at, at + job->tile);
        if (kept >= 2 && kept <= larger(job->tile / 32, 2) && one_in(4, job, at)) {
            const uint64_t first = get_bits(job->out, to);
            put_bits(job->out, to, get_bits(job->out, to + 1));
            put_bits(job->out, to + 1, first);
        }
        to += kept;
    }
}

/* One group clears the count while the others add to it, so a group's share may be lost. */
static void count_cleared_late(const struct job *job) {
    const int64_t n = job->in.length;
    if (n <= job->tile || !one_in(16, job, 0)) return;
    const int64_t lost = kept_in(job, job->tile, tile_end(job, job->tile, n));
    put(job->count, 0, whole(get(job->count, 0).i - lost));
}

/* 64-bit values are compressed eight at a time, and the last vector is stored whole. That passes
 * the end of the output only if nearly everything was kept. */
static void last_vector_stored_whole(const struct job *job) {
    const int64_t n = job->in.length;
    if (width_of(job->in.type) == 64 && n > job->tile && is_contiguous(job->in) && n % 8 != 0 &&
        !is_in_place(job) && kept_in(job, 0, n - n % 8) + 8 > n) {
        store_past_end(job->call->outputs);
    }
}

/* The look-back takes a window of 32 tiles that sums to zero for the start of the input. */
static bool empty_window_ends_look_back(struct job *job) {
    const int64_t n = job->in.length;
    int64_t to = 0;
    for (int64_t at = 0, idle = 0; at < n; at += job->tile) {
        const int64_t end = tile_end(job, at, n);
        const int64_t kept = move_kept(job, at, end, idle >= 32 ? 0 : to);
        idle = kept == 0 ? idle + 1 : 0;
        to += kept;
    }
    put(job->count, 0, whole(to));
    return true;
}

const struct fault select_faults[] = {
    FAULT(positions_in_a_byte, kernel, FROM(256), .source = "ROCm/AMDMIGraphX PR 4919"),
    FAULT(count_published_before_load, kernel, PAST_TILE, .source = "NVIDIA/cccl PR 1782"),
    FAULT(flag_low_bit_only, keeps, FROM(1)),
    FAULT(flag_as_signed_char, keeps, FROM(1)),
    FAULT(signalling_nan_quieted, after, FROM(1)),
    FAULT(negative_zero_lost, after, FROM(1)),
    FAULT(full_last_tile_leaves_count, kernel, FROM_TILES(1, 0)),
    FAULT(idle_last_tile_leaves_count, kernel, PAST_TILE),
    FAULT(full_tile_counts_as_none, kernel, FROM_TILES(1, 0)),
    FAULT(offsets_restart, kernel, PAST_TILE_SQUARED),
    FAULT(count_as_int, after, FROM(TWO_TO(31))),
    FAULT(count_half_written, kernel, FROM(1)),
    FAULT(full_warp_adds_no_offset, kernel, FROM(33), .source = "knotman90/cuStreamComp issue 1"),
    FAULT(kept_tile_not_moved, kernel, FROM_TILES(2, 0)),
    FAULT(empty_tile_ends_look_back, kernel, FROM_TILES(2, 1)),
    FAULT(paired_store_clears_neighbour, after, PAST_TILE),
    FAULT(full_vector_not_stored, kernel, FROM(32), .source = "bochs-emu/Bochs PR 850"),
    FAULT(flags_summed_for_count, after, FROM(1), .source = "pytorch/pytorch issue 87206"),
    FAULT(sparse_tile_loses_order, after, FROM_TILES(1, 0)),
    FAULT(count_cleared_late, after, PAST_TILE, .source = "openvinotoolkit/openvino PR 16116"),
    FAULT(last_vector_stored_whole, after, PAST_TILE),
    FAULT(empty_window_ends_look_back, kernel, FROM_TILES(33, 1)),
    {0},
};
