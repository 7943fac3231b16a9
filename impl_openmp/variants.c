#include "variants.h"

#include <omp.h>
#include <stdio.h>

extern const named_operation operations_portable[], operations_avx2[], operations_avx512[];

#ifdef __x86_64__
static const named_operation *const TABLES[LEVEL_COUNT] = {operations_portable, operations_avx2,
                                                           operations_avx512};

level best_level(void) {
    /* Every CPU with AVX2 and BMI2 also has the BMI1, F16C, FMA and POPCNT that the level uses. */
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2")) return PORTABLE;
    const bool wide = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
    return wide ? AVX512 : AVX2;
}
#else
static const named_operation *const TABLES[LEVEL_COUNT] = {operations_portable};

level best_level(void) { return PORTABLE; }
#endif

typedef struct recipe {
    int threads; /* 0 for OpenMP's default */
    level isa;
    bool small_blocks;
} recipe;

/* A level above the CPU's becomes the CPU's, so a variant keeps its number on any machine.
 * Large teams are few because the runtime ends and restarts threads as the size changes. */
static const recipe RECIPES[MAX_VARIANTS] = {
    {0, AVX512, false}, {1, PORTABLE, true},  {2, AVX512, true},    {3, AVX2, true},
    {7, AVX512, true},  {1, AVX512, true},    {2, PORTABLE, true},  {3, PORTABLE, true},
    {9, AVX2, true},    {1, PORTABLE, false}, {2, PORTABLE, false}, {5, AVX2, false},
};

const char *level_name(level isa) {
    static const char *const names[LEVEL_COUNT] = {"portable", "avx2", "avx512"};
    return names[isa];
}

static variant make_variant(recipe wanted, pins pinned) {
    if (pinned.threads != 0) wanted.threads = pinned.threads;
    const int threads = wanted.threads != 0 ? wanted.threads : omp_get_max_threads();
    const level isa =
        pinned.isa != LEVEL_COUNT ? pinned.isa : (level)least(wanted.isa, best_level());
    variant made = {
        {threads, wanted.small_blocks ? &TUNED_FOR_CHECKS : &TUNED_FOR_SPEED}, TABLES[isa], ""};
    snprintf(made.name, sizeof made.name, "threads=%d,isa=%s,blocks=%s", threads, level_name(isa),
             wanted.small_blocks ? "small" : "full");
    return made;
}

uint32_t list_variants(pins pinned, variant variants[MAX_VARIANTS]) {
    const bool any_pinned = pinned.threads != 0 || pinned.isa != LEVEL_COUNT;
    uint32_t count = 0;
    for (int row = 0; row < MAX_VARIANTS; row++) {
        variants[count] = make_variant(RECIPES[row], pinned);
        uint32_t first = 0;
        while (strcmp(variants[first].name, variants[count].name) != 0) first++;
        if (first == count || !any_pinned) count++;
    }
    return count;
}
