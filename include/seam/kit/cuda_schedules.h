/* The emulator's schedules as launch variants. Part of <seam/kit/cuda.h>. */
#ifndef SEAM_KIT_CUDA_SCHEDULES_H
#define SEAM_KIT_CUDA_SCHEDULES_H

#include <emulator/control.h>
#include <seam/plugin.h>

#include <stdio.h>

enum { SEAM_CUDA_MAX_SCHEDULES = 7 };

typedef struct seam_cuda_schedules {
    uint32_t count;
    emulator_schedule list[SEAM_CUDA_MAX_SCHEDULES];
    char name[64];
} seam_cuda_schedules;

static inline void seam_cuda_default_schedules(seam_cuda_schedules *schedules) {
    /* A look-back leaves its first window of 32 only with 48 or more resident blocks. */
    static const emulator_schedule list[SEAM_CUDA_MAX_SCHEDULES] = {
        {EMULATOR_FORWARD, EMULATOR_FORWARD, 4, 0},   {EMULATOR_REVERSE, EMULATOR_REVERSE, 1, 0},
        {EMULATOR_SHUFFLED, EMULATOR_FORWARD, 64, 0}, {EMULATOR_SHUFFLED, EMULATOR_SHUFFLED, 8, 0},
        {EMULATOR_FORWARD, EMULATOR_SHUFFLED, 2, 0},  {EMULATOR_REVERSE, EMULATOR_FORWARD, 48, 0},
        {EMULATOR_SHUFFLED, EMULATOR_REVERSE, 16, 0},
    };
    schedules->count = SEAM_CUDA_MAX_SCHEDULES;
    memcpy(schedules->list, list, sizeof list);
}

static inline const char *seam_cuda_order_name(int order) {
    static const char *const names[] = {"forward", "reverse", "shuffled"};
    return names[order];
}

/* The order called `name`, or -1. */
static inline int seam_cuda_order(const char *name) {
    int order = EMULATOR_SHUFFLED;
    while (order >= 0 && strcmp(name, seam_cuda_order_name(order)) != 0) order--;
    return order;
}

/* Gives every schedule each setting that is not negative, and drops those that then repeat. */
static inline void seam_cuda_pin(seam_cuda_schedules *schedules, int threads, int blocks,
                                 int resident) {
    const uint32_t count = schedules->count;
    schedules->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        emulator_schedule pinned = schedules->list[i];
        if (threads >= 0) pinned.threads = (emulator_order)threads;
        if (blocks >= 0) pinned.blocks = (emulator_order)blocks;
        if (resident >= 0) pinned.resident_blocks = (unsigned)resident;
        bool repeats = false;
        for (uint32_t j = 0; j < schedules->count; j++) {
            const emulator_schedule *kept = &schedules->list[j];
            repeats |= kept->threads == pinned.threads && kept->blocks == pinned.blocks &&
                       kept->resident_blocks == pinned.resident_blocks;
        }
        if (!repeats) schedules->list[schedules->count++] = pinned;
    }
}

static inline const char *seam_cuda_schedule_name(seam_cuda_schedules *schedules, uint32_t index) {
    if (index >= schedules->count) return NULL;
    const emulator_schedule *schedule = &schedules->list[index];
    snprintf(schedules->name, sizeof schedules->name, "threads=%s,blocks=%s,resident=%u",
             seam_cuda_order_name(schedule->threads), seam_cuda_order_name(schedule->blocks),
             schedule->resident_blocks);
    return schedules->name;
}

static inline void seam_cuda_schedule(const seam_cuda_schedules *schedules, const seam_call *call) {
    emulator_schedule schedule = schedules->list[call->variant % schedules->count];
    schedule.seed = call->seed;
    emulator_set_schedule(schedule);
}

#endif
