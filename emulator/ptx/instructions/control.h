/* What control.c takes from call.c. */
#ifndef SEAM_PTX_CONTROL_H
#define SEAM_PTX_CONTROL_H

#include "emulator/ptx/instructions/opcode.h"
#include "emulator/ptx/machine/machine.h"

handler call_function;

/* For lanes that are inside a call. They are left parked and ready. */
void return_from_call(warp *w, lane_mask lanes);

/* For lanes that exit from inside calls. */
void abandon_calls(warp *w, lane_mask lanes);

/* A call's sources are the address and size of its result, if any, then of each argument. */
static inline int argument_count(const instruction *call) { return call->source_count / 2; }

static inline uint32_t argument_size(const warp *w, const instruction *call, int index) {
    return source_row(w, call, 2 * index + 1)[0];
}

/* In the warp's local memory. */
static inline uint64_t argument_offset(const warp *w, const instruction *call, int index,
                                       uint32_t lane) {
    const uint64_t frame = source_row(w, call, 2 * index)[lane];
    return (uint64_t)lane * w->launch->kernel->local_bytes + frame +
           call->sources[2 * index].offset;
}

#endif
