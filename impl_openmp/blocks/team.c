#include "blocks/team.h"

#include <omp.h>
#include <sched.h>

/* Streaming stores are weakly ordered until a fence. */
static void finish_stores(void) {
#ifdef __x86_64__
    __builtin_ia32_sfence();
#endif
}

void run_team(int threads, void (*work)(void *job, member self), void *job) {
    if (threads == 1) {
        work(job, (member){0, 1, NULL});
        finish_stores();
        return;
    }
    _Alignas(CACHE_LINE) atomic_int_least64_t turn = 0;
#pragma omp parallel num_threads(threads)
    {
        work(job, (member){omp_get_thread_num(), omp_get_num_threads(), &turn});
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

/* The piece before is nearly always linked already, or about to be. If not, its thread may be
 * waiting for this one's core. */
static void wait_for_turn(member self, int64_t piece) {
    for (int spins = 0; atomic_load_explicit(self.turn, memory_order_acquire) != piece; spins++) {
        if (spins > RELAY_SPINS) sched_yield();
    }
}

/* This is `omp ordered`, which costs a microsecond or more a piece. */
static void relay_in_order(member self, int64_t pieces, const relay_steps *steps, void *worker) {
    for (int64_t piece = self.index; piece < pieces; piece += self.count) {
        steps->prepare(worker, piece);
        wait_for_turn(self, piece);
        steps->link(worker);
        atomic_store_explicit(self.turn, piece + 1, memory_order_release);
        steps->finish(worker);
    }
}

void relay(member self, int64_t pieces, bool linked, const relay_steps *steps, void *worker) {
    if (linked && self.count > 1) {
        relay_in_order(self, pieces, steps, worker);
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
