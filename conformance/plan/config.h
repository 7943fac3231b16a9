/* A convention is a legal choice of types, output type and word parameters: the part of a call by
 * which libraries differ, and by which a plug-in declines. */
#ifndef SEAM_CONFORMANCE_PLAN_CONFIG_H
#define SEAM_CONFORMANCE_PLAN_CONFIG_H

#include "harness/cases/experiment.h"

/* What most often picks a kernel: the main type, the first parameter, and the rule for NaN. */
typedef enum facet { FACET_TYPE, FACET_LEADING, FACET_NAN, FACET_COUNT } facet;

typedef struct config {
    request request;
    uint64_t features;            /* a bit for each of its types and words */
    uint64_t facets[FACET_COUNT]; /* the bit of each among those, or 0 if it has none */
    uint64_t switches;            /* the bits of its other words */
    bool is_rare; /* an optional accumulator or an unlike pair, which sweeps pass over */
} config;

/* All of an operation's, defaults first. The array is shared, and is never freed. */
const GArray *configs_of(const operation *op);

/* The ways through a kernel that a shape can take. */
typedef enum kernel_path { PATH_FLAT, PATH_ROWS, PATH_COLUMNS, PATH_COUNT } kernel_path;

bool path_exists(const operation *op, kernel_path which);

/* Asks a plug-in which conventions and layouts it takes, so that the plan can put a case that it
 * accepts beside each one that it will decline. The answer has an entry per path. */
json_t *survey_take(const operation *op, const launcher *on);

typedef struct acceptance {
    const char *configs; /* '1' or '0' for each; NULL if nothing is known */
    bool strides, offsets;
} acceptance;

/* `survey` may be NULL. */
acceptance survey_read(const json_t *survey, const operation *op, kernel_path which);

#endif
