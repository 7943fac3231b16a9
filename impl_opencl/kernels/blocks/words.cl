/* The bits of elements, one at a time or as a vector. Whatever is built on `words` serves both.
 *
 * A GPU works on scalars. A CPU's compiler vectorises few of our loops, so there the host may ask
 * for vectors of ALONG consecutive elements of a line, or of one element from each of PACK
 * neighbouring lines. `word` is wide enough for an element and for an accumulator. */
#include "task.cl"

#define PASTE_TOKENS(a, b) a##b
#define PASTE(a, b) PASTE_TOKENS(a, b)
#if WIDTH == 1
#define WIDE(name) name
#define LOAD_COMPONENTS(array) (*(array))
#define STORE_COMPONENTS(x, array) (*(array) = (x))
#else
#define WIDE(name) PASTE(name, WIDTH)
#define LOAD_COMPONENTS(array) WIDE(vload)(0, array)
#define STORE_COMPONENTS(x, array) WIDE(vstore)(x, 0, array)
#endif

/* A comparison gives 1 for scalars and -1 for vectors, so a `mask` is only for ?:, && and ||. */
#if WORD_BYTES == 2
#define SIGNED_WORD short
#elif WORD_BYTES == 4
#define SIGNED_WORD int
#else
#define SIGNED_WORD long
#endif
typedef PASTE(u, SIGNED_WORD) word;
typedef WIDE(PASTE(u, SIGNED_WORD)) words;
typedef WIDE(SIGNED_WORD) mask;
#define TO_WORDS WIDE(PASTE(convert_u, SIGNED_WORD))
#define AS_WORDS WIDE(PASTE(as_u, SIGNED_WORD))
#define AS_SIGNED WIDE(PASTE(as_, SIGNED_WORD))

#if WIDTH == 1
INLINE int filled(const task *t, long i, long stop) { return 1; }
INLINE mask is_padding(int count) { return 0; }
INLINE words load_words(stream s, long i, int count) { return load_bits(s, i); }
INLINE void store_words(stream s, long i, int count, words bits) { store_bits(s, i, bits); }
#else
#define COMPONENTS_8 (0, 1, 2, 3, 4, 5, 6, 7)
#define COMPONENTS_16 (0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
#define COMPONENTS PASTE(COMPONENTS_, WIDTH)

/* How many components of the vector at position `i` hold elements, in a range up to `stop`. */
INLINE int filled(const task *t, long i, long stop) {
    return ALONG > 1 ? min(stop - i, (long)ALONG) : t->packed;
}

/* Packed lines never mix, so what pads them needs no masking. */
INLINE mask is_padding(int count) { return (words)COMPONENTS >= (word)(ALONG > 1 ? count : WIDTH); }

INLINE long component_stride(stream s) { return ALONG > 1 ? s.step : s.pitch; }

INLINE words gather_words(stream s, long first, int count) {
    word components[WIDTH];
    HOT_LOOP
    for (int k = 0; k < WIDTH; k++) {
        components[k] = bits_at(s, first + min(k, count - 1) * component_stride(s));
    }
    return LOAD_COMPONENTS(components);
}

/* Touches only `count` elements. The last of them fills the other components too. */
INLINE words load_words(stream s, long i, int count) {
    const long first = i * s.step;
    if (count < WIDTH) return gather_words(s, first, count);
    if (component_stride(s) != 1) return gather_words(s, first, WIDTH);
    if (s.format.size == 4) return TO_WORDS(WIDE(vload)(0, (global const uint *)s.start + first));
    if (s.format.size == 8) return TO_WORDS(WIDE(vload)(0, (global const ulong *)s.start + first));
    if (s.format.size == 2) return TO_WORDS(WIDE(vload)(0, (global const ushort *)s.start + first));
    return TO_WORDS(WIDE(vload)(0, s.start + first));
}

/* PoCL's vstore moves narrow components one by one. */
typedef WIDE(ushort) unaligned_shorts __attribute__((aligned(2)));
typedef WIDE(uchar) unaligned_bytes __attribute__((aligned(1)));

INLINE void store_words(stream s, long i, int count, words bits) {
    const long first = i * s.step;
    if (count < WIDTH || component_stride(s) != 1) {
        word components[WIDTH];
        STORE_COMPONENTS(bits, components);
        HOT_LOOP
        for (int k = 0; k < count; k++) {
            set_bits_at(s, first + k * component_stride(s), components[k]);
        }
    } else if (s.format.size == 4) {
        WIDE(vstore)(WIDE(convert_uint)(bits), 0, (global uint *)s.start + first);
    } else if (s.format.size == 8) {
        WIDE(vstore)(WIDE(convert_ulong)(bits), 0, (global ulong *)s.start + first);
    } else if (s.format.size == 2) {
        *(global unaligned_shorts *)((global ushort *)s.start + first) = WIDE(convert_ushort)(bits);
    } else {
        *(global unaligned_bytes *)(s.start + first) = WIDE(convert_uchar)(bits);
    }
}
#endif

/* The lines that a work-item has, which is how many results a reduction stores at once. */
INLINE int own_lines(const task *t) { return PACK > 1 ? t->packed : 1; }

/* Sets every component of `x` to the join, in order, of those that lie along a line. */
#if ALONG == 16
#define JOIN_COMPONENTS(x, join, t)                                                                \
    (x = join(t, x, x.s1133557799bbddff), x = join(t, x, x.s23236767ababefef),                     \
     x = join(t, x, x.s45674567cdefcdef), x = join(t, x, x.s89abcdef89abcdef).s0000000000000000)
#elif ALONG == 8
#define JOIN_COMPONENTS(x, join, t)                                                                \
    (x = join(t, x, x.s11335577), x = join(t, x, x.s23236767),                                     \
     x = join(t, x, x.s45674567).s00000000)
#else
#define JOIN_COMPONENTS(x, join, t) (x)
#endif
