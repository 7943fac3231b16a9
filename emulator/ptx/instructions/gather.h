/* Brings together the lanes of a warp that an instruction needs. Since Volta they may wait at
 * different instructions, as long as those are of the same form and have the same mask. */
#ifndef SEAM_PTX_GATHER_H
#define SEAM_PTX_GATHER_H

#include "emulator/ptx/checks/ordering.h"
#include "emulator/ptx/checks/unset.h"
#include "emulator/ptx/instructions/opcode.h"

typedef struct gathering {
    lane_mask members; /* those of the mask that have not exited */
    row values;        /* each member's first source */
    lane_mask unset_lanes;
    unset_value unset[WARP_SIZE];
} gathering;

/* The mask is the last source, or the whole warp for an instruction marked .aligned. */
handler gather;

#endif
