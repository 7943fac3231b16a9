#include "blocks/team.h"

#include <omp.h>

/* Streaming stores are weakly ordered until a fence. */
static void finish_stores(void) {
#ifdef __x86_64__
    __builtin_ia32_sfence();
#endif
}

void run_team(int threads, void (*work)(void *job, member self), void *job) {
    if (threads == 1) {
        work(job, (member){0, 1});
        finish_stores();
        return;
    }
#pragma omp parallel num_threads(threads)
    {
        work(job, (member){omp_get_thread_num(), omp_get_num_threads()});
        finish_stores();
    }
}

void wait_for_team(member self) {
    if (self.count == 1) return;
#pragma omp barrier
}

span share_of(member self, int64_t count, int64_t grain) {
    if (self.count == 1) return (span){0, count};
    const int64_t grains = divide_up(count, grain);
    return (span){least(count, grains * self.index / self.count * grain),
                  least(count, grains * (self.index + 1) / self.count * grain)};
}

static void relay_in_order(int64_t pieces, const relay_steps *steps, void *worker) {
    /* GCC's runtime ends an ordered section only with its iteration, so a piece is finished at the
     * start of the thread's next one, where the others need not wait for it. */
    bool pending = false;
#pragma omp for ordered schedule(static, 1) nowait
    for (int64_t piece = 0; piece < pieces; piece++) {
        if (pending) steps->finish(worker);
        steps->prepare(worker, piece);
        pending = true;
#pragma omp ordered
        steps->link(worker);
    }
    if (pending) steps->finish(worker);
}

void relay(member self, int64_t pieces, bool linked, const relay_steps *steps, void *worker) {
    if (linked && self.count > 1) {
        relay_in_order(pieces, steps, worker);
        return;
    }
    const span mine = share_of(self, pieces, 1);
    for (int64_t piece = mine.begin; piece < mine.end; piece++) {
        steps->prepare(worker, piece);
        if (linked) steps->link(worker);
        steps->finish(worker);
    }
}

int64_t relay_piece_length(const launch *how, int threads, int64_t count, int64_t limit) {
    const int64_t laps = most(how->tuning->relay_laps, divide_up(divide_up(count, limit), threads));
    const int64_t length = most(1, divide_up(count, laps * threads));
    /* Whole cache lines, so that threads share none and streaming stores stay aligned. */
    return least(limit, length > CACHE_LINE ? round_up(length, CACHE_LINE) : length);
}
