/* Element types as one enumeration, and the questions that everyone asks of a DLTensor. */
#ifndef SEAM_TENSOR_H
#define SEAM_TENSOR_H

#include <seam/plugin.h>

#define SEAM_MAX_RANK 4

typedef enum seam_type {
    SEAM_I8,
    SEAM_U8,
    SEAM_I16,
    SEAM_U16,
    SEAM_I32,
    SEAM_U32,
    SEAM_I64,
    SEAM_U64,
    SEAM_F16,
    SEAM_BF16,
    SEAM_F32,
    SEAM_F64,
    SEAM_C64,
    SEAM_C128,
    SEAM_TYPE_COUNT
} seam_type;

typedef struct seam_type_row {
    const char *name;
    DLDataType dtype;
} seam_type_row;

static inline const seam_type_row *seam_type_info(seam_type type) {
    static const seam_type_row rows[SEAM_TYPE_COUNT + 1] = {
        {"i8", {kDLInt, 8, 1}},       {"u8", {kDLUInt, 8, 1}},        {"i16", {kDLInt, 16, 1}},
        {"u16", {kDLUInt, 16, 1}},    {"i32", {kDLInt, 32, 1}},       {"u32", {kDLUInt, 32, 1}},
        {"i64", {kDLInt, 64, 1}},     {"u64", {kDLUInt, 64, 1}},      {"f16", {kDLFloat, 16, 1}},
        {"bf16", {kDLBfloat, 16, 1}}, {"f32", {kDLFloat, 32, 1}},     {"f64", {kDLFloat, 64, 1}},
        {"c64", {kDLComplex, 64, 1}}, {"c128", {kDLComplex, 128, 1}}, {"unknown", {kDLUInt, 8, 1}},
    };
    return &rows[type];
}

static inline const char *seam_type_name(seam_type type) { return seam_type_info(type)->name; }
static inline size_t seam_type_size(seam_type type) { return seam_type_info(type)->dtype.bits / 8; }
static inline bool seam_is_integer(seam_type type) { return type <= SEAM_U64; }
static inline bool seam_is_signed(seam_type type) {
    return seam_type_info(type)->dtype.code == kDLInt;
}
static inline bool seam_is_complex(seam_type type) { return type == SEAM_C64 || type == SEAM_C128; }

/* SEAM_TYPE_COUNT for a type that seam does not have. */
static inline seam_type seam_type_of(const DLTensor *tensor) {
    int type = 0;
    for (; type < SEAM_TYPE_COUNT; type++) {
        const DLDataType dtype = seam_type_info((seam_type)type)->dtype;
        if (dtype.code == tensor->dtype.code && dtype.bits == tensor->dtype.bits) break;
    }
    return (seam_type)type;
}

/* The default output type of `sum` and `product`. */
static inline seam_type seam_accumulator(seam_type input) {
    if (input == SEAM_I8 || input == SEAM_I16) return SEAM_I32;
    if (input == SEAM_U8 || input == SEAM_U16) return SEAM_U32;
    if (input == SEAM_F16 || input == SEAM_BF16) return SEAM_F32;
    return input;
}

/* The address of element 0. Not for handles such as a cl_mem. */
static inline void *seam_data(const DLTensor *tensor) {
    return (char *)tensor->data + tensor->byte_offset;
}

static inline int64_t seam_element_count(const DLTensor *tensor) {
    int64_t count = 1;
    for (int axis = 0; axis < tensor->ndim; axis++) count *= tensor->shape[axis];
    return count;
}

/* Whether the elements lie in row-major order with no gaps. */
static inline bool seam_is_dense(const DLTensor *tensor) {
    if (seam_element_count(tensor) == 0) return true;
    int64_t expected = 1;
    for (int axis = tensor->ndim - 1; axis >= 0; axis--) {
        if (tensor->shape[axis] != 1 && tensor->strides[axis] != expected) return false;
        expected *= tensor->shape[axis];
    }
    return true;
}

static inline bool seam_same_type_and_shape(const DLTensor *a, const DLTensor *b) {
    if (seam_type_of(a) != seam_type_of(b) || a->ndim != b->ndim) return false;
    for (int axis = 0; axis < a->ndim; axis++) {
        if (a->shape[axis] != b->shape[axis]) return false;
    }
    return true;
}

/* How far, in elements, the `index`-th element in row-major order lies from element 0. */
static inline int64_t seam_element_offset(const DLTensor *tensor, int64_t index) {
    int64_t offset = 0;
    for (int axis = tensor->ndim - 1; axis > 0; axis--) {
        offset += index % tensor->shape[axis] * tensor->strides[axis];
        index /= tensor->shape[axis];
    }
    return offset + index * tensor->strides[0];
}

/* A line is the elements along `axis` at one position of the other axes. */
static inline int64_t seam_line_count(const DLTensor *tensor, int axis) {
    int64_t count = 1;
    for (int other = 0; other < tensor->ndim; other++) {
        if (other != axis) count *= tensor->shape[other];
    }
    return count;
}

/* Where line number `line` starts, in elements from element 0. Lines count in row-major order. */
static inline int64_t seam_line_offset(const DLTensor *tensor, int axis, int64_t line) {
    int64_t offset = 0;
    for (int other = tensor->ndim - 1; other >= 0; other--) {
        if (other == axis) continue;
        if (line < tensor->shape[other]) return offset + line * tensor->strides[other];
        offset += line % tensor->shape[other] * tensor->strides[other];
        line /= tensor->shape[other];
    }
    return offset;
}

#endif
