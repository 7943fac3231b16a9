#include "emulator/ptx/checks/ordering.h"

/* The accesses that its two parents hold and, in a snapshot, those of one block before some times.
 */
typedef struct history {
    uint32_t time;        /* later than every access that it holds */
    uint32_t who;         /* lane 0 of the warp that took the snapshot */
    uint32_t block_time;  /* for every thread of its block; 0 if this is no snapshot */
    uint32_t *lane_times; /* for each lane of its warp */
    history_ref parents[2];
    uint64_t last_search;
} history;

/* What has been published at one address. */
typedef struct signal_histories {
    history_ref for_device, for_block;
    uint64_t block;
} signal_histories;

static history_ref join(history_ref a, history_ref b) {
    if (a == NULL || a == b) return b;
    if (b == NULL || a->parents[0] == b || a->parents[1] == b) return a;
    if (b->parents[0] == a || b->parents[1] == a) return b;
    history *both = arena_take_dirty(sizeof *both);
    *both = (history){.time = MAX(a->time, b->time), .parents = {a, b}};
    return both;
}

static bool snapshot_holds(history_ref known, stamp access) {
    if (known->block_time == 0 || (known->who ^ access.who) >> THREAD_BITS != 0) return false;
    if (access.time < known->block_time) return true;
    return known->who == access.who / WARP_SIZE * WARP_SIZE &&
           access.time < known->lane_times[access.who % WARP_SIZE];
}

static history_ref search(history_ref root, stamp access) {
    static GPtrArray *pending;
    static uint64_t searches;
    if (pending == NULL) pending = g_ptr_array_new();
    searches++;
    g_ptr_array_set_size(pending, 0);
    g_ptr_array_add(pending, (void *)root);
    for (guint i = 0; i < pending->len; i++) {
        history *known = pending->pdata[i];
        if (known == NULL || known->time <= access.time || known->last_search == searches) continue;
        if (snapshot_holds(known, access)) return known;
        known->last_search = searches;
        g_ptr_array_add(pending, (void *)known->parents[0]);
        g_ptr_array_add(pending, (void *)known->parents[1]);
    }
    return NULL;
}

/* The same question tends to come again for each word that a warp wrote. */
static bool history_holds(const launch *l, history_ref root, stamp access) {
    static struct {
        uint64_t launch;
        history_ref root, found;
    } answers[4096];
    if (root == NULL) return false;
    const size_t place =
        ((uintptr_t)root / 64 * 131 + (access.who >> THREAD_BITS)) % G_N_ELEMENTS(answers);
    if (answers[place].launch == l->number && answers[place].root == root &&
        snapshot_holds(answers[place].found, access))
        return true;
    history_ref found = search(root, access);
    if (found == NULL) return false;
    answers[place].launch = l->number, answers[place].root = root, answers[place].found = found;
    return true;
}

static uint32_t synced_at(const warp *w, uint32_t lane, uint32_t other) {
    return w->synced_at != NULL ? MAX(w->all_synced_at, w->synced_at[lane][other])
                                : w->all_synced_at;
}

bool is_ordered_before(stamp earlier, const warp *w, uint32_t lane) {
    const uint32_t difference = earlier.who ^ who_is(w, lane);
    if (earlier.time == 0 || difference == 0) return true;
    if (difference >> THREAD_BITS == 0 && earlier.time < w->block->synced_at) return true;
    if (difference < WARP_SIZE && earlier.time < synced_at(w, lane, earlier.who % WARP_SIZE))
        return true;
    return history_holds(w->launch, w->block->knows.acquired, earlier) ||
           (w->has_knowledge && history_holds(w->launch, w->knows[lane].acquired, earlier));
}

static knowledge *knowledge_of(warp *w, uint32_t lane) {
    if (w->knows == NULL) w->knows = arena_take_dirty(WARP_SIZE * sizeof(knowledge));
    if (!w->has_knowledge) memset(w->knows, 0, WARP_SIZE * sizeof(knowledge));
    w->has_knowledge = true;
    return &w->knows[lane];
}

static void pool_knowledge(knowledge *pool, const warp *w, lane_mask lanes) {
    if (!w->has_knowledge) return;
    FOR_LANES(lane, lanes) {
        const knowledge *own = &w->knows[lane];
        pool->acquired = join(pool->acquired, own->acquired);
        for (int i = 0; i < 2; i++) pool->released[i] = join(pool->released[i], own->released[i]);
    }
}

void share_knowledge(warp *w, lane_mask lanes) {
    if (!w->has_knowledge) return;
    knowledge pool = {0};
    pool_knowledge(&pool, w, lanes);
    FOR_LANES(lane, lanes) w->knows[lane] = pool;
}

