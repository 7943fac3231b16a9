/* Floats of every format, by way of doubles, under each of PTX's roundings. */
#ifndef SEAM_PTX_FORMATS_H
#define SEAM_PTX_FORMATS_H

#include "emulator/ptx/parse/kernel.h"

#include <math.h>

typedef enum rounding { TO_NEAREST, TO_NEAREST_AWAY, TO_ZERO, DOWNWARD, UPWARD } rounding;

/* What an instruction's modifiers ask of its floats. */
typedef struct float_rules {
    rounding rounding;
    bool flushes, saturates, rectifies, stays_finite;
} float_rules;

float_rules float_rules_of(const instruction *in);

static inline float as_f32(uint64_t bits) {
    const union {
        uint32_t bits;
        float value;
    } both = {(uint32_t)bits};
    return both.value;
}

static inline double as_f64(uint64_t bits) {
    const union {
        uint64_t bits;
        double value;
    } both = {bits};
    return both.value;
}

/* A GPU's arithmetic gives one NaN in 32 bits, whatever went in. */
static inline uint64_t f32_bits(float value) {
    const union {
        float value;
        uint32_t bits;
    } both = {value};
    return isnan(value) ? INT32_MAX : both.bits;
}

static inline uint64_t f64_bits(double value) {
    const union {
        double value;
        uint64_t bits;
    } both = {value};
    return both.bits;
}

/* Of one element: 16 for a pair of halves. */
static inline int element_bits(const type_facts *type) {
    return type->exponent_bits + type->mantissa_bits == 15 ? 16 : type->bits;
}

double float_decode(uint64_t bits, const type_facts *type, bool flushes);
uint64_t float_encode(double value, const type_facts *type, const float_rules *rules);

/* The sum rounded to odd, which a second rounding to a narrower format cannot tell from exact. */
double sum_for_rounding(double a, double b, rounding mode);

#endif
