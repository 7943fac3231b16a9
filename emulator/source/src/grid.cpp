/* A launch: checks its shape, makes blocks resident in the schedule's order, and gives them turns.
 */
#include "machine.h"

#include <algorithm>
#include <memory>
#include <numeric>

namespace emulator {

Machine machine;
Running running;
uint3 thread_index, block_index;
dim3 block_shape(0), grid_shape;

namespace {

/* ThreadSanitizer's cost per barrier grows with the square of its fibers. */
constexpr unsigned max_race_checked_threads = 1024;

/* Enough for the blocks before a straggler to finish, and for later ones to take their places. */
constexpr unsigned straggler_turns = 4;

std::unique_ptr<Block> block_storage[EMULATOR_MAX_RESIDENT_BLOCKS];

bool fits(dim3 shape, dim3 limit) {
    return shape.x && shape.y && shape.z && shape.x <= limit.x && shape.y <= limit.y &&
           shape.z <= limit.z;
}

bool is_legal(const Launch &launch) {
    const dim3 grid = launch.grid, block = launch.block;
    if (!fits(grid, max_grid_shape) || !fits(block, max_block_shape) ||
        volume(block) > max_block_threads) {
        report(cudaErrorInvalidConfiguration, launch.site,
               "a GPU cannot launch a grid of (%u,%u,%u) with blocks of (%u,%u,%u)", grid.x, grid.y,
               grid.z, block.x, block.y, block.z);
        return false;
    }
    const size_t limit = std::max(default_shared_bytes, requested_shared_bytes(launch.kernel));
    if (launch.shared_bytes > limit) {
        report(cudaErrorInvalidValue, launch.site,
               "%zu bytes of dynamic shared memory pass this kernel's limit of %zu",
               launch.shared_bytes, limit);
        return false;
    }
    return true;
}

uint3 coordinates(uint64_t linear, dim3 shape) {
    if (linear < shape.x) return {unsigned(linear), 0, 0};
    const uint64_t row = linear / shape.x;
    return {unsigned(linear % shape.x), unsigned(row % shape.y), unsigned(row / shape.y)};
}

void number_threads(dim3 shape) {
    if (shape.x == block_shape.x && shape.y == block_shape.y && shape.z == block_shape.z) return;
    block_shape = shape;
    for (unsigned i = 0; i < volume(shape); i++) machine.thread_indices[i] = coordinates(i, shape);
}

/* Visits every block once, by a step that is coprime to their number. */
class BlockOrder {
public:
    BlockOrder(uint64_t blocks, emulator_order order) : count(blocks), left(blocks) {
        if (order == EMULATOR_REVERSE) next = step = count - 1;
        if (order != EMULATOR_SHUFFLED) return;
        next = random_below(UINT32_MAX) % count;
        step = random_below(UINT32_MAX) % count;
        while (std::gcd(step, count) != 1) step++;
    }

    bool empty() const { return left == 0; }

