/* Floating-point arithmetic. The forms marked .approx give the correctly rounded value, which is
 * within their bounds but is not a GPU's bits. */
#include "emulator/ptx/instructions/formats.h"
#include "emulator/ptx/instructions/lanewise.h"

#include <fenv.h>

typedef double formula(const instruction *in, double a, double b, double c, rounding mode);

/* Any format, rounding and modifier. Formats narrower than a double are computed in a double, and
 * rounded once more; for these formulas that gives the same bits as rounding once. */
static void apply(warp *w, const instruction *in, lane_mask lanes, formula *compute) {
    static const int host_modes[] = {
        [TO_ZERO] = FE_TOWARDZERO, [DOWNWARD] = FE_DOWNWARD, [UPWARD] = FE_UPWARD};
    const type_facts *t = type_of(in, 0);
    const float_rules rules = float_rules_of(in);
    const bool needs_host_mode = t->bits == 64 && rules.rounding != TO_NEAREST;
    if (needs_host_mode) fesetround(host_modes[rules.rounding]);
    FOR_LANES(lane, lanes) {
        uint64_t result = 0;
        for (int shift = 0; shift < t->bits; shift += element_bits(t)) {
            double sources[3] = {0};
            for (int i = 0; i < in->source_count; i++)
                sources[i] = float_decode(source_row(w, in, i)[lane] >> shift, t, rules.flushes);
            result |= float_encode(compute(in, sources[0], sources[1], sources[2], rules.rounding),
                                   t, &rules)
                      << shift;
        }
        result_row(w, in, 0)[lane] = result;
    }
    if (needs_host_mode) fesetround(FE_TONEAREST);
}

