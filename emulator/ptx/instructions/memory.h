/* What loads, stores and atomics share. */
#ifndef SEAM_PTX_INSTRUCTIONS_MEMORY_H
#define SEAM_PTX_INSTRUCTIONS_MEMORY_H

#include "emulator/ptx/checks/races.h"
#include "emulator/ptx/checks/unset.h"
#include "emulator/ptx/instructions/opcode.h"

#define SCOPES "cta|gpu|sys"
#define CACHE_HINTS                                                                                \
    "[L1::evict_normal|L1::evict_unchanged|L1::evict_first|L1::evict_last|L1::no_allocate] "       \
    "[L2::cache_hint] [L2::64B|L2::128B|L2::256B]"

static inline strength scope_of(const instruction *in) {
    return HAS(in, cta) ? STRENGTH_BLOCK : STRENGTH_DEVICE;
}

/* Call before a write: one marked .release brings its own fence. */
static inline void release_if_asked(warp *w, const instruction *in, lane_mask lanes) {
    if (HAS(in, release) || HAS(in, acq_rel)) order_fence(w, lanes, in->strength);
}

#endif
