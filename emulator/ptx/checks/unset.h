/* Follows values that nothing has set, bit by bit, and reports one only where it matters: in a
 * branch, an address or a result. Reading one is no error, since CUB does so harmlessly.
 *
 * A mark says where such a value came from. A warp pays for all this only while it holds one. */
#ifndef SEAM_PTX_UNSET_H
#define SEAM_PTX_UNSET_H

#include "emulator/ptx/machine/access.h"

typedef struct unset_value {
    uint64_t bits; /* those that are unset */
    mark origin;
} unset_value;

typedef struct unset_row {
    row bits;
    mark origins[WARP_SIZE];
} unset_row;

/* origins.c */

/* A mark whose report is a line for the instruction: "unset value: BEFORE NAME AFTER". The strings
 * must last, and are told apart by their addresses. */
mark origin_new(const warp *w, const instruction *in, const char *before, const char *name,
                const char *after);

/* The mark for a byte of memory once it is read. */
mark origin_read(const memory_access *at, mark source);

/* The mark for such a value once it is stored in global memory. */
mark origin_stored(const warp *w, const instruction *in, mark source);
const char *origin_report(mark source);
void origins_forget_instructions(void);

/* Counts calls of origin_stored, so that nobody need search for results while there are none. */
extern uint64_t unset_results_stored;

/* The report if a kernel has stored an unset value in these bytes, or NULL. */
const char *unset_result_in(const region *r, uint64_t offset, uint64_t size);

/* unset.c: registers */

static inline lane_mask unset_lanes(const warp *w, const operand *read) {
    return w->unset_rows != 0 && read->row >= 0 ? w->unset_lanes[read->row] : 0;
}

static inline unset_value unset_get(const warp *w, const operand *read, uint32_t lane) {
    if ((unset_lanes(w, read) & LANE_BIT(lane)) == 0) return (unset_value){0};
    return (unset_value){w->unset[read->row].bits[lane], w->unset[read->row].origins[lane]};
}

void unset_put(warp *w, const operand *written, uint32_t lane, unset_value value);

static inline void unset_clear(warp *w, const operand *written, lane_mask lanes) {
    if ((unset_lanes(w, written) & lanes) == 0) return;
    w->unset_lanes[written->row] &= ~lanes;
    w->unset_rows -= w->unset_lanes[written->row] == 0;
}

void unset_clear_results(warp *w, const instruction *in, lane_mask lanes);
void unset_clear_registers(warp *w);

/* Call before an instruction executes for `lanes`, even if there are none. */
void unset_follow(warp *w, const instruction *in, lane_mask lanes);

void unset_report_use(const warp *w, const instruction *in, uint32_t lane, mark origin,
                      const char *use);

static inline void unset_require(const warp *w, const instruction *in, const operand *read,
                                 lane_mask lanes, const char *use) {
    FOR_LANES(lane, unset_lanes(w, read) & lanes)
    unset_report_use(w, in, lane, unset_get(w, read, lane).origin, use);
}

/* unset_memory.c */

/* Makes shared or local bytes unset. */
void unset_spoil(region *r, uint64_t offset, uint64_t size);

/* The lanes of an access that meet any byte which is not set. */
lane_mask unset_lanes_read(const memory_access *at);

/* Up to 8 bytes at `offset` into one lane's access. */
unset_value unset_read(const memory_access *at, uint32_t lane, uint32_t offset, uint32_t width);
void unset_write(const memory_access *at, uint32_t lane, uint32_t offset, uint32_t width,
                 unset_value value);

/* For a load into all the results, or a store of `count` operands, each `width` bytes wide. */
void unset_after_load(const memory_access *at, const type_facts *type);
void unset_after_store(const memory_access *at, const operand *values, int count, uint32_t width);

#endif