    uint64_t take() {
        const uint64_t taken = next;
        next = (next + step) % count;
        left--;
        return taken;
    }

private:
    uint64_t count, left, next = 0, step = 1;
};

void admit(Block &block, const Launch &launch, uint64_t number) {
    const auto threads = unsigned(volume(launch.block));
    block.index = coordinates(number, launch.grid);
    block.ready_warps = ~0U >> (32 - machine.warp_count);
    block.alive = threads;
    block.at_barrier = block.votes = block.last_votes = block.barriers_passed = 0;
    block.preemptions = block.shared_preemptions = block.turns_to_miss = 0;
    block.begun = block.has_spinners = block.has_fenced = false;
    for (unsigned i = 0; i < machine.warp_count; i++) {
        Warp &warp = block.warps[i];
        warp.alive = warp.ready = ~0U >> (32 - std::min(warp_lanes, threads - i * warp_lanes));
        warp.started = warp.meeting = warp.spinning = 0;
        warp.index = i;
    }
    /* As floats these are NaN and nearly the largest; as integers, -1 and nearly the largest. */
    block.shared.open(launch, random_below(2) ? 0xFF : 0x7F);
    release(&block.start_token);
    machine.counters.blocks++;
}

void retire(Block &block) {
    acquire(&block.end_token);
    block.shared.close();
    if (!running.checks_races) return;
    for (unsigned i = 0; i < volume(block_shape); i++) {
        return_stack(block.warps[i / warp_lanes].lanes[i % warp_lanes].stack);
    }
}

/* With none ready or spinning, some lane is in a collective that the others will never join. */
void report_stuck(const Block &block) {
    const Warp *warp = block.warps;
    while (!warp->meeting) warp++;
    const Thread &waiting = warp->lanes[lowest(warp->meeting)];
    uint32_t absent = waiting.mask & warp->alive;
    while (warp->meeting >> lowest(absent) & 1) {
        const Thread &other = warp->lanes[lowest(absent)];
        if (other.mask != waiting.mask || other.kind != waiting.kind) break;
        absent &= absent - 1;
    }
    const unsigned lane = lowest(absent);
    const bool in_collective = warp->meeting >> lane & 1;
    const Site elsewhere = in_collective ? warp->lanes[lane].site : block.barrier_site;
    report(cudaErrorLaunchFailure, waiting.site,
           "deadlock: warp %u of block (%u,%u,%u) waits here with mask 0x%08x for lane %u, which "
           "is in %s at %s:%d",
           warp->index, block.index.x, block.index.y, block.index.z, waiting.mask, lane,
           in_collective ? "another collective" : "the barrier", file_name(elsewhere),
           elsewhere.line);
}

/* blocks[0, awake) take turns at random, and the rest sit out until no other can run. They are the
 * ones that could only spin, so waiting costs little, and now and then a straggler, so that the
 * others pile up behind it and a look-back has far to go. */
void run_blocks(const Launch &launch, unsigned resident) {
    BlockOrder order(volume(launch.grid), machine.schedule.blocks);
    Block *blocks[EMULATOR_MAX_RESIDENT_BLOCKS];
    for (unsigned i = 0; i < resident; i++) {
        if (!block_storage[i]) block_storage[i].reset(new Block);
        admit(*(blocks[i] = block_storage[i].get()), launch, order.take());
    }
    uint64_t begun = 0, &peak = machine.counters.peak_resident_blocks;
    for (unsigned awake = resident; resident && !fault();) {
        if (!awake) awake = resident;
        Block *&block = blocks[random_below(awake)];
        if (block->turns_to_miss) {
            block->turns_to_miss--;
            std::swap(block, blocks[--awake]);
            continue;
        }
        if (!block->begun) peak = std::max(peak, ++begun);
        const Pause pause = take_turn(*block);
        if (pause == Pause::faulted) return;
        if (pause == Pause::preempted) {
            const unsigned luck = random_below(resident * 32);
            if (luck == 0) {
                awake = resident; /* it may be polling with an atomic, for a block that sits out */
            } else if (luck < 8) {
                block->turns_to_miss = straggler_turns;
            }
        } else if (block->has_spinners) {
            wake_spinners(*block);
            std::swap(block, blocks[--awake]);
        } else if (block->alive) {
            report_stuck(*block);
        } else {
            begun--;
            retire(*block);
            if (!order.empty()) {
                admit(*block, launch, order.take());
            } else {
                block = blocks[--awake];
                blocks[awake] = blocks[--resident];
            }
        }
    }
}

unsigned resident_blocks(const Launch &launch) {
    uint64_t count =
        std::clamp<unsigned>(machine.schedule.resident_blocks, 1, EMULATOR_MAX_RESIDENT_BLOCKS);
    if (running.checks_races) {
        count =
            std::min(count, std::max<uint64_t>(2, max_race_checked_threads / volume(launch.block)));
    }
    return std::min(count, volume(launch.grid));
}

} // namespace

void run_grid(const Launch &launch, void (*thread)(const void *closure), const void *closure) {
    if (fault() || !is_legal(launch)) return;
    running.checks_races = checks_races();
    const unsigned resident = resident_blocks(launch);
    if (!reserve_stacks(resident * volume(launch.block))) {
        report(cudaErrorMemoryAllocation, launch.site, "no memory for the threads' stacks");
        return;
    }
    grid_shape = launch.grid;
    number_threads(launch.block);
    machine.observed = checks_races() || checks_addresses();
    machine.warp_count = (volume(launch.block) + warp_lanes - 1) / warp_lanes;
    machine.body = thread;
    machine.closure = closure;
    machine.idle_spins = 0;
    machine.counters.launches++;
    run_blocks(launch, resident);
    if (fault()) reclaim_stacks();
}

} // namespace emulator

void emulator_set_schedule(emulator_schedule schedule) {
    emulator::machine.schedule = schedule;
    emulator::machine.random = schedule.seed;
}

emulator_counters emulator_take_counters() {
    const emulator_counters counters = emulator::machine.counters;
    emulator::machine.counters = {};
    return counters;
}
