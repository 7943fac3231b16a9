/* The state of a running kernel: a launch has resident blocks, and a block has warps.
 *
 * One dispatch executes an instruction for all the lanes of a warp that stand at it: the running
 * group. The other lanes are parked, each with its own next instruction. */
#ifndef SEAM_PTX_MACHINE_H
#define SEAM_PTX_MACHINE_H

#include "emulator/ptx/machine/arena.h"
#include "emulator/ptx/machine/memory.h"
#include "emulator/ptx/machine/settings.h"
#include "emulator/ptx/parse/kernel.h"

enum { MOST_WARPS = MOST_BLOCK_THREADS / WARP_SIZE, BARRIER_COUNT = 16, MOST_EXIT_SITES = 8 };

typedef struct block block;
typedef struct launch launch;

/* checks/ordering.h: the accesses that are known to have happened before. */
typedef const struct history *history_ref;

typedef struct knowledge {
    history_ref acquired;
    history_ref released[2]; /* by a fence of any scope, and by one for the whole device */
} knowledge;

struct warp {
    row *registers;
    const row *constants;
    const instruction *next; /* of the running group */
    const instruction *join; /* where parked lanes wait for it */
    lane_mask running;
    lane_mask ready;         /* parked, and free to go on */
    lane_mask yielded;       /* ready, but letting the others go first */
    lane_mask at_collective; /* parked until other lanes come; the rest wait at barriers */
    lane_mask live;
    lane_mask carry;
    uint32_t unset_rows; /* how many rows hold an unset value */
    uint32_t trips;      /* round loops, since the warp last let others run */
    uint32_t number;
    bool is_turn_over;
    block *block;
    launch *launch;
    const instruction *last_poll; /* since the last trip round a loop */
    const instruction *spins_at;
    uint64_t loop_digest;
    const instruction *parked_at[WARP_SIZE];

    region local;                    /* each lane has the kernel's `local_bytes` of it */
    struct frame *frames[WARP_SIZE]; /* of each lane's innermost call */
    uint16_t depths[WARP_SIZE];
    lane_mask in_calls;
    struct copy_queue *copies; /* of cp.async, for each lane */

    lane_mask *unset_lanes; /* for each row */
    struct unset_row *unset;

    uint32_t all_synced_at;           /* the time of the last __syncwarp of all lanes */
    uint32_t (*synced_at)[WARP_SIZE]; /* the same for each pair of lanes, or NULL */
    knowledge *knows;                 /* for each lane, or NULL */
    bool has_knowledge;
};

typedef struct barrier {
    lane_mask arrived[MOST_WARPS], waiting[MOST_WARPS];
    uint32_t arrived_count, true_count;
    uint32_t expected; /* threads, or 0 for all that have not exited */
    const instruction *first;
    uint32_t first_thread;
    history_ref released;
} barrier;

typedef struct exit_site {
    const instruction *at;
    uint32_t thread;
} exit_site;

struct block {
    uint64_t number;
    uint32_t index[3];
    uint32_t live_threads;
    warp *warps;
    region *shared; /* as the kernel's shared variables are numbered */
    barrier barriers[BARRIER_COUNT];
    uint32_t synced_at; /* the time of the last barrier of all threads */
    knowledge knows;
    exit_site exits[MOST_EXIT_SITES];
    uint32_t exit_count;
};

typedef struct launch_shape {
    uint32_t grid[3], block[3];
    uint64_t shared_bytes;
    bool is_cooperative;
} launch_shape;

struct launch {
    kernel *kernel;
    const instruction *code;
    launch_shape shape;
    uint64_t number;
    uint32_t thread_count, warp_count; /* of a block */
    region parameters;
    region *workspace;  /* of grid.sync() */
    region *recent[64]; /* a cache of global regions, by instruction */

    block **resident;
    uint32_t resident_count;
    uint64_t random;
    bool has_progressed; /* memory has changed, or a thread has ended, since the last spin */
    uint64_t idle_spins;
    uint64_t cycles;

    uint32_t now; /* advances at every synchronization */
    GHashTable *signals;
    escape way_out;
};

/* grid.c: runs a kernel to its end. `parameters` is laid out as the kernel's routine says. */
bool launch_run(kernel *decoded, const launch_shape *shape, uint8_t *parameters, GError **error);
uint64_t launch_random(launch *l, uint64_t count);

/* Copies each argument to its place. The caller frees the result. */
uint8_t *launch_pack_parameters(const kernel *decoded, void **arguments);

/* Whether a GPU would refuse to launch this, and why. */
typedef enum refusal { NOT_REFUSED, REFUSED_SHAPE, REFUSED_RESOURCES, REFUSED_RESIDENCE } refusal;
refusal launch_refusal(const kernel *decoded, const launch_shape *shape, const char **reason);

/* block.c */
block *block_new(launch *l);
void block_start(launch *l, block *b, uint64_t number);

/* warp.c: runs until every lane waits, or the turn is over. */
void warp_run(warp *w);

/* Takes lanes out of the running group. They stay at `at` until they are made ready. */
void warp_park(warp *w, lane_mask lanes, const instruction *at);

/* Parks the whole running group, ready to go on: `lanes` at `target`, and the rest at the next. */
void warp_split(warp *w, lane_mask lanes, const instruction *target);

/* Makes parked lanes ready to go on, after the instruction at which they waited. */
void warp_resume(warp *w, lane_mask lanes);

/* Ends the turn now and then, so that other warps and blocks get between two accesses. */
void warp_offer_turn(warp *w);

/* instructions/barrier.c and collective.c: lanes have exited, which others may be waiting for. */
void barriers_recheck(warp *w);
void collectives_recheck(warp *w);

/* instructions/async.c: forgets the copies that exiting lanes have left pending. */
void copies_abandon(warp *w, lane_mask lanes);

static inline uint32_t thread_of(const warp *w, uint32_t lane) {
    return w->number * WARP_SIZE + lane;
}

static inline const uint64_t *operand_row(const warp *w, const operand *read) {
    return read->row >= 0 ? w->registers[read->row] : w->constants[~read->row];
}

static inline const uint64_t *source_row(const warp *w, const instruction *in, int index) {
    return operand_row(w, &in->sources[index]);
}

static inline uint64_t *result_row(const warp *w, const instruction *in, int index) {
    return w->registers[in->results[index].row];
}

/* The lanes in which a predicate holds. */
static inline lane_mask true_lanes(const warp *w, const operand *predicate) {
    const uint64_t *values = operand_row(w, predicate);
    uint64_t lanes = 0;
    for (uint64_t lane = 0; lane < WARP_SIZE; lane++) lanes |= (values[lane] & 1) << lane;
    return predicate->is_negated ? ~lanes : lanes;
}

/* Compiles a function a second time, for processors with 256-bit vectors. */
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_ADDRESS__) && __GNUC__ >= 12
#define VECTORIZED __attribute__((target_clones("arch=x86-64-v3", "default")))
#else
#define VECTORIZED
#endif

#endif
