/* Other choices among equal elements, where the call leaves the choice open. */
#include "kind.h"

static bool is_open_tie(const struct job *job, int64_t i, int64_t best) {
    return !plain_beats(job, best, i) && seam_is(job->call, "ties", "any");
}

static bool last_tie(const struct job *job, int64_t i, int64_t best) {
    return plain_beats(job, i, best) || is_open_tie(job, i, best);
}

/* The tie with the highest random priority wins, so each is as likely as any other. */
static bool random_tie(const struct job *job, int64_t i, int64_t best) {
    return plain_beats(job, i, best) ||
           (is_open_tie(job, i, best) && noise(job, i) > noise(job, best));
}

void shuffle(const struct job *job, item *items, int64_t count) {
    for (int64_t i = 1; i < count; i++) {
        const int64_t other = (int64_t)(noise(job, i) % (uint64_t)(i + 1));
        const item kept = items[i];
        items[i] = items[other];
        items[other] = kept;
    }
}

/* For `top_k`, `stable` stands for ties=first. */
static void unstable(const struct job *job, item *items, item *spare) {
    if (!job->ordering.stable) shuffle(job, items, job->keys.length);
    sort_items(items, spare, job->keys.length);
}

const struct kind tie_kinds[] = {
    {"last_tie", "arg_reduce", .hooks.beats = last_tie},
    {"random_tie", "arg_reduce", .hooks.beats = random_tie},
    {"unstable_sort", "sort", .hooks.arrange = unstable},
    {"top_k_of_any_ties", "top_k", .hooks.arrange = unstable},
    {0},
};
