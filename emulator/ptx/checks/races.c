#include "emulator/ptx/checks/races.h"

#include "emulator/ptx/instructions/opcode.h"
#include "emulator/ptx/machine/report.h"

#include <inttypes.h>

enum { PAGE_BYTES = 512, READERS = 2 };

typedef struct record {
    stamp stamp;
    uint32_t instruction : 31;
    uint32_t is_repeated : 1; /* several threads wrote this same value */
} record;

/* The last write to some bytes, and two of the reads since: the first, and the latest. */
typedef struct cell {
    record write, reads[READERS];
} cell;

/* A cell is as wide as the narrowest access that the page has seen. */
typedef struct race_page {
    cell *cells;
    uint32_t shift;
} race_page;

static void refine(race_page *page, uint32_t shift) {
    cell *finer = arena_take((PAGE_BYTES >> shift) * sizeof(cell));
    for (uint32_t i = 0; page->cells != NULL && i < (uint32_t)PAGE_BYTES >> shift; i++)
        finer[i] = page->cells[i >> (page->shift - shift)];
    *page = (race_page){finer, shift};
}

static strength strength_of(const launch *l, const record *made) {
    return l->code[made->instruction].strength;
}

/* A plain look before an atomic is an idiom of CUDA's own guide. One after it wants a result. */
static bool looks_before(const launch *l, const instruction *peek, const instruction *other) {
    return other->opcode->role == ROLE_ATOMIC &&
           (l->kernel->routines->len > 1 || kernel_reaches(l->kernel, peek, other));
}

static bool are_both_atomic(const memory_access *at, uint32_t lane, const record *earlier) {
    const instruction *mine = at->in, *theirs = at->warp->launch->code + earlier->instruction;
    if (mine->strength == STRENGTH_PEEK) return looks_before(at->warp->launch, mine, theirs);
    if (theirs->strength == STRENGTH_PEEK) return looks_before(at->warp->launch, theirs, mine);
    const bool is_same_block = (earlier->stamp.who ^ who_is(at->warp, lane)) >> THREAD_BITS == 0;
    return MIN(mine->strength, theirs->strength) >=
           (is_same_block ? STRENGTH_BLOCK : STRENGTH_DEVICE);
}

/* An atomic write is over once this thread, or one before it, has been seen to read it. */
static bool was_observed(const memory_access *at, uint32_t lane, const cell *c) {
    const launch *l = at->warp->launch;
    if (strength_of(l, &c->write) < STRENGTH_BLOCK || at->in->strength >= STRENGTH_BLOCK)
        return false;
    for (const record *read = c->reads; read < c->reads + READERS; read++) {
        if (read->stamp.time != 0 && strength_of(l, read) >= STRENGTH_BLOCK &&
            is_ordered_before(read->stamp, at->warp, lane))
            return true;
    }
    return false;
}

static const char *advice(const memory_access *at, uint32_t lane, const record *earlier) {
    const uint32_t difference = earlier->stamp.who ^ who_is(at->warp, lane);
    if (difference < WARP_SIZE) return "no __syncwarp or barrier comes between them";
    if (difference >> THREAD_BITS == 0) return "no barrier comes between them";
    if (MIN(at->in->strength, strength_of(at->warp->launch, earlier)) == STRENGTH_BLOCK)
        return "an atomic for one block does not hold between two";
    return "that was not published to this block by a __threadfence and then an atomic or volatile "
           "write";
}

G_GNUC_NORETURN static void report_race(const memory_access *at, uint32_t lane,
                                        const record *earlier, bool was_write) {
    static const char *const verbs[] = {"reads", "writes", "updates"};
    const warp *w = at->warp;
    launch *l = w->launch;
    const instruction *theirs = l->code + earlier->instruction;
    const char *did = theirs->opcode->role == ROLE_ATOMIC ? "updated"
                      : was_write                         ? "wrote"
                                                          : "read";
    const thread_name other = name_thread(l, earlier->stamp.who >> THREAD_BITS,
                                          earlier->stamp.who & low_bits(THREAD_BITS));
    GString *report = g_string_new(NULL);
    report_line(report, l->kernel, at->in, "race: %s %s byte %" PRIu64 " of %s",
                name_lane(w, lane).text, verbs[at->kind], at->offsets[lane] - at->region->first,
                at->region->name);
    report_line(report, l->kernel, theirs, "%s %s it here, and %s", other.text, did,
                advice(at, lane, earlier));
    region_append_history(report, at->region);
    report_end(l, w, lane, report);
}

/* What most accesses need, without a call. Shared memory passes from block to block, so there the
 * time alone decides. */
typedef struct viewpoint {
    record now;
    uint32_t synced_at, block_mask;
} viewpoint;

