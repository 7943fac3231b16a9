/* gradient's arithmetic for one floating type. Define SUFFIX and REAL. */

/* (after - before) * scale. A large output bypasses the cache from its first aligned element. */
static void NAMED(subtract)(const difference *request) {
    typedef REAL vector __attribute__((vector_size(VECTOR_BYTES)));
    enum { LANES = VECTOR_BYTES / sizeof(REAL), STEP = CACHE_LINE / sizeof(REAL) };
    const difference r = *request;
    const REAL *after = r.after;
    const REAL *before = r.before;
    const REAL scale = (REAL)r.scale;
    const int64_t count = r.bytes / (int64_t)sizeof(REAL);
    REAL *to = r.to;
    int64_t i = 0;
    for (; r.stream && i < count && !is_vector_aligned(to + i); i++) {
        to[i] = (after[i] - before[i]) * scale;
    }
    for (; i + STEP <= count; i += STEP) {
        prefetch(after + i, r.lead);
#pragma GCC unroll 4
        for (int k = 0; k < STEP; k += LANES) {
            const vector x = (vector)load_raw(after + i + k) - (vector)load_raw(before + i + k);
            store_raw(to + i + k, (raw_vector)(x * scale), r.stream);
        }
    }
    for (; i < count; i++) to[i] = (after[i] - before[i]) * scale;
}

/* after - before for one element in every `stride` bytes, of which there are `r->bytes` in all. */
static void NAMED(subtract_sparsely)(const difference *r, int64_t size, int64_t stride) {
    for (int64_t part = 0; part < size; part += sizeof(REAL)) {
        for (int64_t at = part; at < r->bytes; at += stride) {
            *(REAL *)((char *)r->to + at) = *(const REAL *)((const char *)r->after + at) -
                                            *(const REAL *)((const char *)r->before + at);
        }
    }
}

#undef REAL
#undef SUFFIX
