/* Deals conventions so that a few cases between them cover many. Each card is a convention's index.
 */
#ifndef SEAM_CONFORMANCE_PLAN_CONFIG_SAMPLER_H
#define SEAM_CONFORMANCE_PLAN_CONFIG_SAMPLER_H

#include "conformance/plan/config.h"

typedef struct config_sampler {
    const GArray *configs;
    GArray *cards;
    guint dealt;         /* in turn */
    uint64_t covered;    /* the features of the latest cards, */
    uint64_t paired[64]; /* and for each switch, those that have come with it */
} config_sampler;

/* `accepted` is NULL for all, or has a '1' for each convention to take. */
config_sampler config_sampler_of(const GArray *configs, const char *accepted, bool with_rare);

void config_sampler_forget(config_sampler *sampler);

/* Each card, in random order, before any comes again. */
guint config_sampler_deal_in_turn(config_sampler *from, rng *random);

/* A card that adds much to what has been covered. It has the features of `kind`, if any card has.
 */
guint config_sampler_deal_unlike(config_sampler *from, uint64_t kind, rng *random);

/* The first card of that kind, which has every other default. */
guint config_sampler_deal_first(config_sampler *from, uint64_t kind);

#endif
