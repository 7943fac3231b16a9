/* NumPy's .npy files: versions 1 to 3, in either order and either byte order. */
#ifndef SEAM_CORE_NPY_H
#define SEAM_CORE_NPY_H

#include "harness/core/tensor.h"

#include <stdio.h>

/* bool is read as u8, and rank 0 as one element of rank 1. */
bool npy_read(const char *path, tensor *read, GError **error);

/* The same from an open file, with errors that do not name it. */
bool npy_read_stream(FILE *file, tensor *read, GError **error);

/* The format has no bf16, so that is written as its u16 bits. */
bool npy_write(const char *path, const tensor *written, GError **error);

typedef struct npy_header {
    tensor_desc desc;
    bool is_bool;
    bool is_fortran;
    bool is_swapped;
} npy_header;

/* Parses the Python dictionary that describes the array. */
bool npy_parse_header(const char *text, npy_header *header, GError **error);

/* Such as "f4". */
const char *npy_type_code(seam_type type);

#endif
