/* The device that is imitated, the checks that are on, and the schedule. */
#ifndef SEAM_PTX_SETTINGS_H
#define SEAM_PTX_SETTINGS_H

#include "emulator/ptx/error.h"

/* The limits of compute capability 8.0. */
enum {
    MOST_BLOCK_THREADS = 1024,
    MOST_BLOCK_DEPTH = 64,
    MOST_GRID_HEIGHT = 65535,
    DEFAULT_SHARED_BYTES = 48 << 10,
    MULTIPROCESSOR_THREADS = 2048,
    MULTIPROCESSOR_BLOCKS = 32,
    MULTIPROCESSOR_SHARED_BYTES = 164 << 10,
};

typedef enum order { ORDER_FORWARD, ORDER_REVERSE, ORDER_SHUFFLED } order;

typedef struct schedule {
    order threads;     /* of a block's warps, and of the lanes of one atomic */
    order blocks;      /* in which they start */
    unsigned resident; /* how many blocks take turns */
    uint64_t seed;
} schedule;

typedef struct emulator_settings {
    schedule schedule;
    bool finds_races, finds_unset;
    bool has_replicas;
    bool names_host_lines; /* which takes too long where there may be thousands of reports */
    int multiprocessors;
} emulator_settings;

extern emulator_settings settings;

/* As the functions of <seam/ptx.h> with like names. */
const char *settings_set(const char *name, const char *value);
const char *settings_schedule_name(uint32_t index);
void settings_use_schedule(uint32_t index, uint64_t seed);

/* How many such blocks fit on one multiprocessor. */
unsigned blocks_per_multiprocessor(uint64_t threads, uint64_t shared_bytes);

#endif