void order_lanes(warp *w, lane_mask lanes) {
    if (!settings.finds_races) return;
    share_knowledge(w, lanes);
    const uint32_t now = ++w->launch->now;
    if ((w->live & ~lanes) == 0) {
        w->all_synced_at = now;
        return;
    }
    if (w->synced_at == NULL) w->synced_at = arena_take(WARP_SIZE * sizeof *w->synced_at);
    uint32_t pooled[WARP_SIZE] = {0};
    FOR_LANES(lane, lanes) {
        for (int other = 0; other < WARP_SIZE; other++)
            pooled[other] = MAX(pooled[other], w->synced_at[lane][other]);
        pooled[lane] = now;
    }
    FOR_LANES(lane, lanes) memcpy(w->synced_at[lane], pooled, sizeof pooled);
}

/* What one thread has fenced, another may publish after the barrier, as programs often do. */
void order_block(launch *l, block *b) {
    b->synced_at = ++l->now;
    for (warp *w = b->warps; w < b->warps + l->warp_count; w++) {
        pool_knowledge(&b->knows, w, ALL_LANES);
        w->has_knowledge = false;
    }
}

static history_ref take_snapshot(warp *w, lane_mask lanes) {
    knowledge pool = {0};
    pool_knowledge(&pool, w, lanes);
    history *taken = arena_take_dirty(sizeof *taken);
    *taken = (history){++w->launch->now,
                       who_is(w, 0),
                       w->block->synced_at,
                       ARENA_NEW(uint32_t, WARP_SIZE),
                       {w->block->knows.acquired, pool.acquired},
                       0};
    for (uint32_t other = 0; other < WARP_SIZE; other++) {
        taken->lane_times[other] = lanes & LANE_BIT(other) ? taken->time : w->all_synced_at;
        if (w->synced_at == NULL) continue;
        FOR_LANES(lane, lanes)
        taken->lane_times[other] = MAX(taken->lane_times[other], w->synced_at[lane][other]);
    }
    return taken;
}

void release_into(history_ref *target, warp *w, lane_mask lanes) {
    if (settings.finds_races) *target = join(*target, take_snapshot(w, lanes));
}

void acquire_from(history_ref source, warp *w, lane_mask lanes) {
    if (source == NULL) return;
    history_ref before = NULL, after = source;
    FOR_LANES(lane, lanes) {
        knowledge *own = knowledge_of(w, lane);
        if (own->acquired != before) before = own->acquired, after = join(before, source);
        own->acquired = after;
    }
}

void order_fence(warp *w, lane_mask lanes, strength scope) {
    if (!settings.finds_races) return;
    history_ref taken = take_snapshot(w, lanes);
    FOR_LANES(lane, lanes) {
        knowledge *own = knowledge_of(w, lane);
        own->released[0] = taken;
        if (scope == STRENGTH_DEVICE) own->released[1] = taken;
    }
}

static void *signal_key(const memory_access *at, uint32_t lane) {
    return (void *)((uintptr_t)access_bytes(at, lane) / 4);
}

/* The reader needs no fence of its own: CUDA's guide leaves it out of its own examples. */
void order_after_read(const memory_access *at, uint32_t lane) {
    warp *w = at->warp;
    const signal_histories *left = g_hash_table_lookup(w->launch->signals, signal_key(at, lane));
    if (left == NULL) return;
    acquire_from(left->for_device, w, LANE_BIT(lane));
    if (left->block == w->block->number) acquire_from(left->for_block, w, LANE_BIT(lane));
}

void order_after_write(const memory_access *at, uint32_t lane) {
    const warp *w = at->warp;
    knowledge pool = w->block->knows;
    if (w->has_knowledge) {
        for (int i = 0; i < 2; i++)
            pool.released[i] = join(pool.released[i], w->knows[lane].released[i]);
    }
    if (pool.released[0] == NULL) return;
    signal_histories *left = g_hash_table_lookup(w->launch->signals, signal_key(at, lane));
    if (left == NULL)
        g_hash_table_insert(w->launch->signals, signal_key(at, lane),
                            left = ARENA_NEW(signal_histories, 1));
    if (at->kind == ACCESS_WRITE) *left = (signal_histories){0};
    left->for_device = join(left->for_device, pool.released[1]);
    if (pool.released[0] == pool.released[1]) return;
    left->for_block =
        join(left->block == w->block->number ? left->for_block : NULL, pool.released[0]);
    left->block = w->block->number;
}
