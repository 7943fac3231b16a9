#include "conformance/plan/config_sampler.h"

/* A greedy covering design takes the best of a few candidates. The first parameter most often picks
 * the kernel, so a new value of it outweighs the rest. */
enum { CANDIDATES = 32, NEIGHBOURS = 32, WORTH_OF_LEADING = 24, WORTH_OF_PAIR = 2 };

static guint choice_at(const GArray *choices, int64_t position) {
    return g_array_index(choices, guint, position);
}

static const config *config_at(const config_sampler *sampler, guint index) {
    return &g_array_index(sampler->configs, config, index);
}

void config_sampler_init(config_sampler *sampler, const GArray *configs, const char *accepted,
                         bool with_rare) {
    *sampler = (config_sampler){.configs = configs,
                                .choices = g_array_new(false, false, sizeof(guint)),
                                .of_kind = g_array_new(false, false, sizeof(guint))};
    const size_t count = accepted ? strlen(accepted) : configs->len;
    for (guint index = 0; index < count; index++) {
        const bool is_accepted = accepted == NULL || accepted[index] == '1';
        if (is_accepted && (with_rare || !config_at(sampler, index)->is_rare))
            g_array_append_val(sampler->choices, index);
    }
}

void config_sampler_clear(config_sampler *sampler) {
    g_array_unref(sampler->choices);
    g_array_unref(sampler->of_kind);
}

void config_sampler_forget(config_sampler *sampler) {
    for (level_set left = sampler->covered; left; left &= left - 1)
        sampler->paired[lowest_level(left)] = 0;
    sampler->covered = 0;
}

static int gain_of(const config_sampler *sampler, const config *candidate) {
    int gain = level_count(candidate->levels & ~candidate->switches & ~sampler->covered);
    if (candidate->facets[FACET_LEADING] & ~sampler->covered) gain += WORTH_OF_LEADING;
    for (level_set left = candidate->switches; left; left &= left - 1) {
        gain +=
            WORTH_OF_PAIR * level_count(candidate->switches & ~sampler->paired[lowest_level(left)]);
    }
    return gain;
}

static guint cover(config_sampler *sampler, guint index) {
    const config *picked = config_at(sampler, index);
    sampler->covered |= picked->levels;
    for (level_set left = picked->switches; left; left &= left - 1) {
        sampler->paired[lowest_level(left)] |= picked->switches;
    }
    return index;
}

guint config_sampler_in_turn(config_sampler *sampler, rng *random) {
    guint *choices = (guint *)sampler->choices->data;
    const guint next = sampler->turn++ % sampler->choices->len;
    const int64_t other = rng_between(random, next, sampler->choices->len - 1);
    const guint index = choices[other];
    choices[other] = choices[next];
    return choices[next] = index;
}

static const GArray *choices_of_kind(config_sampler *sampler, level_set kind) {
    if (kind && kind != sampler->kind) {
        sampler->kind = kind;
        g_array_set_size(sampler->of_kind, 0);
        for (guint i = 0; i < sampler->choices->len; i++) {
            const guint index = choice_at(sampler->choices, i);
            if ((config_at(sampler, index)->levels & kind) == kind)
                g_array_append_val(sampler->of_kind, index);
        }
    }
    return kind && sampler->of_kind->len > 0 ? sampler->of_kind : sampler->choices;
}

typedef struct best_choice {
    int64_t position;
    int gain;
} best_choice;

static void consider(const config_sampler *sampler, const GArray *choices, int64_t position,
                     best_choice *best) {
    const int gain = gain_of(sampler, config_at(sampler, choice_at(choices, position)));
    if (gain > best->gain) *best = (best_choice){position, gain};
}

guint config_sampler_unlike(config_sampler *sampler, level_set kind, rng *random) {
    const GArray *choices = choices_of_kind(sampler, kind);
    best_choice best = {.gain = -1};
    for (guint i = 0; i < MIN(CANDIDATES, choices->len); i++)
        consider(sampler, choices, rng_below(random, choices->len), &best);
    /* Its neighbours have the same types and first parameter, and every setting of the switches. */
    const int64_t start = MAX(best.position - NEIGHBOURS, 0),
                  count = MIN(best.position + NEIGHBOURS + 1, choices->len) - start;
    for (int64_t i = 0, shift = rng_below(random, count); i < count; i++) {
        consider(sampler, choices, start + (i + shift < count ? i + shift : i + shift - count),
                 &best);
    }
    if (best.gain == 0) config_sampler_forget(sampler);
    return cover(sampler, choice_at(choices, best.position));
}

guint config_sampler_first(config_sampler *sampler, level_set kind) {
    return cover(sampler, choice_at(choices_of_kind(sampler, kind), 0));
}
