/* Dense tensors in host memory. */
#ifndef SEAM_CORE_TENSOR_H
#define SEAM_CORE_TENSOR_H

#include "harness/core/error.h"
#include "harness/core/line.h"

#include <seam/op.h>

#define MAX_RANK SEAM_MAX_DEFINED_RANK

/* The limit on one tensor, counting an extent of 0 as 1. */
#define TENSOR_LIMIT_GIB 16

/* A type and a shape. */
typedef struct tensor_desc {
    seam_type type;
    int rank;
    int64_t shape[MAX_RANK];
} tensor_desc;

typedef struct tensor {
    tensor_desc desc;
    char *data; /* row-major */
} tensor;

bool type_parse(const char *text, seam_type *type, GError **error);

tensor_desc desc_vector(seam_type type, int64_t length);
int64_t desc_count(const tensor_desc *desc);
size_t desc_bytes(const tensor_desc *desc);
bool desc_is_same(const tensor_desc *a, const tensor_desc *b);
bool desc_check_size(const tensor_desc *desc, GError **error);
void desc_dense_strides(const tensor_desc *desc, int64_t *strides);

/* Appends "3x129". */
void desc_append_shape(GString *text, const tensor_desc *desc);

/* Appends "[2, 128]" for the element at `index` in row-major order. */
void desc_append_position(GString *text, const tensor_desc *desc, int64_t index);

/* Makes a tensor of zeros, or returns false if there is no memory for it. */
bool tensor_allocate(tensor *made, const tensor_desc *desc);

/* The same for a copy with another extent along one axis: cut short, or padded with zeros. */
bool tensor_resize(tensor *made, const tensor *from, int axis, int64_t extent);

void tensor_clear(tensor *array);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tensor, tensor_clear)

/* All elements as one line. */
line tensor_flat(const tensor *array);

/* The same with the two parts of a complex element as elements of their own. */
line tensor_parts(const tensor *array);

int64_t tensor_line_count(const tensor *array, int axis);
line tensor_line(const tensor *array, int axis, int64_t index);

void number_append(GString *text, seam_type type, number x);

#endif
