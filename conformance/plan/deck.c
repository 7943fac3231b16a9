#include "conformance/plan/deck.h"

/* A greedy covering design takes the best of a few candidates. The first parameter most often picks
 * the kernel, so a new value of it outweighs the rest. */
enum { CANDIDATES = 32, NEIGHBOURS = 32, WORTH_OF_LEADING = 24, WORTH_OF_PAIR = 2 };

static guint card_at(const GArray *cards, int64_t position) {
    return g_array_index(cards, guint, position);
}

static const convention *face_of(const deck *of, guint card) {
    return &g_array_index(of->conventions, convention, card);
}

static bool is_of_kind(const deck *of, guint card, uint64_t kind) {
    return (face_of(of, card)->features & kind) == kind;
}

deck deck_of(const GArray *conventions, const char *accepted, bool with_rare) {
    deck made = {.conventions = conventions, .cards = g_array_new(false, false, sizeof(guint))};
    const size_t count = accepted ? strlen(accepted) : conventions->len;
    for (guint card = 0; card < count; card++) {
        const bool is_accepted = accepted == NULL || accepted[card] == '1';
        if (is_accepted && (with_rare || !face_of(&made, card)->is_rare))
            g_array_append_val(made.cards, card);
    }
    return made;
}

void deck_forget(deck *of) {
    of->covered = 0;
    memset(of->paired, 0, sizeof of->paired);
}

static int gain_of(const deck *from, const convention *dealt) {
    int gain = __builtin_popcountll(dealt->features & ~dealt->switches & ~from->covered);
    if (dealt->facets[FACET_LEADING] & ~from->covered) gain += WORTH_OF_LEADING;
    for (uint64_t left = dealt->switches; left; left &= left - 1) {
        gain += WORTH_OF_PAIR *
                __builtin_popcountll(dealt->switches & ~from->paired[__builtin_ctzll(left)]);
    }
    return gain;
}

static guint cover(deck *from, guint card) {
    const convention *dealt = face_of(from, card);
    from->covered |= dealt->features;
    for (uint64_t left = dealt->switches; left; left &= left - 1) {
        from->paired[__builtin_ctzll(left)] |= dealt->switches;
    }
    return card;
}

guint deck_deal_in_turn(deck *from, dice *random) {
    guint *cards = (guint *)from->cards->data;
    const guint next = from->dealt++ % from->cards->len;
    const int64_t other = dice_between(random, next, from->cards->len - 1);
    const guint card = cards[other];
    cards[other] = cards[next];
    return cards[next] = card;
}

typedef struct choice {
    int64_t position;
    int gain;
} choice;

static void consider(const deck *from, const GArray *cards, int64_t position, choice *best) {
    const int gain = gain_of(from, face_of(from, card_at(cards, position)));
    if (gain > best->gain) *best = (choice){position, gain};
}

guint deck_deal_unlike(deck *from, uint64_t kind, dice *random) {
    g_autoptr(GArray) of_kind = kind ? g_array_new(false, false, sizeof(guint)) : NULL;
    for (guint i = 0; kind && i < from->cards->len; i++) {
        const guint card = card_at(from->cards, i);
        if (is_of_kind(from, card, kind)) g_array_append_val(of_kind, card);
    }
    const GArray *choices = kind && of_kind->len > 0 ? of_kind : from->cards;
    choice best = {.gain = -1};
    for (int i = 0; i < CANDIDATES; i++)
        consider(from, choices, dice_below(random, choices->len), &best);
    /* Its neighbours have the same types and first parameter, and every setting of the switches. */
    const int64_t start = MAX(best.position - NEIGHBOURS, 0),
                  count = MIN(best.position + NEIGHBOURS + 1, choices->len) - start;
    for (int64_t i = 0, shift = dice_below(random, count); i < count; i++) {
        consider(from, choices, start + (i + shift) % count, &best);
    }
    if (best.gain == 0) deck_forget(from);
    return cover(from, card_at(choices, best.position));
}

guint deck_deal_first(deck *from, uint64_t kind) {
    guint position = 0;
    while (position + 1 < from->cards->len &&
           !is_of_kind(from, card_at(from->cards, position), kind))
        position++;
    return cover(from, card_at(from->cards, position));
}
