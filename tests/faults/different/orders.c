/* Other orders of evaluation, each with the narrowest accumulator that is allowed. */
#include "kind.h"

enum { LANES = 32, SCAN_BLOCK = 16 };

/* Rounds every step to the output's type. Signed integers saturate, as they never overflow. */
static number narrowest(const struct job *job, number a, number b) {
    const seam_type type = job->out.type;
    const seam_combine how = job->fold.combine;
    if (how != SEAM_SUM && how != SEAM_PRODUCT) return plain_combine(job, a, b);
    if (!seam_is_signed(type)) return narrowed(type, plain_combine(job, a, b));
    const __int128 exact = how == SEAM_SUM ? (__int128)a.i + b.i : (__int128)a.i * b.i;
    if (exact > highest(type).i) return highest(type);
    return exact < lowest(type).i ? lowest(type) : whole((int64_t)exact);
}

static bool commutes(const struct job *job) { return job->fold.combine != SEAM_LAST_NONZERO; }

static number sequential(const struct job *job, int64_t begin, int64_t end) {
    return fold_range(job, job->identity, begin, end);
}

static number reversed(const struct job *job, int64_t begin, int64_t end) {
    number total = job->identity;
    while (end > begin) total = combine(job, lifted(job, --end), total);
    return total;
}

static number pairwise(const struct job *job, int64_t begin, int64_t end) {
    if (end - begin == 1) return lifted(job, begin);
    const int64_t middle = begin + (end - begin) / 2;
    return combine(job, pairwise(job, begin, middle), pairwise(job, middle, end));
}

static number strided(const struct job *job, int64_t begin, int64_t end) {
    if (!commutes(job)) return sequential(job, begin, end);
    number total = job->identity;
    for (int64_t lane = begin; lane < smaller(begin + LANES, end); lane++) {
        number own = job->identity;
        for (int64_t i = lane; i < end; i += LANES) own = combine(job, own, lifted(job, i));
        total = combine(job, total, own);
    }
    return total;
}

/* As atomics would. An odd step visits every residue of a power of two once. */
static number shuffled(const struct job *job, int64_t begin, int64_t end) {
    if (!commutes(job)) return pairwise(job, begin, end);
    uint64_t period = 1;
    while (period < (uint64_t)(end - begin)) period *= 2;
    const uint64_t step = noise(job, begin) | 1;
    number total = job->identity;
    for (uint64_t k = 0; k < period; k++) {
        const int64_t i = begin + (int64_t)(((step >> 32) + k * step) % period);
        if (i < end) total = combine(job, total, lifted(job, i));
    }
    return total;
}

/* Whether `x` drives a sum up, or a product away from zero. */
static bool grows(const struct job *job, number x) {
    const double value = to_double(job->out.type, x);
    return job->fold.combine == SEAM_PRODUCT ? fabs(value) > 1 : value > 0;
}

/* The worst order for overflow and rounding: nothing cancels until the last step. */
static number signs_apart(const struct job *job, int64_t begin, int64_t end) {
    if (!commutes(job)) return sequential(job, begin, end);
    number sides[2] = {job->identity, job->identity};
    for (int64_t i = begin; i < end; i++) {
        const number x = lifted(job, i);
        number *side = &sides[grows(job, x)];
        *side = combine(job, *side, x);
    }
    return combine(job, sides[0], sides[1]);
}

/* More precision than was asked for, rounded once. */
static number extended(const struct job *job, int64_t begin, int64_t end) {
    if (job->fold.combine != SEAM_SUM || job->in.type != SEAM_F64) {
        return plain_fold(job, begin, end);
    }
    long double total = 0;
    for (int64_t i = begin; i < end; i++) total += lifted(job, i).f;
    return real((double)total);
}

typedef void block_scan(const struct job *job, number *block, int count);

/* Scans each block on its own, and only then brings in the carry and `init`. */
static void scan_blocks(const struct job *job, int64_t begin, int64_t end, block_scan *scan_block) {
    number carry = first_carry(job), block[SCAN_BLOCK];
    for (int64_t at = begin; at < end; at += SCAN_BLOCK) {
        const int count = (int)smaller(SCAN_BLOCK, end - at);
        for (int i = 0; i < count; i++) block[i] = lifted(job, at + i);
        scan_block(job, block, count);
        for (int i = 0; i < count; i++) {
            const int last = i - job->fold.exclusive;
            put(job->out, at + i, last < 0 ? carry : combine(job, carry, block[last]));
        }
        carry = combine(job, carry, block[count - 1]);
    }
}

static void kogge_stone_block(const struct job *job, number *block, int count) {
    for (int reach = 1; reach < count; reach *= 2) {
        for (int i = count - 1; i >= reach; i--)
            block[i] = combine(job, block[i - reach], block[i]);
    }
}

static void kogge_stone(const struct job *job, int64_t begin, int64_t end) {
    scan_blocks(job, begin, end, kogge_stone_block);
}

/* Each prefix is folded afresh from its end, so neighbouring results share no rounding. */
static void look_back_block(const struct job *job, number *block, int count) {
    for (int i = count - 1; i > 0; i--) {
        for (int k = i - 1; k >= 0; k--) block[i] = combine(job, block[k], block[i]);
    }
}

static void look_back(const struct job *job, int64_t begin, int64_t end) {
    scan_blocks(job, begin, end, look_back_block);
}

const struct kind order_kinds[] = {
    {"sequential", REDUCTIONS " " SCANS, .hooks = {.fold = sequential, .combine = narrowest}},
    {"reversed", REDUCTIONS, .hooks = {.fold = reversed, .combine = narrowest}},
    {"pairwise", REDUCTIONS " " SEGMENTS, .hooks = {.fold = pairwise, .combine = narrowest}},
    {"strided", REDUCTIONS, .hooks = {.fold = strided, .combine = narrowest}},
    {"shuffled", REDUCTIONS " " SEGMENTS, .hooks = {.fold = shuffled, .combine = narrowest}},
    {"signs_apart", REDUCTIONS " " SEGMENTS, .hooks = {.fold = signs_apart, .combine = narrowest}},
    {"kogge_stone", SCANS, .hooks = {.scan = kogge_stone, .combine = narrowest}},
    {"look_back", SCANS, .hooks = {.scan = look_back, .combine = narrowest}},
    {"wide_accumulators", REDUCTIONS " " SCANS, .hooks = {.fold = extended}},
    {0},
};
