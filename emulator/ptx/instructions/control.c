/* Branches and exits, and telling a loop that waits from one that works. */
#include "emulator/ptx/instructions/control.h"

#include "emulator/ptx/checks/unset.h"
#include "emulator/ptx/machine/report.h"

enum { TRIPS_PER_TURN = 1 << 16, MOST_TRIPS_PER_LOOK = 1 << 10, SPINS_PER_STUCK_TURN = 1 << 15 };

static void note_exit(block *b, const instruction *at, uint32_t thread) {
    for (uint32_t i = 0; i < b->exit_count; i++) {
        if (b->exits[i].at == at) return;
    }
    if (b->exit_count < MOST_EXIT_SITES) b->exits[b->exit_count++] = (exit_site){at, thread};
}

/* `last` is the last instruction of theirs that did anything, such as a branch to the end. */
static void exit_lanes(warp *w, const instruction *last, lane_mask lanes) {
    w->running &= ~lanes;
    w->live &= ~lanes;
    w->block->live_threads -= __builtin_popcount(lanes);
    w->launch->has_progressed = true;
    note_exit(w->block, last, thread_of(w, FIRST_LANE(lanes)));
    abandon_calls(w, lanes);
    copies_abandon(w, lanes);
    collectives_recheck(w);
    barriers_recheck(w);
}

static void exit_thread(warp *w, const instruction *in, lane_mask lanes) {
    exit_lanes(w, in->guard.row != SINK_ROW || in == w->launch->code ? in : in - 1, lanes);
}

static void return_or_exit(warp *w, const instruction *in, lane_mask lanes) {
    if (lanes & w->in_calls) {
        return_from_call(w, lanes);
    } else {
        exit_thread(w, in, lanes);
    }
}

static uint64_t digest_registers(const warp *w) {
    uint64_t digest = 0;
    for (uint32_t r = 0; r < w->launch->kernel->row_count; r++) {
        for (int lane = 0; lane < WARP_SIZE; lane++)
            digest = (digest ^ w->registers[r][lane]) * 0x100000001B3 + (digest >> 40);
    }
    return digest;
}

/* A loop that polls gives way on every trip. Any other gives way now and then, and counts as
 * spinning if one trip has changed no register: so it is with a flag that is not volatile. */
static bool must_give_way(warp *w, const instruction *in) {
    if (w->last_poll != NULL) {
        w->spins_at = g_steal_pointer(&w->last_poll);
        w->launch->idle_spins++;
        return true;
    }
    if (++w->trips < TRIPS_PER_TURN) return false;
    if (w->trips == TRIPS_PER_TURN) {
        w->spins_at = in, w->loop_digest = digest_registers(w);
        return false;
    }
    if (in != w->spins_at && w->trips < TRIPS_PER_TURN + MOST_TRIPS_PER_LOOK) return false;
    if (in == w->spins_at && digest_registers(w) == w->loop_digest)
        w->launch->idle_spins += SPINS_PER_STUCK_TURN;
    w->trips = 0;
    return true;
}

static void branch(warp *w, const instruction *in, lane_mask lanes) {
    const instruction *target = w->launch->code + in->detail;
    if (target <= in && must_give_way(w, in)) {
        w->yielded |= lanes;
        warp_split(w, lanes, target);
    } else if (target->execute == return_or_exit && target->guard.row == SINK_ROW &&
               (lanes & w->in_calls) == 0) {
        exit_lanes(w, in, lanes);
    } else if (lanes == w->running) {
        w->next = target;
    } else {
        warp_split(w, lanes, target);
    }
}

/* The table is a run of branches, and the one before it jumps to its end. */
static void branch_by_index(warp *w, const instruction *in, lane_mask lanes) {
    unset_require(w, in, &in->sources[0], lanes, "is branched on");
    const instruction *table = w->launch->code + in->detail;
    const bool is_table =
        in->detail > 0 && table[-1].execute == branch && table[-1].detail > in->detail;
    const uint32_t count = is_table ? table[-1].detail - in->detail : 0;
    warp_split(w, 0, NULL);
    FOR_LANES(lane, lanes) {
        const uint32_t index = source_row(w, in, 0)[lane];
        if (index >= count)
            report_lane(w, in, lane, "out of bounds", "takes branch %u of a table of %u", index,
                        count);
        w->parked_at[lane] = table + index;
    }
}

static void trap(warp *w, const instruction *in, lane_mask lanes) {
    const char *file = kernel_location(w->launch->kernel, in->location)->file;
    const bool is_of_groups = file != NULL && strstr(file, "cooperative_groups") != NULL;
    report_lane(w, in, FIRST_LANE(lanes), "trap", "aborts the kernel%s",
                is_of_groups && !w->launch->shape.is_cooperative
                    ? ", as grid.sync() does without a cooperative launch"
                    : "");
}

static void nap(warp *w, G_GNUC_UNUSED const instruction *in, G_GNUC_UNUSED lane_mask lanes) {
    warp_offer_turn(w);
}

const opcode control_opcodes[] = {
    {"bra", "", "[uni]", "l", branch, UNSET_BY_HANDLER, .role = ROLE_BRANCH},
    {"brx", "", "idx [uni]", "sl", branch_by_index, UNSET_BY_HANDLER, .role = ROLE_BRANCH},
    {"call", "", "[uni]", "", call_function, UNSET_BY_HANDLER, .role = ROLE_CALL},
    {"ret", "", "[uni]", "", return_or_exit, UNSET_BY_HANDLER, .role = ROLE_END},
    {"exit", "", "", "", exit_thread, UNSET_BY_HANDLER, .role = ROLE_END},
    {"trap", "", "", "", trap, UNSET_BY_HANDLER, .role = ROLE_END},
    {"brkpt", "", "", "", trap, UNSET_BY_HANDLER},
    {"nanosleep", "u32", "", "s", nap},
    {0},
};
