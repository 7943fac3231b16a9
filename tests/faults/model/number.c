#include "number.h"

#include <fp16.h>

#include <float.h>

static uint16_t bf16_from_float(float x) {
    const uint32_t bits = fp32_to_bits(x);
    if (isnan(x)) return (uint16_t)(bits >> 16 | 0x40);
    return (uint16_t)((bits + 0x7FFF + (bits >> 16 & 1)) >> 16);
}

uint64_t get_bits(line l, int64_t i) {
    const void *at = l.at + i * l.step;
    uint64_t bits = 0;
    switch (width_of(l.type)) {
    case 8: return *(const uint8_t *)at;
    case 16: return *(const uint16_t *)at;
    case 32: memcpy(&bits, at, 4); return bits;
    default: memcpy(&bits, at, 8); return bits;
    }
}

void put_bits(line l, int64_t i, uint64_t bits) {
    void *at = l.at + i * l.step;
    switch (width_of(l.type)) {
    case 8: *(uint8_t *)at = (uint8_t)bits; break;
    case 16: *(uint16_t *)at = (uint16_t)bits; break;
    case 32: memcpy(at, &bits, 4); break;
    default: memcpy(at, &bits, 8); break;
    }
}

number get(line l, int64_t i) {
    const void *at = l.at + i * l.step;
    switch (l.type) {
    case SEAM_I8: return whole(*(const int8_t *)at);
    case SEAM_U8: return whole(*(const uint8_t *)at);
    case SEAM_I16: return whole(*(const int16_t *)at);
    case SEAM_U16: return whole(*(const uint16_t *)at);
    case SEAM_I32: return whole(*(const int32_t *)at);
    case SEAM_U32: return whole(*(const uint32_t *)at);
    case SEAM_F16: return real(fp16_ieee_to_fp32_value(*(const uint16_t *)at));
    case SEAM_BF16: return real(fp32_from_bits((uint32_t)get_bits(l, i) << 16));
    case SEAM_F32: return real(*(const float *)at);
    case SEAM_F64: return real(*(const double *)at);
    case SEAM_C64: return (number){.f = *(const float *)at, .imag = ((const float *)at)[1]};
    case SEAM_C128: return (number){.f = *(const double *)at, .imag = ((const double *)at)[1]};
    default: return whole(*(const int64_t *)at);
    }
}

void put(line l, int64_t i, number x) {
    void *at = l.at + i * l.step;
    switch (l.type) {
    case SEAM_F16: put_bits(l, i, fp16_ieee_from_fp32_value((float)x.f)); break;
    case SEAM_BF16: put_bits(l, i, bf16_from_float((float)x.f)); break;
    case SEAM_F32: *(float *)at = (float)x.f; break;
    case SEAM_F64: *(double *)at = x.f; break;
    case SEAM_C64: memcpy(at, (float[]){(float)x.f, (float)x.imag}, 8); break;
    case SEAM_C128: memcpy(at, (double[]){x.f, x.imag}, 16); break;
    default: put_bits(l, i, x.u); break;
    }
}

number narrowed(seam_type type, number x) {
    _Alignas(double) char storage[16];
    const line cell = {storage, 0, 1, type};
    put(cell, 0, x);
    return get(cell, 0);
}

double as_tf32(double x) { return fp32_from_bits(fp32_to_bits((float)x) & ~UINT32_C(0x1FFF)); }

number from_double(seam_type type, double x) {
    if (!seam_is_integer(type)) return real(x);
    return x < 0 ? whole((int64_t)x) : (number){.u = (uint64_t)x};
}

double to_double(seam_type type, number x) {
    if (!seam_is_integer(type)) return x.f;
    return seam_is_signed(type) ? (double)x.i : (double)x.u;
}

number highest(seam_type type) {
    if (!seam_is_integer(type)) return real(INFINITY);
    return (number){.u = all_bits(type) >> seam_is_signed(type)};
}

number lowest(seam_type type) {
    if (!seam_is_integer(type)) return real(-INFINITY);
    return whole(seam_is_signed(type) ? -highest(type).i - 1 : 0);
}

number flushed(seam_type type, number x) {
    if (seam_is_integer(type)) return x;
    const bool is_double = type == SEAM_F64 || type == SEAM_C128;
    const double least_normal = type == SEAM_F16 ? 0x1p-14 : is_double ? DBL_MIN : FLT_MIN;
    if (fabs(x.f) < least_normal) x.f = 0;
    if (fabs(x.imag) < least_normal) x.imag = 0;
    return x;
}
