/* Makes a block's state, and readies it for each block of the grid that uses it in turn. */
#include "emulator/ptx/checks/unset.h"
#include "emulator/ptx/machine/special.h"

static region private_region(uint64_t address, uint64_t size, region_kind kind, const char *name) {
    region made = {.address = address, .size = size, .end = size, .kind = kind, .name = name};
    made.bytes = arena_take_dirty(size);
    if (settings.finds_unset) made.marks = arena_take_dirty(size * sizeof(mark));
    return made;
}

static void fill_specials(warp *w, bool varying) {
    const GArray *uses = w->launch->kernel->specials;
    for (guint i = 0; i < uses->len; i++) {
        const special_use *use = &g_array_index(uses, special_use, i);
        const special_register *special = use->special;
        if (special->value == NULL || special->varies_by_block != varying) continue;
        uint64_t *values = w->registers[use->row];
        for (uint32_t lane = 0; lane < WARP_SIZE; lane++) {
            values[lane] =
                varying && lane > 0 ? values[0] : special->value(w, lane, special->argument);
        }
    }
}

block *block_new(launch *l) {
    const kernel *decoded = l->kernel;
    block *b = ARENA_NEW(block, 1);
    b->shared = ARENA_NEW(region, decoded->shared->len);
    for (guint i = 0; i < decoded->shared->len; i++) {
        const shared_variable *declared = &g_array_index(decoded->shared, shared_variable, i);
        const uint64_t size = i == SHARED_DYNAMIC ? l->shape.shared_bytes : declared->size;
        b->shared[i] = private_region(SHARED_WINDOW + shared_variable_address(i), size,
                                      REGION_SHARED, declared->name);
    }
    b->warps = ARENA_NEW(warp, l->warp_count);
    for (uint32_t i = 0; i < l->warp_count; i++) {
        warp *w = &b->warps[i];
        w->registers = arena_take_dirty(decoded->row_count * sizeof(row));
        fill_with_poison((uint8_t *)w->registers, decoded->row_count * sizeof(row));
        w->constants = (const row *)decoded->constants->data;
        w->number = i, w->block = b, w->launch = l;
        w->local = private_region(LOCAL_WINDOW, (uint64_t)decoded->local_bytes * WARP_SIZE,
                                  REGION_PRIVATE, "the thread's local memory");
        fill_specials(w, false);
    }
    return b;
}

static void start_warp(warp *w) {
    const launch *l = w->launch;
    const routine *own = l->kernel->routines->pdata[0];
    w->live = w->ready = low_bits(MIN(l->thread_count - w->number * WARP_SIZE, WARP_SIZE));
    warp_park(w, ALL_LANES, l->code);
    w->trips = 0;
    w->last_poll = w->spins_at = NULL;
    w->has_knowledge = false;
    unset_clear_registers(w);
    fill_specials(w, true);
    for (uint32_t lane = 0; lane < WARP_SIZE && own->frame_size > 0; lane++) {
        unset_spoil(&w->local, (uint64_t)lane * l->kernel->local_bytes, own->frame_size);
    }
}

void block_start(launch *l, block *b, uint64_t number) {
    const uint32_t *grid = l->shape.grid;
    b->number = number;
    b->index[0] = number % grid[0];
    b->index[1] = number / grid[0] % grid[1];
    b->index[2] = number / grid[0] / grid[1];
    b->live_threads = l->thread_count;
    b->synced_at = ++l->now;
    b->knows = (knowledge){0};
    b->exit_count = 0;
    for (int i = 0; i < BARRIER_COUNT; i++) {
        if (b->barriers[i].arrived_count != 0) b->barriers[i] = (barrier){0};
    }
    const region *reserved = &b->shared[SHARED_RESERVED]; /* cooperative groups count on zeros */
    memset(reserved->bytes, 0, reserved->size);
    if (reserved->marks != NULL) memset(reserved->marks, MARK_SET, reserved->size * sizeof(mark));
    for (guint i = SHARED_DYNAMIC; i < l->kernel->shared->len; i++) {
        unset_spoil(&b->shared[i], 0, b->shared[i].size);
    }
    for (uint32_t i = 0; i < l->warp_count; i++) start_warp(&b->warps[i]);
}
