/* cp.async, and the barriers in shared memory that cuda::barrier and cuda::pipeline are made of. */
#include "emulator/ptx/instructions/memory.h"
#include "emulator/ptx/machine/report.h"

enum { MOST_COPY_BYTES = 16 };

typedef struct pending_copy {
    const instruction *in;
    region *target;
    uint32_t offset, size;
    uint64_t group;
    uint8_t bytes[MOST_COPY_BYTES];
    mark marks[MOST_COPY_BYTES];
    bool is_redundant; /* the target held these bytes already */
} pending_copy;

typedef struct copy_queue {
    pending_copy *copies;
    uint32_t count, capacity;
    uint64_t open_group;
} copy_queue;

static copy_queue *queue_of(warp *w, uint32_t lane) {
    if (w->copies == NULL) w->copies = ARENA_NEW(copy_queue, WARP_SIZE);
    return &w->copies[lane];
}

static pending_copy *add_copy(copy_queue *queue) {
    if (queue->count == queue->capacity) {
        queue->capacity = MAX(8, 2 * queue->capacity);
        pending_copy *larger = arena_take_dirty(queue->capacity * sizeof *larger);
        if (queue->count > 0) memcpy(larger, queue->copies, queue->count * sizeof *larger);
        queue->copies = larger;
    }
    queue->copies[queue->count] = (pending_copy){.group = queue->open_group};
    return &queue->copies[queue->count++];
}

static void write_target(warp *w, uint32_t lane, const pending_copy *copy) {
    memory_access at;
    at.warp = w, at.in = copy->in, at.kind = ACCESS_WRITE;
    at.region = copy->target, at.size = copy->size, at.offsets[lane] = copy->offset;
    memcpy(access_bytes(&at, lane), copy->bytes, copy->size);
    races_check(&at, LANE_BIT(lane), copy->is_redundant ? ALL_LANES : 0);
}

static bool holds_bytes_of(const pending_copy *copy) {
    return memcmp(copy->target->bytes + copy->offset, copy->bytes, copy->size) == 0;
}

static void read_source(warp *w, const instruction *in, uint32_t lane, pending_copy *copy) {
    uint32_t wanted = copy->size;
    if (in->source_count - HAS(in, cache_hint) > 3) {
        const uint32_t given = source_row(w, in, 3)[lane];
        wanted = in->sources[3].bits != 1 ? MIN(given, wanted) : given & 1 ? 0 : wanted;
    }
    if (wanted == 0) return;
    memory_access at;
    access_lane(&at, w, in, lane, source_row(w, in, 1)[lane] + in->sources[1].offset, wanted,
                copy->size, ACCESS_READ);
    memcpy(copy->bytes, access_bytes(&at, lane), wanted);
    const bool has_unset = unset_lanes_read(&at) != 0;
    for (uint32_t i = 0; has_unset && i < wanted; i++)
        copy->marks[i] = unset_read(&at, lane, i, 1).origin;
    races_check(&at, LANE_BIT(lane), 0);
}

/* A copy may land at any time until it is waited for. So it races with accesses from now on, and
 * its bytes count as unset until then; if that check is off, they arrive as late as they can. */
static void start_copies(warp *w, const instruction *in, lane_mask lanes) {
    unset_require(w, in, &in->sources[1], lanes, "is used as an address");
    const uint32_t size = source_row(w, in, 2)[0];
    if (size != 4 && size != 8 && size != MOST_COPY_BYTES)
        report_lane(w, in, FIRST_LANE(lanes), "bad copy", "copies %u bytes, not 4, 8 or 16", size);
    memory_access to;
    access_begin(&to, w, in, &in->sources[0], SPACE_SHARED, lanes, size, ACCESS_WRITE);
    while (access_next(&to)) {
        FOR_LANES(lane, to.lanes) {
            pending_copy *copy = add_copy(queue_of(w, lane));
            copy->in = in, copy->target = to.region, copy->offset = to.offsets[lane],
            copy->size = to.size;
            read_source(w, in, lane, copy);
            if (!settings.finds_unset) continue;
            copy->is_redundant = holds_bytes_of(copy);
            write_target(w, lane, copy);
            if (copy->is_redundant) continue;
            region_set_marks(to.region, copy->offset, copy->size,
                             origin_new(w, in, "this asynchronous copy to ", to.region->name,
                                        " is read before it has been waited for"));
        }
    }
}

static void complete_copies(warp *w, uint32_t lane, uint64_t first_pending_group) {
    copy_queue *queue = queue_of(w, lane);
    uint32_t done = 0;
    for (; done < queue->count && queue->copies[done].group < first_pending_group; done++) {
        pending_copy *copy = &queue->copies[done];
        if (settings.finds_unset) {
            memcpy(copy->target->marks + copy->offset, copy->marks, copy->size * sizeof(mark));
        } else {
            copy->is_redundant = holds_bytes_of(copy);
        }
        write_target(w, lane, copy);
    }
    queue->count -= done;
    if (done > 0) memmove(queue->copies, queue->copies + done, queue->count * sizeof(pending_copy));
}

void copies_abandon(warp *w, lane_mask lanes) {
    if (w->copies != NULL) FOR_LANES(lane, lanes) w->copies[lane].count = 0;
}

