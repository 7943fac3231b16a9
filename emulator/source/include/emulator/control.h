/* What the emulator has and a GPU lacks: a choice of schedule, and counters. */
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum emulator_order {
    EMULATOR_FORWARD,
    EMULATOR_REVERSE,
    EMULATOR_SHUFFLED
} emulator_order;

enum { EMULATOR_MAX_RESIDENT_BLOCKS = 64 };

typedef struct emulator_schedule {
    emulator_order threads;   /* which ready warp, and which of its lanes, runs next */
    emulator_order blocks;    /* the order in which blocks become resident */
    unsigned resident_blocks; /* how many take turns, from 1 */
    uint64_t seed;
} emulator_schedule;

typedef struct emulator_counters {
    uint64_t launches;
    uint64_t blocks;
    uint64_t spins;
    uint64_t preemptions;          /* turns lost at an atomic or a fence */
    uint64_t peak_resident_blocks; /* begun and not finished at one time */
} emulator_counters;

#pragma GCC visibility push(hidden)

/* Applies to all later launches. The same schedule and launches give the same interleaving. */
void emulator_set_schedule(emulator_schedule schedule);

/* What the device reports as multiProcessorCount. It starts at 4. */
void emulator_set_multiprocessors(int count);

/* Returns the counts since the last call. */
emulator_counters emulator_take_counters(void);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
