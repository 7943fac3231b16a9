#include "variants.h"

#include <omp.h>
#include <stdio.h>

extern const named_operation operations_portable[], operations_avx2[], operations_avx512[];

#ifdef __x86_64__
static const named_operation *const TABLES[LEVEL_COUNT] = {operations_portable, operations_avx2,
                                                           operations_avx512};

level best_level(void) {
    /* Every CPU with AVX2 and BMI2 also has the BMI1, F16C and POPCNT that the level uses. */
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2")) return PORTABLE;
    const bool wide = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
    return wide ? AVX512 : AVX2;
}
#else
static const named_operation *const TABLES[LEVEL_COUNT] = {operations_portable};

level best_level(void) { return PORTABLE; }
#endif

/* A level above the CPU's becomes the CPU's, so a variant keeps its number on any x86 with AVX2. */
static const pins FOR_CHECKS[MAX_VARIANTS - 1] = {
    {1, PORTABLE}, {2, AVX512},   {3, AVX2},     {7, AVX512},
    {1, AVX512},   {2, PORTABLE}, {3, PORTABLE}, {12, AVX2},
};

const char *level_name(level isa) {
    static const char *const names[LEVEL_COUNT] = {"portable", "avx2", "avx512"};
    return names[isa];
}

static variant make_variant(pins wanted, pins pinned, const tuning *tuned, const char *note) {
    const int threads = pinned.threads != 0 ? pinned.threads : wanted.threads;
    const level isa =
        pinned.isa != LEVEL_COUNT ? pinned.isa : (level)least(wanted.isa, best_level());
    variant made = {{threads, tuned}, TABLES[isa], ""};
    snprintf(made.name, sizeof made.name, "threads=%d,isa=%s%s", threads, level_name(isa), note);
    return made;
}

uint32_t list_variants(pins pinned, variant variants[MAX_VARIANTS]) {
    const pins everything = {omp_get_max_threads(), AVX512};
    uint32_t count = 0;
    variants[count++] = make_variant(everything, pinned, &TUNED_FOR_SPEED, "");
    for (int row = 0; row < MAX_VARIANTS - 1; row++) {
        variants[count] = make_variant(FOR_CHECKS[row], pinned, &TUNED_FOR_CHECKS, ",small-blocks");
        uint32_t first = 0;
        while (strcmp(variants[first].name, variants[count].name) != 0) first++;
        if (first == count) count++;
    }
    return count;
}
