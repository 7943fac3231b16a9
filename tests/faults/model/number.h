/* One representation for an element of any type, so that a kernel is one loop and not fourteen. */
#ifndef FAULTS_NUMBER_H
#define FAULTS_NUMBER_H

#include <seam/tensor.h>

#include <math.h>

/* Integers are extended to 64 bits, and floating types are widened to double. */
typedef struct number {
    union {
        int64_t i;
        uint64_t u;
        double f;
    };
    double imag;
} number;

/* Equally spaced elements. Nothing checks an index: several faults reach past the end. */
typedef struct line {
    char *at;
    int64_t step; /* in bytes */
    int64_t length;
    seam_type type;
} line;

typedef struct matrix {
    line first_row;
    int64_t row_step; /* in bytes */
    int64_t rows;
} matrix;

static inline number whole(int64_t i) { return (number){.i = i}; }
static inline number real(double f) { return (number){.f = f}; }
static inline int64_t smaller(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t larger(int64_t a, int64_t b) { return a > b ? a : b; }

static inline int width_of(seam_type type) { return seam_type_info(type)->dtype.bits; }
static inline uint64_t all_bits(seam_type type) { return UINT64_MAX >> (64 - width_of(type)); }
static inline uint64_t sign_bit(seam_type type) { return UINT64_C(1) << (width_of(type) - 1); }
static inline bool is_floating(seam_type type) { return type >= SEAM_F16 && type <= SEAM_F64; }
static inline bool is_half(seam_type type) { return type == SEAM_F16 || type == SEAM_BF16; }
static inline bool is_contiguous(line l) { return l.step == (int64_t)seam_type_size(l.type); }

static inline bool is_nan(seam_type type, number x) {
    return !seam_is_integer(type) && (isnan(x.f) || isnan(x.imag));
}

static inline bool is_zero(seam_type type, number x) {
    return seam_is_integer(type) ? x.u == 0 : x.f == 0;
}

static inline bool less(seam_type type, number a, number b) {
    if (!seam_is_integer(type)) return a.f < b.f;
    return seam_is_signed(type) ? a.i < b.i : a.u < b.u;
}

static inline line slice(line l, int64_t begin, int64_t end) {
    return (line){l.at + begin * l.step, l.step, end - begin, l.type};
}

static inline line row_in(matrix m, int64_t i) {
    m.first_row.at += i * m.row_step;
    return m.first_row;
}

static inline line column_in(matrix m, int64_t j) {
    return (line){m.first_row.at + j * m.first_row.step, m.row_step, m.rows, m.first_row.type};
}

/* Copies one element of any type, bit for bit. */
static inline void move(line to, int64_t i, line from, int64_t j) {
    memmove(to.at + i * to.step, from.at + j * from.step, seam_type_size(to.type));
}

number get(line l, int64_t i);
void put(line l, int64_t i, number x);

/* The stored bits of an element that is not complex, zero-extended. */
uint64_t get_bits(line l, int64_t i);
void put_bits(line l, int64_t i, uint64_t bits);

/* `x` after a trip through `type`: wrapped if an integer, rounded if not. */
number narrowed(seam_type type, number x);

/* An f32 cut to the 11 significant bits that a tensor core reads. */
double as_tf32(double x);

number from_double(seam_type type, double x);
double to_double(seam_type type, number x);

/* The ends of the type's range, which are infinite for a floating type. */
number highest(seam_type type);
number lowest(seam_type type);

/* Zero in place of each part that is subnormal in `type`. */
number flushed(seam_type type, number x);

#endif
