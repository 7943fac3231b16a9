/* Scaled by a power of two, both limits are integers, and a sample's position among the bins is a
 * fraction over their difference, `width`. Unless it is whole, it lies at least 1 / width short of
 * the next edge. So a slope and an intercept that are rounded up, by less than that in all, give
 * the right floor. */
#include "exact_bins.h"

#include <math.h>
#include <stdbool.h>

typedef __int128 i128;
typedef unsigned __int128 u128;

/* Two's complement, least significant first: the 277 bits that floats span, times 2^64 bins. */
enum { WORDS = 6 };
typedef struct wide {
    u64 words[WORDS];
} wide;

static wide shifted(i128 value, int shift) {
    wide w;
    for (int i = 0; i < WORDS; i++) {
        const int low = 64 * i - shift; /* the bit of `value` that starts this word */
        if (low < 0) {
            w.words[i] = low > -64 ? (u64)value << -low : 0;
        } else {
            w.words[i] = (u64)(value >> (low < 127 ? low : 127));
        }
    }
    return w;
}

static wide minus(wide a, wide b) {
    u64 borrow = 0;
    for (int i = 0; i < WORDS; i++) {
        const u128 difference = (u128)a.words[i] - b.words[i] - borrow;
        a.words[i] = (u64)difference;
        borrow = (u64)(difference >> 127);
    }
    return a;
}

static void multiply_add(u64 *words, i64 count, u64 factor, u64 carry) {
    for (int i = 0; i < count; i++) {
        const u128 product = (u128)words[i] * factor + carry;
        words[i] = (u64)product;
        carry = (u64)(product >> 64);
    }
}

static int bit_length(wide w) {
    for (int i = WORDS - 1; i >= 0; i--) {
        if (w.words[i] != 0) return 64 * (i + 1) - __builtin_clzll(w.words[i]);
    }
    return 0;
}

/* The first fixed-point number above top * bins / bottom, by long division. */
static fixed_point ratio_above(wide top, i64 bins, wide bottom, i64 fraction_words) {
    multiply_add(top.words, WORDS, bins, 0);
    u64 quotient[MAX_FRACTION_WORDS + 1] = {0};
    wide remainder = {{0}};
    for (int bit = bit_length(top) - 1; bit >= -64 * fraction_words; bit--) {
        multiply_add(remainder.words, WORDS, 2, bit >= 0 && (top.words[bit / 64] >> bit % 64 & 1));
        const wide reduced = minus(remainder, bottom);
        const bool fits = reduced.words[WORDS - 1] >> 63 == 0;
        if (fits) remainder = reduced;
        multiply_add(quotient, fraction_words + 1, 2, fits);
    }
    multiply_add(quotient, fraction_words + 1, 1, 1);
    fixed_point result = {.whole = quotient[fraction_words]};
    for (int i = 0; i < fraction_words; i++) result.fraction[i] = quotient[i];
    return result;
}

static int fraction_bits(double limit) {
    int bits = 0;
    while (ldexp(limit, bits) != floor(ldexp(limit, bits))) bits++;
    return bits;
}

static wide scaled(double limit, int scale) {
    const double whole = ldexp(limit, scale);
    const int shift = fabs(whole) < 0x1p64 ? 0 : ilogb(whole) - 63;
    return shifted((i128)ldexp(whole, -shift), shift);
}

static i128 near_integers(double limit) { return (i128)fmax(-0x1p65, fmin(limit, 0x1p65)); }

void set_exact_bins(histogram_params *params, format element, float min, float max) {
    const i128 type_min = -(i128)element.sign;
    const i128 type_max = type_min + (((i128)1 << 8 * element.size) - 1);
    i128 lowest = near_integers(ceilf(min));
    i128 highest = params->open ? near_integers(ceilf(max)) - 1 : near_integers(floorf(max));
    integer_bins *out = &params->integer;
    if (lowest > type_max || highest < type_min) {
        /* Every sample is outside, on one side: in an end bin, or in an empty range. */
        *out = (integer_bins){.lowest = !params->clamps,
                              .highest = params->clamps ? UINT64_MAX : 0,
                              .intercept.whole = lowest > type_max ? 0 : params->bins - 1};
        return;
    }
    if (lowest < type_min) lowest = type_min;
    if (highest > type_max) highest = type_max;
    out->lowest = (u64)(lowest - type_min);
    out->highest = (u64)(highest - type_min);

    const int min_bits = fraction_bits(min), max_bits = fraction_bits(max);
    const int scale = min_bits > max_bits ? min_bits : max_bits;
    const wide start = scaled(min, scale), width = minus(scaled(max, scale), start);
    const int distance_bits = bit_length(shifted(highest > lowest ? highest - lowest : 0, 0));
    out->fraction_words = (distance_bits + bit_length(width) + 63) / 64;
    out->slope = ratio_above(shifted(1, scale), params->bins, width, out->fraction_words);
    out->intercept =
        ratio_above(minus(shifted(lowest, scale), start), params->bins, width, out->fraction_words);
}
