/* Deals conventions so that a few cases between them cover many. Each card is a convention's index.
 */
#ifndef SEAM_CONFORMANCE_DECK_H
#define SEAM_CONFORMANCE_DECK_H

#include "conformance/plan/conventions.h"

typedef struct deck {
    const GArray *conventions;
    GArray *cards;
    guint dealt;         /* in turn */
    uint64_t covered;    /* the features of the latest cards, */
    uint64_t paired[64]; /* and for each switch, those that have come with it */
} deck;

/* `accepted` is NULL for all, or has a '1' for each convention to take. */
deck deck_of(const GArray *conventions, const char *accepted, bool with_rare);

void deck_forget(deck *of);

/* Each card, in random order, before any comes again. */
guint deck_deal_in_turn(deck *from, dice *random);

/* A card that adds much to what has been covered. It has the features of `kind`, if any card has.
 */
guint deck_deal_unlike(deck *from, uint64_t kind, dice *random);

/* The first card of that kind, which has every other default. */
guint deck_deal_first(deck *from, uint64_t kind);

#endif