static inline bool is_plainly_before(const record *earlier, const viewpoint *from) {
    const uint32_t difference = earlier->stamp.who ^ from->now.stamp.who;
    return earlier->stamp.time == 0 || difference == 0 ||
           (earlier->stamp.time < from->synced_at && (difference & from->block_mask) == 0);
}

/* Triton gives a small tensor to several threads of a block. All load it, and one updates it in
 * place while the others throw their copies away. */
static bool may_be_replica(const memory_access *at, uint32_t lane, const record *earlier) {
    if (!settings.has_replicas || at->region->kind == REGION_SHARED) return false;
    const instruction *theirs = at->warp->launch->code + earlier->instruction;
    return (earlier->stamp.who ^ who_is(at->warp, lane)) >> THREAD_BITS == 0 &&
           MIN(at->in, theirs)->opcode->role == ROLE_LOAD;
}

/* Working in place, the single-pass algorithms of CUB and Thrust overwrite what an earlier block
 * has read, with no fence. That block's status depended on what it loaded, so its loads are over.
 */
static bool is_librarys_own_overwrite(const memory_access *at, const record *read) {
    const launch *l = at->warp->launch;
    const bool is_from_earlier_block = read->stamp.who >> THREAD_BITS < at->warp->block->number;
    return l->kernel->polls && at->region->kind != REGION_SHARED && is_from_earlier_block &&
           kernel_location(l->kernel, at->in->location)->is_library &&
           user_location(l->kernel, at->in) == NULL;
}

static bool conflicts(const memory_access *at, uint32_t lane, const record *earlier) {
    if (may_be_replica(at, lane, earlier)) return false;
    return !are_both_atomic(at, lane, earlier) &&
           !is_ordered_before(earlier->stamp, at->warp, lane);
}

static inline void check_read(const memory_access *at, uint32_t lane, cell *c,
                              const viewpoint *from) {
    if (!is_plainly_before(&c->write, from) && !c->write.is_repeated &&
        conflicts(at, lane, &c->write) && !was_observed(at, lane, c)) {
        report_race(at, lane, &c->write, true);
    }
    c->reads[!is_plainly_before(&c->reads[0], from)] = from->now;
}

static inline void check_write(const memory_access *at, uint32_t lane, cell *c,
                               const viewpoint *from) {
    if (!is_plainly_before(&c->write, from) && conflicts(at, lane, &c->write) &&
        !was_observed(at, lane, c)) {
        report_race(at, lane, &c->write, true);
    }
    for (const record *read = c->reads; read < c->reads + READERS; read++) {
        if (!is_plainly_before(read, from) && conflicts(at, lane, read) &&
            !is_librarys_own_overwrite(at, read)) {
            report_race(at, lane, read, false);
        }
    }
    *c = (cell){.write = from->now};
}

static race_page *pages_of(region *r, const launch *l) {
    if (r->race_launch != l->number) r->race_pages = ARENA_NEW(race_page, r->size / PAGE_BYTES + 1);
    r->race_launch = l->number;
    return r->race_pages;
}

void races_check(const memory_access *at, lane_mask lanes, lane_mask unchanged) {
    if (!settings.finds_races || at->region->kind == REGION_PRIVATE) return;
    const warp *w = at->warp;
    const launch *l = w->launch;
    race_page *pages = pages_of(at->region, l);
    const bool is_strong = at->in->strength >= STRENGTH_BLOCK;
    viewpoint from = {.now = {.stamp.time = l->now, .instruction = at->in - l->code},
                      .synced_at = w->block->synced_at};
    from.block_mask = at->region->kind == REGION_SHARED ? 0 : ~(uint32_t)low_bits(THREAD_BITS);

    FOR_LANES(lane, lanes) {
        from.now.stamp.who = who_is(w, lane);
        if (is_strong && at->kind != ACCESS_WRITE) order_after_read(at, lane);
        const bool is_unchanged = unchanged & LANE_BIT(lane);
        const uint64_t start = at->offsets[lane], end = start + at->size;
        const uint32_t shift = __builtin_ctzll(start | end | 16);
        for (uint64_t offset = start; offset < end;) {
            race_page *page = &pages[offset / PAGE_BYTES];
            if (page->cells == NULL || page->shift > shift) refine(page, shift);
            cell *c = &page->cells[offset % PAGE_BYTES >> page->shift];
            offset += 1U << page->shift;
            if (at->kind == ACCESS_READ || (is_unchanged && at->kind == ACCESS_UPDATE)) {
                check_read(at, lane, c, &from);
            } else if (!is_unchanged) {
                check_write(at, lane, c, &from);
            } else if (!is_plainly_before(&c->write, &from)) {
                c->write.is_repeated = true;
            }
        }
        if (is_strong && at->kind != ACCESS_READ) order_after_write(at, lane);
    }
}
