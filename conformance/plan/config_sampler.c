#include "conformance/plan/config_sampler.h"

/* A greedy covering design takes the best of a few candidates. The first parameter most often picks
 * the kernel, so a new value of it outweighs the rest. */
enum { CANDIDATES = 32, NEIGHBOURS = 32, WORTH_OF_LEADING = 24, WORTH_OF_PAIR = 2 };

static guint card_at(const GArray *cards, int64_t position) {
    return g_array_index(cards, guint, position);
}

static const config *face_of(const config_sampler *sampler, guint card) {
    return &g_array_index(sampler->configs, config, card);
}

static bool is_of_kind(const config_sampler *sampler, guint card, uint64_t kind) {
    return (face_of(sampler, card)->features & kind) == kind;
}

config_sampler config_sampler_of(const GArray *configs, const char *accepted, bool with_rare) {
    config_sampler made = {.configs = configs, .cards = g_array_new(false, false, sizeof(guint))};
    const size_t count = accepted ? strlen(accepted) : configs->len;
    for (guint card = 0; card < count; card++) {
        const bool is_accepted = accepted == NULL || accepted[card] == '1';
        if (is_accepted && (with_rare || !face_of(&made, card)->is_rare))
            g_array_append_val(made.cards, card);
    }
    return made;
}

void config_sampler_forget(config_sampler *sampler) {
    sampler->covered = 0;
    memset(sampler->paired, 0, sizeof sampler->paired);
}

static int gain_of(const config_sampler *from, const config *dealt) {
    int gain = __builtin_popcountll(dealt->features & ~dealt->switches & ~from->covered);
    if (dealt->facets[FACET_LEADING] & ~from->covered) gain += WORTH_OF_LEADING;
    for (uint64_t left = dealt->switches; left; left &= left - 1) {
        gain += WORTH_OF_PAIR *
                __builtin_popcountll(dealt->switches & ~from->paired[__builtin_ctzll(left)]);
    }
    return gain;
}

static guint cover(config_sampler *from, guint card) {
    const config *dealt = face_of(from, card);
    from->covered |= dealt->features;
    for (uint64_t left = dealt->switches; left; left &= left - 1) {
        from->paired[__builtin_ctzll(left)] |= dealt->switches;
    }
    return card;
}

guint config_sampler_deal_in_turn(config_sampler *from, rng *random) {
    guint *cards = (guint *)from->cards->data;
    const guint next = from->dealt++ % from->cards->len;
    const int64_t other = rng_between(random, next, from->cards->len - 1);
    const guint card = cards[other];
    cards[other] = cards[next];
    return cards[next] = card;
}

typedef struct choice {
    int64_t position;
    int gain;
} choice;

static void consider(const config_sampler *from, const GArray *cards, int64_t position,
                     choice *best) {
    const int gain = gain_of(from, face_of(from, card_at(cards, position)));
    if (gain > best->gain) *best = (choice){position, gain};
}

guint config_sampler_deal_unlike(config_sampler *from, uint64_t kind, rng *random) {
    g_autoptr(GArray) of_kind = kind ? g_array_new(false, false, sizeof(guint)) : NULL;
    for (guint i = 0; kind && i < from->cards->len; i++) {
        const guint card = card_at(from->cards, i);
        if (is_of_kind(from, card, kind)) g_array_append_val(of_kind, card);
    }
    const GArray *choices = kind && of_kind->len > 0 ? of_kind : from->cards;
    choice best = {.gain = -1};
    for (int i = 0; i < CANDIDATES; i++)
        consider(from, choices, rng_below(random, choices->len), &best);
    /* Its neighbours have the same types and first parameter, and every setting of the switches. */
    const int64_t start = MAX(best.position - NEIGHBOURS, 0),
                  count = MIN(best.position + NEIGHBOURS + 1, choices->len) - start;
    for (int64_t i = 0, shift = rng_below(random, count); i < count; i++) {
        consider(from, choices, start + (i + shift) % count, &best);
    }
    if (best.gain == 0) config_sampler_forget(from);
    return cover(from, card_at(choices, best.position));
}

guint config_sampler_deal_first(config_sampler *from, uint64_t kind) {
    guint position = 0;
    while (position + 1 < from->cards->len &&
           !is_of_kind(from, card_at(from->cards, position), kind))
        position++;
    return cover(from, card_at(from->cards, position));
}
