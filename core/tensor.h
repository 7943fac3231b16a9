/* Dense tensors in host memory. */
#ifndef SEAM_CORE_TENSOR_H
#define SEAM_CORE_TENSOR_H

#include "core/error.h"
#include "core/line.h"

/* The limit on one tensor, counting an extent of 0 as 1. */
#define TENSOR_LIMIT_GIB 16

/* A type and a shape. */
typedef struct form {
    seam_type type;
    int rank;
    int64_t shape[SEAM_MAX_RANK];
} form;

typedef struct tensor {
    form form;
    char *data; /* row-major */
} tensor;

bool type_parse(const char *text, seam_type *type, GError **error);

form form_vector(seam_type type, int64_t length);
int64_t form_count(const form *of);
size_t form_bytes(const form *of);
bool form_is_same(const form *a, const form *b);
bool form_check_size(const form *of, GError **error);
void form_dense_strides(const form *of, int64_t *strides);

/* Appends "3x129". */
void form_append_shape(GString *text, const form *of);

/* Appends "[2, 128]" for the element at `index` in row-major order. */
void form_append_position(GString *text, const form *of, int64_t index);

/* Makes a tensor of zeros, or returns false if there is no memory for it. */
bool tensor_allocate(tensor *made, const form *of);

/* The same for a copy with another extent along one axis: cut short, or padded with zeros. */
bool tensor_resize(tensor *made, const tensor *from, int axis, int64_t extent);

void tensor_clear(tensor *of);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tensor, tensor_clear)

/* All elements as one line. */
line tensor_flat(const tensor *of);

/* The same with the two parts of a complex element as elements of their own. */
line tensor_parts(const tensor *of);

int64_t tensor_line_count(const tensor *of, int axis);
line tensor_line(const tensor *of, int axis, int64_t index);

void number_append(GString *text, seam_type type, number x);

#endif
