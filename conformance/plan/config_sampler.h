/* Picks configs so that a few cases between them cover many. Each is known by its index. */
#ifndef SEAM_CONFORMANCE_PLAN_CONFIG_SAMPLER_H
#define SEAM_CONFORMANCE_PLAN_CONFIG_SAMPLER_H

#include "conformance/plan/config.h"

typedef struct config_sampler {
    const GArray *configs;
    GArray *choices; /* of guint */
    guint turn;
    level_set covered;            /* the levels of the latest picks, */
    level_set paired[MAX_LEVELS]; /* and for each switch, those that have come with it */

    level_set kind;  /* that was last asked for, */
    GArray *of_kind; /* and the choices that have it */
} config_sampler;

/* `accepted` is NULL for all, or has a '1' for each config to take. */
void config_sampler_init(config_sampler *sampler, const GArray *configs, const char *accepted,
                         bool with_rare);
void config_sampler_clear(config_sampler *sampler);

/* Starts to cover everything afresh. */
void config_sampler_forget(config_sampler *sampler);

/* Each config, in random order, before any comes again. */
guint config_sampler_in_turn(config_sampler *sampler, rng *random);

/* One that adds much to what has been covered. It has the levels of `kind`, if any has. */
guint config_sampler_unlike(config_sampler *sampler, level_set kind, rng *random);

/* The first of that kind, which has every other default. */
guint config_sampler_first(config_sampler *sampler, level_set kind);

#endif
