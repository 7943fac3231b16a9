/* The kernels that read keys of one type. Define SUFFIX, KEY (unsigned) and FLOATING. */

SPECIALISED KEY NAMED(ordinal)(KEY bits, const ordering *order) {
    const KEY sign = (KEY)1 << (8 * sizeof(KEY) - 1);
    if (FLOATING) {
        const bool nan = (KEY)(bits & ~sign) > (KEY)order->infinity;
        bits = bits == (KEY)order->merged_zero ? 0 : bits;
        bits = (bits & sign) != 0 ? (KEY)~bits : (KEY)(bits | sign);
        bits = nan ? (KEY)-1 : bits;
    }
    return bits ^ (KEY)order->flip;
}

static bit_census NAMED(census)(ordering order, const void *keys, int64_t count) {
    const KEY *key = keys;
    KEY any = NAMED(ordinal)(key[count - 1], &order);
    KEY all = any;
    KEY descents = 0;
#pragma omp simd reduction(| : any, descents) reduction(& : all)
    for (int64_t i = 0; i < count - 1; i++) {
        const KEY ordinal = NAMED(ordinal)(key[i], &order);
        any |= ordinal;
        all &= ordinal;
        descents |= ordinal > NAMED(ordinal)(key[i + 1], &order) ? (KEY)-1 : 0;
    }
    return (bit_census){any, all, descents != 0};
}

static void NAMED(digits)(ordering order, uint32_t *digits, const void *keys, int64_t count,
                          digit by) {
    const uint32_t mask = (1U << by.bits) - 1;
#pragma omp simd
    for (int64_t i = 0; i < count; i++) {
        digits[i] = (uint32_t)(NAMED(ordinal)(((const KEY *)keys)[i], &order) >> by.shift) & mask;
    }
}

static void NAMED(ranks)(ordering order, int64_t *ranks, const void *keys, int64_t count) {
    enum { STEP = 8 };
    KEY ordinals[SORT_BY_RANK] = {0};
    for (int64_t i = 0; i < count; i++) {
        ordinals[i] = NAMED(ordinal)(((const KEY *)keys)[i], &order);
    }
    for (int first = 0; first < count; first += STEP) {
        KEY before[STEP] = {0};
        for (int other = 0; other < count; other++) {
#pragma omp simd
            for (int k = 0; k < STEP; k++) {
                const KEY mine = ordinals[first + k];
                before[k] +=
                    (ordinals[other] < mine) | ((ordinals[other] == mine) & (other < first + k));
            }
        }
        for (int k = 0; k < STEP; k++) ranks[first + k] = (int64_t)before[k];
    }
}

static int64_t NAMED(neighbours)(ordering order, const void *keys, int64_t count, int shift,
                                 bool tied) {
    KEY previous = NAMED(ordinal)(*(const KEY *)keys, &order) >> shift;
    for (int64_t i = 1; i < count; i++) {
        const KEY next = NAMED(ordinal)(((const KEY *)keys)[i], &order) >> shift;
        if ((next == previous) == tied) return i - 1;
        previous = next;
    }
    return count - 1;
}

static void NAMED(fill)(void *keys, int64_t count, uint64_t bits) {
#pragma omp simd
    for (int64_t i = 0; i < count; i++) ((KEY *)keys)[i] = (KEY)bits;
}

static const struct ordinal_kernels NAMED(kernels) = {NAMED(census), NAMED(digits), NAMED(ranks),
                                                      NAMED(neighbours), NAMED(fill)};

#undef KEY
#undef SUFFIX
