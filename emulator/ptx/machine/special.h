/* The special registers, such as %tid.x. Those that a kernel reads get rows, filled as a block
 * starts. */
#ifndef SEAM_PTX_SPECIAL_H
#define SEAM_PTX_SPECIAL_H

#include "emulator/ptx/machine/machine.h"

typedef struct special_register {
    const char *name;
    uint64_t (*value)(const warp *w, uint32_t lane, int argument); /* NULL for a clock */
    int argument;
    bool varies_by_block;
} special_register;

const special_register *special_find(const char *name);

#endif