#define FORMULA(name, ...)                                                                         \
    static double name##_formula(G_GNUC_UNUSED const instruction *in, double a,                    \
                                 G_GNUC_UNUSED double b, G_GNUC_UNUSED double c,                   \
                                 G_GNUC_UNUSED rounding mode) {                                    \
        return __VA_ARGS__;                                                                        \
    }                                                                                              \
    static void name(warp *w, const instruction *in, lane_mask lanes) {                            \
        apply(w, in, lanes, name##_formula);                                                       \
    }

static bool is_double(const instruction *in) { return in->types[0] == TYPE_f64; }

/* A NaN loses unless .NaN is given, and -0 is less than +0. */
static inline double extreme(bool keeps_nan, double a, double b, bool wants_less) {
    if (isnan(a) || isnan(b)) return keeps_nan ? a + b : isnan(a) ? b : a;
    const bool is_a_less = a < b || (a == b && signbit(a));
    return is_a_less == wants_less ? a : b;
}

/* div.approx multiplies by the reciprocal, which is flushed for the largest divisors. */
static double approximate_quotient(double a, double b) {
    return fabs(b) > 0x1p126 ? a * copysign(0, b) : a / b;
}

FORMULA(add, is_double(in) ? a + b : sum_for_rounding(a, b, mode))
FORMULA(subtract, is_double(in) ? a - b : sum_for_rounding(a, -b, mode))
FORMULA(multiply, (a * b))
FORMULA(multiply_add, is_double(in) ? fma(a, b, c) : sum_for_rounding(a *b, c, mode))
FORMULA(divide, HAS(in, approx) ? approximate_quotient(a, b) : a / b)
FORMULA(negate, -a)
FORMULA(absolute, fabs(a))
FORMULA(minimum, extreme(HAS(in, NaN), a, b, true))
FORMULA(maximum, extreme(HAS(in, NaN), a, b, false))
FORMULA(reciprocal, 1 / a)
FORMULA(square_root, sqrt(a))
FORMULA(reciprocal_root, 1 / sqrt(a))
FORMULA(sine, sin(a))
FORMULA(cosine, cos(a))
FORMULA(logarithm, log2(a))
FORMULA(power_of_two, exp2(a))
FORMULA(hyperbolic_tangent, tanh(a))

LANEWISE(add_f32, f32_bits(as_f32(a) + as_f32(b)))
LANEWISE(subtract_f32, f32_bits(as_f32(a) - as_f32(b)))
LANEWISE(multiply_f32, f32_bits(as_f32(a) * as_f32(b)))
LANEWISE(multiply_add_f32, f32_bits(fmaf(as_f32(a), as_f32(b), as_f32(c))))
LANEWISE(divide_f32, f32_bits(as_f32(a) / as_f32(b)))
LANEWISE(minimum_f32, f32_bits((float)extreme(false, as_f32(a), as_f32(b), true)))
LANEWISE(maximum_f32, f32_bits((float)extreme(false, as_f32(a), as_f32(b), false)))
LANEWISE(add_f64, f64_bits(as_f64(a) + as_f64(b)))
LANEWISE(subtract_f64, f64_bits(as_f64(a) - as_f64(b)))
LANEWISE(multiply_f64, f64_bits(as_f64(a) * as_f64(b)))
LANEWISE(multiply_add_f64, f64_bits(fma(as_f64(a), as_f64(b), as_f64(c))))
LANEWISE(flip_sign, a ^ (t.mask / 2 + 1))
LANEWISE(clear_sign, (a & t.mask / 2))
LANEWISE(copy_sign, (b & t.mask / 2) | (a & ~(t.mask / 2)))

#define HALVES "f16|f16x2|bf16|bf16x2"
#define SINGLE_RULES "[" ROUNDINGS "] [ftz] [sat]"

const opcode float_opcodes[] = {
    {"add", "f32", "[rn]", "dss", add_f32},
    {"add", "f64", "[rn]", "dss", add_f64},
    {"add", "f32|f64|" HALVES, SINGLE_RULES, "dss", add},
    {"sub", "f32", "[rn]", "dss", subtract_f32},
    {"sub", "f64", "[rn]", "dss", subtract_f64},
    {"sub", "f32|f64|" HALVES, SINGLE_RULES, "dss", subtract},
    {"mul", "f32", "[rn]", "dss", multiply_f32},
    {"mul", "f64", "[rn]", "dss", multiply_f64},
    {"mul", "f32|f64|" HALVES, SINGLE_RULES, "dss", multiply},
    {"fma", "f32", "rn", "dsss", multiply_add_f32},
    {"fma", "f64", "rn", "dsss", multiply_add_f64},
    {"fma", "f32|f64|" HALVES, ROUNDINGS " [ftz] [sat|relu]", "dsss", multiply_add},
    {"mad", "f32|f64", ROUNDINGS " [ftz] [sat]", "dsss", multiply_add},
    {"div", "f32", "rn|full", "dss", divide_f32},
    {"div", "f32|f64", ROUNDINGS "|full|approx [ftz]", "dss", divide},
    {"neg", "f32|f64", "", "ds", flip_sign},
    {"neg", "f32|" HALVES, "[ftz]", "ds", negate},
    {"abs", "f32|f64", "", "ds", clear_sign},
    {"abs", "f32|" HALVES, "[ftz]", "ds", absolute},
    {"copysign", "f32|f64", "", "dss", copy_sign},
    {"min", "f32", "", "dss", minimum_f32},
    {"min", "f32|f64|" HALVES, "[ftz] [NaN]", "dss", minimum},
    {"max", "f32", "", "dss", maximum_f32},
    {"max", "f32|f64|" HALVES, "[ftz] [NaN]", "dss", maximum},
    {"rcp", "f32|f64", ROUNDINGS "|approx [ftz]", "ds", reciprocal},
    {"sqrt", "f32|f64", ROUNDINGS "|approx [ftz]", "ds", square_root},
    {"rsqrt", "f32|f64", "approx [ftz]", "ds", reciprocal_root},
    {"sin", "f32", "approx [ftz]", "ds", sine},
    {"cos", "f32", "approx [ftz]", "ds", cosine},
    {"lg2", "f32", "approx [ftz]", "ds", logarithm},
    {"ex2", "f32|" HALVES, "approx [ftz]", "ds", power_of_two},
    {"tanh", "f32|" HALVES, "approx", "ds", hyperbolic_tangent},
    {0},
};
