/* Runs a grid: which block and which warp go next, and when to call it a deadlock. */
#include "emulator/ptx/machine/forecast.h"
#include "emulator/ptx/machine/report.h"

/* Counts of spins in a row during which no memory changed. */
enum { SPINS_BEFORE_MORE_BLOCKS = 4096, SPINS_BEFORE_DEADLOCK = 1 << 20 };

uint64_t launch_random(launch *l, uint64_t count) {
    l->random = l->random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (l->random >> 32) * count >> 32;
}

static uint64_t greatest_common_divisor(uint64_t a, uint64_t b) {
    return b == 0 ? a : greatest_common_divisor(b, a % b);
}

/* Visits each of 0 ... count - 1 once, with no table. */
typedef struct permutation {
    uint64_t next, step, count;
} permutation;

static permutation permutation_new(launch *l, order wanted, uint64_t count) {
    if (wanted == ORDER_FORWARD) return (permutation){0, 1, count};
    if (wanted == ORDER_REVERSE) return (permutation){count - 1, count - 1, count};
    const uint64_t range = MIN(count, UINT32_MAX);
    uint64_t step = 1 + launch_random(l, range);
    while (greatest_common_divisor(count, step) != 1) step++;
    return (permutation){launch_random(l, range), step % count, count};
}

static uint64_t permutation_next(permutation *walk) {
    const uint64_t given = walk->next;
    walk->next += walk->step;
    if (walk->next >= walk->count) walk->next -= walk->count;
    return given;
}

/* Until the block ends, or one of its warps gives up its turn. */
static void run_block(launch *l, block *b) {
    for (bool is_turn_over = false; !is_turn_over && b->live_threads > 0;) {
        bool has_run = false;
        permutation walk = permutation_new(l, settings.schedule.threads, l->warp_count);
        for (uint32_t i = 0; i < l->warp_count; i++) {
            warp *w = &b->warps[permutation_next(&walk)];
            if (w->ready == 0) continue;
            warp_run(w);
            has_run = true;
            is_turn_over |= w->is_turn_over;
        }
        if (!has_run) report_stuck_block(l, b);
    }
}

static uint64_t blocks_that_fit(const kernel *decoded, const launch_shape *shape) {
    const uint64_t threads = (uint64_t)shape->block[0] * shape->block[1] * shape->block[2];
    const uint64_t shared_bytes = shape->shared_bytes + decoded->static_shared_bytes;
    return (uint64_t)settings.multiprocessors * blocks_per_multiprocessor(threads, shared_bytes);
}

static uint64_t block_count(const launch_shape *shape) {
    return (uint64_t)shape->grid[0] * shape->grid[1] * shape->grid[2];
}

/* A turn goes to one of `places` at random. If that place is empty, the next block starts. */
static void run_grid(launch *l, forecast *pace) {
    const uint64_t most_places =
        MAX(blocks_that_fit(l->kernel, &l->shape), settings.schedule.resident);
    uint64_t unstarted = block_count(&l->shape);
    uint64_t places = l->shape.is_cooperative ? unstarted : settings.schedule.resident;
    permutation walk = permutation_new(l, settings.schedule.blocks, unstarted);
    l->resident = ARENA_NEW(block *, most_places); /* finished ones are kept after the resident */
    while (unstarted > 0 || l->resident_count > 0) {
        uint64_t place = launch_random(l, unstarted > 0 ? places : l->resident_count);
        if (place >= l->resident_count) {
            place = l->resident_count++;
            if (l->resident[place] == NULL) l->resident[place] = block_new(l);
            block_start(l, l->resident[place], permutation_next(&walk));
            unstarted--;
        }
        block *b = l->resident[place];
        run_block(l, b);
        if (b->live_threads == 0) {
            l->resident[place] = l->resident[--l->resident_count];
            l->resident[l->resident_count] = b;
            forecast_count_block(pace);
        }
        if (l->has_progressed) l->idle_spins = 0;
        l->has_progressed = false;
        if (l->idle_spins > SPINS_BEFORE_MORE_BLOCKS) places = most_places;
        if (l->idle_spins > SPINS_BEFORE_DEADLOCK) report_endless_spin(l, unstarted);
    }
}

