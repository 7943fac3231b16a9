/* Floating-point elements. `real` is float or double, by REAL_BYTES; 16-bit types widen to float.
 * `number` is a real, or a pair of them if COMPLEX is 1. */
#include "task.cl"

#if REAL_BYTES == 8
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double real;
typedef double2 real2;

INLINE real real_from_bits(ulong bits) { return as_double(bits); }
INLINE real real_at(stream s, long offset) { return ((global const real *)s.start)[offset]; }
INLINE void set_real_at(stream s, long offset, real x) { ((global real *)s.start)[offset] = x; }
#else
typedef float real;
typedef float2 real2;

enum { BF16_INFINITY = 0x7F80 };

INLINE real real_from_bits(ulong bits) { return as_float((uint)bits); }

INLINE real real_at(stream s, long offset) {
    if (s.format.size == 4) return ((global const real *)s.start)[offset];
    if (s.format.infinity != BF16_INFINITY) return vload_half(0, (global half *)s.start + offset);
    return as_float((uint)((global const ushort *)s.start)[offset] << 16);
}

/* To nearest, and to even at a tie. It serves scalars and vectors. */
#define ROUND_TO_BF16(x, bits)                                                                     \
    ((x) != (x) ? (bits) >> 16 | 0x40U : ((bits) + 0x7FFFU + ((bits) >> 16 & 1U)) >> 16)

INLINE void set_real_at(stream s, long offset, real x) {
    if (s.format.size == 4) {
        ((global real *)s.start)[offset] = x;
    } else if (s.format.infinity != BF16_INFINITY) {
        vstore_half(x, 0, (global half *)s.start + offset);
    } else {
        ((global ushort *)s.start)[offset] = ROUND_TO_BF16(x, as_uint(x));
    }
}
#endif

#if COMPLEX
typedef real2 number;

/* Oclgrind takes the real part of (number)(x, 0) for uninitialised. */
INLINE number number_from_bits(ulong bits) {
    return select((number)0, (number)real_from_bits(bits), (number)(1, 0) != 0);
}
INLINE number number_at(stream s, long offset) {
    return *(global const number *)((global const real *)s.start + offset);
}
INLINE void set_number_at(stream s, long offset, number x) {
    *(global number *)((global real *)s.start + offset) = x;
}
#else
typedef real number;

INLINE number number_from_bits(ulong bits) { return real_from_bits(bits); }
INLINE number number_at(stream s, long offset) { return real_at(s, offset); }
INLINE void set_number_at(stream s, long offset, number x) { set_real_at(s, offset, x); }
#endif

INLINE number load_number(stream s, long i) { return number_at(s, i * s.step); }
INLINE void store_number(stream s, long i, number x) { set_number_at(s, i * s.step, x); }