static void commit_group(warp *w, G_GNUC_UNUSED const instruction *in, lane_mask lanes) {
    FOR_LANES(lane, lanes) queue_of(w, lane)->open_group++;
}

static void wait_for_copies(warp *w, const instruction *in, lane_mask lanes) {
    FOR_LANES(lane, lanes) {
        const uint64_t open = queue_of(w, lane)->open_group;
        complete_copies(w, lane,
                        in->source_count == 0 ? UINT64_MAX
                                              : open - MIN(open, source_row(w, in, 0)[lane]));
    }
}

/* PTX leaves the layout of an mbarrier's 64 bits open. */
typedef struct mbarrier {
    uint64_t pending : 24, expected : 24, unused : 15, phase : 1;
} mbarrier;

typedef void mbarrier_step(warp *w, const instruction *in, uint32_t lane, mbarrier *state);

static void on_mbarriers(warp *w, const instruction *in, lane_mask lanes, access_kind kind,
                         mbarrier_step *step) {
    memory_access at;
    access_begin(&at, w, in, &in->sources[0], in->space, lanes, sizeof(mbarrier), kind);
    unset_clear_results(w, in, lanes);
    while (access_next(&at)) {
        FOR_LANES(lane, kind == ACCESS_WRITE ? 0 : unset_lanes_read(&at)) {
            report_lane(w, in, lane, "unset value", "uses a barrier that has not been initialized");
        }
        FOR_LANES(lane, at.lanes) {
            mbarrier state;
            memcpy(&state, access_bytes(&at, lane), sizeof state);
            step(w, in, lane, &state);
            memcpy(access_bytes(&at, lane), &state, sizeof state);
            unset_write(&at, lane, 0, sizeof state, (unset_value){0});
        }
        races_check(&at, at.lanes, 0);
    }
    w->launch->has_progressed |= kind != ACCESS_READ;
}

static void init_step(warp *w, const instruction *in, uint32_t lane, mbarrier *state) {
    const uint32_t count = source_row(w, in, 1)[lane];
    *state = (mbarrier){.pending = count, .expected = count};
}

static void arrive_step(warp *w, const instruction *in, uint32_t lane, mbarrier *state) {
    uint32_t count = in->source_count > 1 ? source_row(w, in, 1)[lane] : 1;
    if (in->result_count > 0) {
        memcpy(&result_row(w, in, 0)[lane], state, sizeof *state);
    } else if (!HAS(in, noinc)) {
        count = 0; /* for copies, which first raise the count that they then lower */
    }
    if (HAS(in, arrive_drop)) state->expected -= count;
    state->pending -= count;
    if (state->pending == 0) state->phase ^= 1, state->pending = state->expected;
}

static void test_step(warp *w, const instruction *in, uint32_t lane, mbarrier *state) {
    const uint64_t given = source_row(w, in, 1)[lane];
    result_row(w, in, 0)[lane] = state->phase != (HAS(in, parity) ? given & 1 : given >> 63);
}

static void mbarrier_init(warp *w, const instruction *in, lane_mask lanes) {
    on_mbarriers(w, in, lanes, ACCESS_WRITE, init_step);
}

static void mbarrier_arrive(warp *w, const instruction *in, lane_mask lanes) {
    order_fence(w, lanes, STRENGTH_BLOCK);
    on_mbarriers(w, in, lanes, ACCESS_UPDATE, arrive_step);
}

static void mbarrier_test(warp *w, const instruction *in, lane_mask lanes) {
    on_mbarriers(w, in, lanes, ACCESS_READ, test_step);
    w->last_poll = in;
}

static void arrive_after_copies(warp *w, const instruction *in, lane_mask lanes) {
    FOR_LANES(lane, lanes) complete_copies(w, lane, UINT64_MAX);
    mbarrier_arrive(w, in, lanes);
}

static const char *prepare_strong(instruction *in) {
    in->strength = STRENGTH_BLOCK;
    return NULL;
}

const opcode async_opcodes[] = {
    {"cp", "", "async ca|cg shared global " CACHE_HINTS, "mmi?ss", start_copies, UNSET_BY_HANDLER},
    {"cp", "", "async commit_group", "", commit_group, UNSET_BY_HANDLER},
    {"cp", "", "async wait_group", "i", wait_for_copies, UNSET_BY_HANDLER},
    {"cp", "", "async wait_all", "", wait_for_copies, UNSET_BY_HANDLER},
    {"cp", "b64", "async mbarrier arrive [noinc] [shared]", "m", arrive_after_copies,
     UNSET_BY_HANDLER, prepare_strong},
    {"mbarrier", "b64", "init [shared]", "ms", mbarrier_init, UNSET_BY_HANDLER},
    {"mbarrier", "b64", "inval [shared]", "m", do_nothing},
    {"mbarrier", "b64", "arrive|arrive_drop [noComplete] [release] [cta] [shared]", "dm?s",
     mbarrier_arrive, UNSET_BY_HANDLER, prepare_strong},
    {"mbarrier", "b64", "test_wait|try_wait [parity] [acquire] [cta] [shared]", "dms?s",
     mbarrier_test, UNSET_BY_HANDLER, prepare_strong},
    {0},
};