static bool run_until_error(launch *l, forecast *pace) {
    if (setjmp(l->way_out.to) != 0) return false;
    run_grid(l, pace);
    return true;
}

bool launch_run(kernel *decoded, const launch_shape *shape, uint8_t *parameters, GError **error) {
    static uint64_t launches;
    launch l = {.kernel = decoded,
                .code = kernel_code(decoded),
                .shape = *shape,
                .number = ++launches,
                .way_out.error = error};
    l.thread_count = shape->block[0] * shape->block[1] * shape->block[2];
    l.warp_count = (l.thread_count + WARP_SIZE - 1) / WARP_SIZE;
    l.parameters = (region){.address = PARAM_WINDOW,
                            .size = decoded->parameter_bytes,
                            .end = decoded->parameter_bytes,
                            .kind = REGION_PRIVATE,
                            .name = "the kernel's parameters"};
    l.parameters.bytes = parameters;
    if (shape->is_cooperative) l.workspace = memory_allocate(64, REGION_DEVICE, CONTENTS_ZERO);
    l.random = settings.schedule.seed * UINT64_C(0x9E3779B97F4A7C15) + 1;
    l.signals = g_hash_table_new(NULL, NULL);
    forecast pace = forecast_begin(block_count(shape));
    const bool has_ended_well = run_until_error(&l, &pace);
    forecast_end(&pace);
    settings.schedule.seed = l.random; /* so that equal launches in a row are not scheduled alike */
    g_hash_table_unref(l.signals);
    g_clear_pointer(&l.workspace, memory_forget);
    arena_reset();
    memory_forget_old();
    return has_ended_well;
}

uint8_t *launch_pack_parameters(const kernel *decoded, void **arguments) {
    const routine *own = decoded->routines->pdata[0];
    const GArray *declared = decoded->function->parameters;
    uint8_t *packed = g_malloc0(decoded->parameter_bytes + 1);
    for (guint i = 0; i < declared->len; i++) {
        memcpy(packed + own->parameter_offsets[i], arguments[i],
               g_array_index(declared, variable, i).size);
    }
    return packed;
}

refusal launch_refusal(const kernel *decoded, const launch_shape *shape, const char **reason) {
    const uint32_t *grid = shape->grid, *size = shape->block;
    const function *entry = decoded->function;
    *reason = "a grid has from 1 to 2^31 - 1 blocks along x, and from 1 to 65535 along y and z";
    if (grid[0] > INT32_MAX || grid[1] > MOST_GRID_HEIGHT || grid[2] > MOST_GRID_HEIGHT ||
        block_count(shape) == 0)
        return REFUSED_SHAPE;
    *reason = "a block has from 1 to 1024 threads, and at most 64 along z";
    if (size[0] > MOST_BLOCK_THREADS || size[1] > MOST_BLOCK_THREADS || size[2] > MOST_BLOCK_DEPTH)
        return REFUSED_SHAPE;
    const uint32_t threads = size[0] * size[1] * size[2];
    if (threads == 0 || threads > MOST_BLOCK_THREADS) return REFUSED_SHAPE;
    *reason = "the block has more threads than the kernel's launch bounds allow";
    if (entry->max_threads != 0 && threads > entry->max_threads) return REFUSED_RESOURCES;
    *reason = "it asks for more shared memory than 48 KiB, or than cudaFuncSetAttribute allowed";
    const uint64_t limit = entry->shared_limit != 0
                               ? entry->shared_limit + decoded->static_shared_bytes
                               : DEFAULT_SHARED_BYTES;
    if (shape->shared_bytes > limit || shape->shared_bytes + decoded->static_shared_bytes > limit)
        return REFUSED_RESOURCES;
    *reason = "the blocks of a cooperative launch must all be resident at once";
    return shape->is_cooperative && block_count(shape) > blocks_that_fit(decoded, shape)
               ? REFUSED_RESIDENCE
               : NOT_REFUSED;
}
