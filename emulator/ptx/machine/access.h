/* From a warp's addresses to bytes, with the checks of bounds and alignment. */
#ifndef SEAM_PTX_ACCESS_H
#define SEAM_PTX_ACCESS_H

#include "emulator/ptx/machine/machine.h"

typedef enum access_kind { ACCESS_READ, ACCESS_WRITE, ACCESS_UPDATE } access_kind;

/* The lanes of one instruction may reach several regions, so they are taken a region at a time:
 *
 *   memory_access at;
 *   access_begin(&at, w, in, address, space, lanes, size, kind);
 *   while (access_next(&at)) FOR_LANES(lane, at.lanes) use(access_bytes(&at, lane));
 */
typedef struct memory_access {
    warp *warp;
    const instruction *in;
    uint32_t size, alignment;
    access_kind kind;
    lane_mask pending;
    row addresses; /* generic */

    region *region;
    lane_mask lanes;
    row offsets; /* in the region's bytes */
} memory_access;

void access_begin(memory_access *at, warp *w, const instruction *in, const operand *address,
                  space in_space, lane_mask lanes, uint32_t size, access_kind kind);
bool access_next(memory_access *at);

/* Begins and takes the one step of an access by one lane, which need only be aligned as told. */
void access_lane(memory_access *at, warp *w, const instruction *in, uint32_t lane,
                 uint64_t generic_address, uint32_t size, uint32_t alignment, access_kind kind);

static inline uint8_t *access_bytes(const memory_access *at, uint32_t lane) {
    return at->region->bytes + at->offsets[lane];
}

/* What to add to an address in a state space to make it generic. */
static inline uint64_t window_of(space in_space) {
    static const uint64_t windows[] = {
        [SPACE_SHARED] = SHARED_WINDOW, [SPACE_LOCAL] = LOCAL_WINDOW, [SPACE_PARAM] = PARAM_WINDOW};
    return windows[in_space];
}

static inline uint64_t generic_address(uint64_t address, space in_space) {
    return in_space > SPACE_GLOBAL ? window_of(in_space) + (uint32_t)address : address;
}

/* Little-endian values of 1, 2, 4 or 8 bytes. */
static inline uint64_t read_value(const uint8_t *bytes, uint32_t width) {
    uint64_t value = 0;
    memcpy(&value, bytes, width);
    return value;
}

/* instructions/call.c: where the lane's innermost frame ends. */
uint32_t stack_top(const warp *w, uint32_t lane);

#endif
