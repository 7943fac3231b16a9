/* The masks that make a scan of eight lanes stop where runs end. */
#ifndef OPENMP_RUN_MASKS_H
#define OPENMP_RUN_MASKS_H

#include <stdint.h>

/* A lane is -1 where it takes in the value named, and otherwise 0. */
typedef struct run_mask {
    _Alignas(
        32) int32_t halves[3][8]; /* the last of the lower half, in groups of 2, 4 and 8 lanes */
    int32_t carry[8];
    int32_t keeps_carry[8]; /* the next carry's share of this one, */
    int32_t keeps_last[8];  /* and of the last lane */
    int32_t order[8];       /* no mask: the lanes that end a run */
} run_mask;

/* Row b is for runs that end at the set bits of b. Long runs use few rows. */
extern run_mask run_masks[256];

/* The same for four elements of two lanes each. */
extern run_mask run_masks_of_pairs[16];

#endif
