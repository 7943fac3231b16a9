/* Instruction sets, and the launch variants that combine them with thread counts. */
#ifndef OPENMP_VARIANTS_H
#define OPENMP_VARIANTS_H

#include "operation.h"

typedef enum level { PORTABLE, AVX2, AVX512, LEVEL_COUNT } level;

enum { MAX_VARIANTS = 12 };

typedef struct variant {
    launch how;
    const named_operation *operations;
    char name[48];
} variant;

/* What the options fix for every variant. */
typedef struct pins {
    int threads; /* 0 if free */
    level isa;   /* LEVEL_COUNT if free */
} pins;

const char *level_name(level isa);

/* The highest level that this CPU runs. */
level best_level(void);

/* Fills `variants`, the default first, and returns how many there are. */
uint32_t list_variants(pins pinned, variant variants[MAX_VARIANTS]);

#endif
