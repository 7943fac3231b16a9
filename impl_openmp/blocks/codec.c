#include "blocks/codec.h"

#include <fp16.h>
#include <math.h>

/* NOLINTBEGIN(readability-duplicate-include) */
#define SUFFIX 16
#define WORD uint16_t
#define SIGNED int16_t
#include "blocks/codec.inc"

#define SUFFIX 32
#define WORD uint32_t
#define SIGNED int32_t
#define REAL float
#include "blocks/codec.inc"

#define SUFFIX 64
#define WORD uint64_t
#define SIGNED int64_t
#define REAL double
#include "blocks/codec.inc"
/* NOLINTEND(readability-duplicate-include) */

#define FOR_WIDTH(name, c) ((c)->value_size == 2 ? name##_16 : is_wide(c) ? name##_64 : name##_32)

static bool is_wide(const codec *c) { return c->value_size == 8 * c->parts; }
static uint64_t sign_bit(int64_t size) { return UINT64_C(1) << (8 * size - 1); }

static element word(const codec *c, uint64_t bits) {
    element made = {.bytes = {0}};
    if (is_wide(c)) {
        made.u64 = bits;
    } else if (c->value_size == 2) {
        made.u16 = (uint16_t)bits;
    } else {
        made.u32 = (uint32_t)bits;
    }
    return made;
}

/* The bits of `x`, which is exact in `type`. For a complex type, of its real part. */
static uint64_t bits_of(seam_type type, double x) {
    if (seam_is_integer(type)) return x < 0 ? (uint64_t)(int64_t)x : (uint64_t)x;
    if (type == SEAM_F64 || type == SEAM_C128) return (element){.f64 = x}.u64;
    if (type == SEAM_F16) return fp16_ieee_from_fp32_value((float)x);
    return (element){.f32 = (float)x}.u32 >> (type == SEAM_BF16 ? 16 : 0);
}

static void choose_arithmetic(codec *c, seam_type input, const seam_fold *fold) {
    const seam_type type = seam_accumulator(input);
    const bool sum = fold->combine == SEAM_SUM;
    const monoid_kind on_integers = sum ? ADD_INTEGERS : MULTIPLY_INTEGERS;
    const monoid_kind on_floats = sum ? ADD_FLOATS : MULTIPLY_FLOATS;
    const double identity = sum ? 0 : 1;
    c->widen = value_widener(input);
    c->monoid = monoid_of(seam_is_integer(type) ? on_integers : on_floats, is_wide(c) ? 8 : 4);
    c->start = word(c, bits_of(type, fold->has_init ? fold->init : identity));
    if (fold->nan == SEAM_NAN_SKIP || fold->nan == SEAM_NAN_REPLACE) {
        c->encode = is_wide(c) ? replace_nan_64 : replace_nan_32;
        c->nan = word(c, bits_of(type, fold->nan == SEAM_NAN_SKIP ? identity : fold->nan_value));
    }
}

/* `all` is `any` of the zeros, inverted. */
static void choose_truth(codec *c, seam_type input, const seam_fold *fold) {
    const bool wide = c->input_size == 8;
    c->value_size = 4;
    c->encode = wide ? test_nonzero_64 : test_nonzero_32;
    c->magnitude = seam_is_integer(input) ? UINT64_MAX : ~sign_bit(wide ? 8 : 4);
    c->monoid = monoid_of(fold->combine == SEAM_COUNT ? ADD_INTEGERS : GREATEST_SIGNED, 4);
    c->flip = fold->combine == SEAM_ALL;
    c->decode = fold->combine == SEAM_ALL ? flip_bits_32 : NULL;
    c->start = word(c, fold->has_init ? bits_of(SEAM_U32, fold->init) ^ c->flip : 0);
}

static void choose_integer_order(codec *c, seam_type input, const seam_fold *fold) {
    const uint64_t largest = UINT64_MAX >> (64 - 8 * c->input_size + seam_is_signed(input));
    const uint64_t lowest = seam_is_signed(input) ? ~largest : 0;
    const bool min = fold->combine == SEAM_MIN;
    const bool fills_sign_bit = !seam_is_signed(input) && c->input_size == c->value_size;
    c->flip = (fills_sign_bit ? sign_bit(c->value_size) : 0) ^ (min ? UINT64_MAX : 0);
    if (c->flip != 0) c->encode = c->decode = FOR_WIDTH(flip_bits, c);
    const uint64_t identity = min ? largest : lowest;
    c->start = word(c, (fold->has_init ? bits_of(input, fold->init) : identity) ^ c->flip);
}

/* The highest and the lowest key both decode to a NaN: one that always wins, one that never does.
 */
static void choose_float_order(codec *c, seam_type input, const seam_fold *fold) {
    const uint64_t winning_nan = sign_bit(c->value_size) - 1;
    c->flip = fold->combine == SEAM_MIN ? sign_bit(c->value_size) : 0;
    c->infinity = infinity_bits(input);
    c->encode = FOR_WIDTH(float_to_key, c);
    c->decode = FOR_WIDTH(key_to_float, c);
    c->nan = word(c, winning_nan);
    c->start = word(c, fold->nan == SEAM_NAN_SKIP_UNLESS_ALL ? -winning_nan : -c->infinity);
    if (fold->has_init) {
        const element init = word(c, bits_of(input, fold->init));
        c->encode(&c->start, &init, 1, c);
    }
    if (fold->nan == SEAM_NAN_SKIP) c->nan = word(c, -c->infinity);
    if (fold->nan == SEAM_NAN_SKIP_UNLESS_ALL) c->nan = word(c, -winning_nan);
}

codec codec_of(seam_type input, const seam_fold *fold) {
    const seam_type output = seam_fold_type(fold->combine, input);
    codec c = {.widen = bits_widener(input),
               .narrow = value_narrower(output),
               .input_size = (int64_t)seam_type_size(input),
               .value_size = (int64_t)seam_type_size(seam_accumulator(input)),
               .output_size = (int64_t)seam_type_size(output),
               .parts = seam_is_complex(input) ? 2 : 1};
    switch (fold->combine) {
    case SEAM_SUM:
    case SEAM_PRODUCT: choose_arithmetic(&c, input, fold); break;
    case SEAM_MIN:
    case SEAM_MAX:
        if (c.input_size == 2) {
            c.widen = c.narrow = NULL;
            c.value_size = 2;
        }
        c.monoid = monoid_of(GREATEST_SIGNED, c.value_size);
        (seam_is_integer(input) ? choose_integer_order : choose_float_order)(&c, input, fold);
        break;
    case SEAM_LAST_NONZERO:
        c.monoid = monoid_of(LAST_NONZERO, c.value_size);
        c.start = word(&c, fold->has_init ? bits_of(input, fold->init) : 0);
        break;
    default: choose_truth(&c, input, fold); break;
    }
    return c;
}
