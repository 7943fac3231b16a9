/* The matrices of the tensor cores, and how they are spread over a warp's registers. */
#ifndef SEAM_PTX_FRAGMENT_H
#define SEAM_PTX_FRAGMENT_H

#include "emulator/ptx/checks/unset.h"

enum { MOST_EXTENT = 32 };

typedef enum matrix_role { MATRIX_A, MATRIX_B, MATRIX_C } matrix_role; /* D = A B + C is like C */

typedef struct fragment {
    matrix_role role;
    bool is_opaque; /* wmma leaves the layout open, where mma fixes it */
    int rows, columns;
    const type_facts *type;
    const operand *registers;
    int register_count;
} fragment;

typedef struct cell_index {
    int row, column;
} cell_index;

fragment fragment_of(const instruction *in, matrix_role which, type_name type,
                     const operand *registers, int register_count);

/* Whether it has the right number of registers. */
bool fragment_is_whole(const fragment *part);

static inline int elements_per_register(const fragment *part) {
    return MAX(1, 32 / part->type->bits);
}
static inline int elements_per_lane(const fragment *part) {
    return part->register_count * elements_per_register(part);
}

cell_index fragment_cell(const fragment *part, int lane, int element);

/* One element's bits, and the origin of their being unset or MARK_SET. */
uint64_t fragment_get(const warp *w, const fragment *part, int lane, int element, mark *unset);

/* A lane's elements must be put in order. */
void fragment_put(warp *w, const fragment *part, int lane, int element, uint64_t bits, mark unset);

#endif
