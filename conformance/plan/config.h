/* A config is a legal choice of types, optional inputs and listed parameters: the part of a call by
 * which libraries differ, and by which a plug-in declines. */
#ifndef SEAM_CONFORMANCE_PLAN_CONFIG_H
#define SEAM_CONFORMANCE_PLAN_CONFIG_H

#include "harness/cases/case.h"

/* A bit for each value of each of an operation's types and listed parameters. */
typedef unsigned __int128 level_set;

/* What most often picks a kernel: the main type, the first parameter, and the rule for specials. */
typedef enum facet { FACET_TYPE, FACET_LEADING, FACET_SPECIAL, FACET_COUNT } facet;

typedef struct config {
    level_set levels;
    level_set facets[FACET_COUNT]; /* the bit of each among those, or 0 if it has none */
    level_set switches;            /* the bits of its other parameters */
    int departures;                /* how many of its parameters are not at their default */
    bool is_rare; /* an optional accumulator or an unlike pair, which sweeps pass over */
    const request *call;
} config;

/* All of an operation's, defaults first. The array is shared, and is never freed. */
const GArray *configs_of(const operation *op);

/* The bit of the main input's type. */
level_set config_type_level(const operation *op, seam_type type);

static inline int level_count(level_set levels) {
    return __builtin_popcountll((uint64_t)levels) + __builtin_popcountll((uint64_t)(levels >> 64));
}

static inline int lowest_level(level_set levels) {
    return (uint64_t)levels ? __builtin_ctzll((uint64_t)levels)
                            : 64 + __builtin_ctzll((uint64_t)(levels >> 64));
}

/* The ways through a kernel that a shape can take. With no axis, named extents have only the first.
 */
typedef enum kernel_path { PATH_FLAT, PATH_ROWS, PATH_COLUMNS, PATH_COUNT } kernel_path;

bool path_exists(const operation *op, kernel_path which);
kernel_path path_of(const request *call);

#endif
