#include "emulator/ptx/machine/special.h"

#define SPECIAL(name, ...)                                                                         \
    static uint64_t name(G_GNUC_UNUSED const warp *w, G_GNUC_UNUSED uint32_t lane,                 \
                         G_GNUC_UNUSED int argument) {                                             \
        return __VA_ARGS__;                                                                        \
    }

static uint64_t thread_index(const warp *w, uint32_t lane, int axis) {
    uint32_t rest = thread_of(w, lane);
    for (int i = 0; i < axis; i++) rest /= w->launch->shape.block[i];
    return rest % w->launch->shape.block[axis];
}

enum { BELOW = 1, OWN = 2, ABOVE = 4 };

static uint64_t lanes_around(G_GNUC_UNUSED const warp *w, uint32_t lane, int which) {
    const lane_mask own = LANE_BIT(lane), below = own - 1;
    return (which & BELOW ? below : 0) | (which & OWN ? own : 0) |
           (which & ABOVE ? ~(own | below) : 0);
}

SPECIAL(block_size, w->launch->shape.block[argument])
SPECIAL(block_index, w->block->index[argument])
SPECIAL(grid_size, w->launch->shape.grid[argument])
SPECIAL(lane_index, lane)
SPECIAL(warp_index, w->number)
SPECIAL(multiprocessor_index, w->block->number % settings.multiprocessors)
SPECIAL(multiprocessor_count, settings.multiprocessors)
SPECIAL(launch_number, w->launch->number)
SPECIAL(shared_size,
        w->launch->shape.shared_bytes + (argument ? w->launch->kernel->static_shared_bytes : 0))
SPECIAL(workspace_half,
        w->launch->workspace ? (uint32_t)(w->launch->workspace->address >> argument) : 0)
SPECIAL(reserved_shared, shared_variable_address(SHARED_RESERVED))
SPECIAL(constant, argument)

static const special_register specials[] = {
    {"%tid.x", thread_index, 0},
    {"%tid.y", thread_index, 1},
    {"%tid.z", thread_index, 2},
    {"%ntid.x", block_size, 0},
    {"%ntid.y", block_size, 1},
    {"%ntid.z", block_size, 2},
    {"%ctaid.x", block_index, 0, true},
    {"%ctaid.y", block_index, 1, true},
    {"%ctaid.z", block_index, 2, true},
    {"%nctaid.x", grid_size, 0},
    {"%nctaid.y", grid_size, 1},
    {"%nctaid.z", grid_size, 2},
    {"%laneid", lane_index},
    {"%warpid", warp_index},
    {"%nwarpid", constant, MULTIPROCESSOR_THREADS / WARP_SIZE},
    {"%smid", multiprocessor_index, 0, true},
    {"%nsmid", multiprocessor_count},
    {"%gridid", launch_number},
    {"%lanemask_eq", lanes_around, OWN},
    {"%lanemask_lt", lanes_around, BELOW},
    {"%lanemask_le", lanes_around, BELOW | OWN},
    {"%lanemask_gt", lanes_around, ABOVE},
    {"%lanemask_ge", lanes_around, ABOVE | OWN},
    {"%dynamic_smem_size", shared_size, 0},
    {"%total_smem_size", shared_size, 1},
    /* Where the headers of cooperative groups look for their scratch memory. */
    {"%envreg1", workspace_half, 32},
    {"%envreg2", workspace_half, 0},
    {"%reserved_smem_offset_1", reserved_shared},
    {"WARP_SZ", constant, WARP_SIZE},
    {"%clock"},
    {"%clock64"},
    {"%globaltimer"},
};

const special_register *special_find(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(specials); i++) {
        if (strcmp(specials[i].name, name) == 0) return &specials[i];
    }
    return NULL;
}
