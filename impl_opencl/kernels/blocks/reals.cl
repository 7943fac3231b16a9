/* Real elements as `reals`, which is a vector wherever `words` is. */
#include "number.cl"
#include "words.cl"

#if REAL_BYTES == 8
typedef WIDE(double) reals;
#define REAL_MAX DBL_MAX
#else
typedef WIDE(float) reals;
#define REAL_MAX FLT_MAX
#endif

#if WIDTH == 1
INLINE reals load_reals(stream s, long i, int count) { return load_number(s, i); }
INLINE void store_reals(stream s, long i, int count, reals x) { store_number(s, i, x); }
#elif REAL_BYTES == 8
INLINE reals load_reals(stream s, long i, int count) {
    return WIDE(as_double)(load_words(s, i, count));
}
INLINE void store_reals(stream s, long i, int count, reals x) {
    store_words(s, i, count, WIDE(as_ulong)(x));
}
#else
INLINE reals load_reals(stream s, long i, int count) {
    const words bits = load_words(s, i, count);
    if (s.format.size == 4) return WIDE(as_float)(bits);
    if (s.format.infinity == BF16_INFINITY) return WIDE(as_float)(bits << 16);
    const WIDE(ushort) halves = WIDE(convert_ushort)(bits);
    return WIDE(vload_half)(0, (const half *)&halves);
}

INLINE void store_reals(stream s, long i, int count, reals x) {
    words bits = WIDE(as_uint)(x);
    if (s.format.infinity == BF16_INFINITY) {
        bits = ROUND_TO_BF16(x, bits);
    } else if (s.format.size == 2) {
        WIDE(ushort) halves;
        WIDE(vstore_half)(x, 0, (half *)&halves);
        bits = TO_WORDS(halves);
    }
    store_words(s, i, count, bits);
}
#endif
