/* The coders for one width. Define SUFFIX (16, 32 or 64), WORD, SIGNED, and REAL if C has one. */

#define SIGN ((WORD)((WORD)1 << (SUFFIX - 1)))

static void NAMED(flip_bits)(void *to, const void *from, int64_t count, const codec *with) {
    const WORD flip = (WORD)with->flip;
#pragma omp simd
    for (int64_t i = 0; i < count; i++) ((WORD *)to)[i] = ((const WORD *)from)[i] ^ flip;
}

/* Sign and magnitude become two's complement, in which the two zeros tie. */
static void NAMED(float_to_key)(void *to, const void *from, int64_t count, const codec *with) {
    const WORD flip = (WORD)with->flip;
    const SIGNED infinity = (SIGNED)with->infinity;
    const SIGNED nan = *(const SIGNED *)&with->nan;
#pragma omp simd
    for (int64_t i = 0; i < count; i++) {
        const SIGNED bits = (SIGNED)(((const WORD *)from)[i] ^ flip);
        const SIGNED magnitude = (SIGNED)(bits & ~SIGN);
        const SIGNED key = bits < 0 ? -magnitude : magnitude;
        ((SIGNED *)to)[i] = magnitude > infinity ? nan : key;
    }
}

static void NAMED(key_to_float)(void *to, const void *from, int64_t count, const codec *with) {
    const WORD flip = (WORD)with->flip;
#pragma omp simd
    for (int64_t i = 0; i < count; i++) {
        const WORD key = ((const WORD *)from)[i];
        ((WORD *)to)[i] = ((SIGNED)key < 0 ? SIGN | -key : key) ^ flip;
    }
}

#ifdef REAL
static void NAMED(test_nonzero)(void *to, const void *from, int64_t count, const codec *with) {
    const WORD magnitude = (WORD)with->magnitude;
    const uint32_t if_zero = (uint32_t)with->flip;
#pragma omp simd
    for (int64_t i = 0; i < count; i++) {
        ((uint32_t *)to)[i] = (((const WORD *)from)[i] & magnitude) == 0 ? if_zero : if_zero ^ 1;
    }
}

static void NAMED(replace_nan)(void *to, const void *from, int64_t count, const codec *with) {
    const REAL replacement = *(const REAL *)&with->nan;
    const REAL *x = from;
    REAL *y = to;
    if (with->parts == 1) {
#pragma omp simd
        for (int64_t i = 0; i < count; i++) y[i] = isnan(x[i]) ? replacement : x[i];
        return;
    }
#pragma omp simd
    for (int64_t i = 0; i < count; i++) {
        const REAL real = x[2 * i];
        const REAL imaginary = x[2 * i + 1];
        y[2 * i] = isunordered(real, imaginary) ? replacement : real;
        y[2 * i + 1] = isunordered(real, imaginary) ? 0 : imaginary;
    }
}
#endif

#undef SIGN
#undef REAL
#undef SIGNED
#undef WORD
#undef SUFFIX
