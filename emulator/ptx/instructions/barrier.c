/* A block's barriers: __syncthreads and its kin, and named barriers for some of the warps. */
#include "emulator/ptx/checks/ordering.h"
#include "emulator/ptx/checks/unset.h"
#include "emulator/ptx/instructions/opcode.h"
#include "emulator/ptx/machine/report.h"

G_GNUC_NORETURN static void report_divergence(const warp *w, const barrier *bar,
                                              const instruction *other, uint32_t other_thread,
                                              const char *what) {
    launch *l = w->launch;
    GString *report = g_string_new(NULL);
    report_line(report, l->kernel, bar->first, "divergent barrier: %s waits here",
                name_thread(l, w->block->number, bar->first_thread).text);
    report_line(report, l->kernel, other, "%s %s",
                name_thread(l, w->block->number, other_thread).text, what);
    report_end(l, NULL, 0, report);
}

/* PTX lets threads meet at different `barrier` instructions, but CUDA C++ does not. */
static bool must_be_uniform(const kernel *decoded, const instruction *in) {
    return strcmp(in->opcode->name, "bar") == 0 || HAS(in, aligned) ||
           kernel_location(decoded, in->location)->is_library;
}

/* The compiler may make several instructions of one __syncthreads. */
static bool are_apart(const kernel *decoded, const instruction *a, const instruction *b) {
    if (a == b || !must_be_uniform(decoded, a) || !must_be_uniform(decoded, b)) return false;
    const location *one = user_location(decoded, a), *other = user_location(decoded, b);
    return one != NULL && other != NULL &&
           (one->line != other->line || strcmp(one->file, other->file) != 0);
}

/* Threads that return early are not waited for. But one that went round the barrier, and left by
 * way of the code that follows it, shows that its condition was not the same for the whole block.
 */
static void check_exits(const warp *w, const barrier *bar) {
    kernel *decoded = w->launch->kernel;
    for (const exit_site *each = w->block->exits; each < w->block->exits + w->block->exit_count;
         each++) {
        if (must_be_uniform(decoded, bar->first) && kernel_reaches(decoded, bar->first, each->at)) {
            report_divergence(w, bar, each->at, each->thread, "went past it, and ended here");
        }
    }
}

static void give_results(warp *w, lane_mask lanes, const barrier *bar) {
    FOR_LANES(lane, lanes) {
        const instruction *in = w->parked_at[lane];
        if (in->result_count == 0) continue;
        result_row(w, in, 0)[lane] = HAS(in, popc) ? bar->true_count
                                     : HAS(in, or) ? bar->true_count > 0
                                                   : bar->true_count == bar->arrived_count;
        unset_clear_results(w, in, LANE_BIT(lane));
    }
}

/* A barrier with a count takes each warp as 32 threads, once all its living lanes are there. */
static bool is_complete(const launch *l, const block *b, const barrier *bar) {
    if (bar->expected == 0) return bar->arrived_count >= b->live_threads;
    uint32_t count = 0;
    for (uint32_t i = 0; i < l->warp_count; i++) {
        if (bar->arrived[i] != 0 && (b->warps[i].live & ~bar->arrived[i]) == 0) count += WARP_SIZE;
    }
    return count >= bar->expected;
}

static void open_if_complete(warp *w, barrier *bar) {
    launch *l = w->launch;
    block *b = w->block;
    if (bar->arrived_count == 0 || !is_complete(l, b, bar)) return;
    if (bar->expected == 0) {
        check_exits(w, bar);
        order_block(l, b);
    }
    for (uint32_t i = 0; i < l->warp_count; i++) {
        if (bar->waiting[i] == 0) continue;
        if (bar->first->result_count > 0) give_results(&b->warps[i], bar->waiting[i], bar);
        acquire_from(bar->released, &b->warps[i], bar->waiting[i]);
        warp_resume(&b->warps[i], bar->waiting[i]);
    }
    *bar = (barrier){0};
}

void barriers_recheck(warp *w) {
    for (int i = 0; i < BARRIER_COUNT; i++) open_if_complete(w, &w->block->barriers[i]);
}

static void arrive_at(warp *w, const instruction *in, lane_mask lanes, uint32_t number) {
    const uint32_t leader = FIRST_LANE(lanes);
    if (number >= BARRIER_COUNT)
        report_lane(w, in, leader, "bad barrier", "names barrier %u, of 16", number);
    barrier *bar = &w->block->barriers[number];
    const bool has_count = in->source_count - in->result_count > 1;
    if (bar->arrived_count == 0) {
        bar->first = in, bar->first_thread = thread_of(w, leader);
        bar->expected = has_count ? source_row(w, in, 1)[leader] : 0;
    } else if (!has_count && are_apart(w->launch->kernel, bar->first, in)) {
        report_divergence(w, bar, in, thread_of(w, leader), "waits at this other one");
    }
    if (in->result_count > 0) {
        const operand *vote = &in->sources[in->source_count - 1];
        unset_require(w, in, vote, lanes, "is voted on");
        bar->true_count += __builtin_popcount(true_lanes(w, vote) & lanes);
    }
    if (bar->expected != 0) release_into(&bar->released, w, lanes);
    bar->arrived[w->number] |= lanes;
    bar->arrived_count += __builtin_popcount(lanes);
    if (!HAS(in, arrive)) {
        bar->waiting[w->number] |= lanes;
        warp_park(w, lanes, in);
    }
    open_if_complete(w, bar);
}

static void arrive(warp *w, const instruction *in, lane_mask lanes) {
    const uint64_t *numbers = source_row(w, in, 0);
    while (lanes != 0) {
        const uint32_t number = numbers[FIRST_LANE(lanes)];
        lane_mask same = lanes;
        if (in->sources[0].row >= 0) FOR_LANES(lane, lanes)
        same &= ~((lane_mask)((uint32_t)numbers[lane] != number) << lane);
        arrive_at(w, in, same, number);
        lanes &= ~same;
    }
}

const opcode barrier_opcodes[] = {
    {"bar", "", "[cta] sync", "s?s", arrive, UNSET_BY_HANDLER},
    {"bar", "", "[cta] arrive", "ss", arrive, UNSET_BY_HANDLER},
    {"bar", "u32", "[cta] red popc", "dsp?p", arrive, UNSET_BY_HANDLER},
    {"bar", "pred", "[cta] red and|or", "dsp?p", arrive, UNSET_BY_HANDLER},
    {"barrier", "", "[cta] sync [aligned]", "s?s", arrive, UNSET_BY_HANDLER},
    {"barrier", "", "[cta] arrive [aligned]", "ss", arrive, UNSET_BY_HANDLER},
    {"barrier", "u32", "[cta] red popc [aligned]", "dsp?p", arrive, UNSET_BY_HANDLER},
    {"barrier", "pred", "[cta] red and|or [aligned]", "dsp?p", arrive, UNSET_BY_HANDLER},
    {0},
};
