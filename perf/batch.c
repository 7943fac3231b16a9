#include "perf/batch.h"

#include "harness/core/machine.h"

#include <math.h>

static const double USABLE_SHARE = 0.85; /* of the free memory, for what cannot be split */
static const double GATHERED_SHARE =
    0.5; /* of that, past which a batch takes no further workload */

/* In units of a call's tensors: a library's own temporaries, and a download or a judge's copies. */
static const double PASSING_COPIES = 3;

/* Repetitions are made again until there are this many times as many, or for as long again as half
 * of what the batch took, or a few seconds if that is more. A gate is given longer to settle. */
enum { MOST_ATTEMPTS = 5, MOST_GATE_ROUNDS = 200 };
static const double REDO_SECONDS = 2, REDO_SHARE = 0.5, GATE_SECONDS = 20, GATE_SHARE = 3;

void batch_init(batch *made, const timed_set *timed_impls) {
    *made = (batch){
        .benchmarks = g_ptr_array_new(),
        .datasets = g_ptr_array_new_with_free_func((GDestroyNotify)dataset_free),
        .capacity = {.host = USABLE_SHARE * (double)machine_free_bytes(), .device = INFINITY},
    };
    /* Two implementations may share a device, so all devices count as the smallest one. */
    for (guint i = 0; i < timed_impls->timed_impls->len; i++) {
        const timed_impl *each = timed_impls->timed_impls->pdata[i];
        const double bytes =
            json_number_value(json_object_get(each->worker->impl->facts, "memory_bytes"));
        if (each->is_on_host || bytes <= 0) continue;
        made->capacity.device = fmin(made->capacity.device, USABLE_SHARE * bytes);
    }
}

void batch_clear(batch *group) {
    g_clear_pointer(&group->benchmarks, g_ptr_array_unref);
    g_clear_pointer(&group->datasets, g_ptr_array_unref);
}

load load_of_dataset(const sized_workload *work) {
    return (load){.host = (double)dataset_size(work),
                  .passing = (double)dataset_version_size(work) + workload_wide_bytes(work)};
}

load load_of_benchmark(const benchmark *entry, const sized_workload *work) {
    const double tensors = (double)workload_footprint(work),
                 all = tensors + entry->figures.scratch_bytes;
    const double passing = PASSING_COPIES * tensors + workload_wide_bytes(work);
    return entry->timed_impl->is_on_host ? (load){all, 0, passing} : (load){0, all, passing};
}

load load_sum(load a, load b) {
    return (load){a.host + b.host, a.device + b.device, fmax(a.passing, b.passing)};
}

bool batch_could_hold(const batch *group, load more) {
    return more.host + more.passing <= group->capacity.host &&
           more.device <= group->capacity.device;
}

bool batch_has_room(const batch *group, load more) {
    const load all = load_sum(group->held, more);
    return batch_could_hold(group, all) && all.host <= GATHERED_SHARE * group->capacity.host &&
           all.device <= GATHERED_SHARE * group->capacity.device;
}

void batch_add_dataset(batch *to, dataset *data, load needed) {
    g_ptr_array_add(to->datasets, data);
    to->held = load_sum(to->held, needed);
}

void batch_add_benchmark(batch *to, benchmark *added, load needed) {
    g_ptr_array_add(to->benchmarks, added);
    to->held = load_sum(to->held, needed);
}

typedef struct turn {
    benchmark *benchmark;
    guint32 workload_key, own_key;
} turn;

static int compare_turns(const void *left, const void *right) {
    const turn *a = left, *b = right;
    if (a->workload_key != b->workload_key) return a->workload_key < b->workload_key ? -1 : 1;
    return (a->own_key > b->own_key) - (a->own_key < b->own_key);
}

/* In random order, but with the implementations of one workload and size next to each other. */
static void run_round(const batch *group, const GPtrArray *members, int round) {
    g_autoptr(GArray) turns = g_array_new(false, false, sizeof(turn));
    const guint64 salt = g_random_int();
    for (guint i = 0; i < members->len; i++) {
        benchmark *each = members->pdata[i];
        const uint64_t key = random_at(text_digest(salt, each->workload->name), (uint64_t)each->n);
        g_array_append_vals(turns, &(turn){each, (guint32)key, g_random_int()}, 1);
    }
    g_array_sort(turns, compare_turns);
    for (guint i = 0; i < turns->len; i++) {
        benchmark *next = g_array_index(turns, turn, i).benchmark;
        group->on_repetition(group->listener, next, round >= next->repetitions);
        benchmark_repeat(next, round);
    }
}

static void add_once(GPtrArray *members, const benchmark *added) {
    if (!g_ptr_array_find(members, added, NULL)) g_ptr_array_add(members, (void *)added);
}

static GPtrArray *unsettled_members(const batch *group, bool may_redo, bool may_gate) {
    GPtrArray *members = g_ptr_array_new();
    for (guint i = 0; i < group->benchmarks->len; i++) {
        const benchmark *each = group->benchmarks->pdata[i];
        if (may_redo && benchmark_needs_more(each)) add_once(members, each);
        if (may_gate && benchmark_is_gated(each) &&
            g_ptr_array_find(group->benchmarks, each->rival, NULL) &&
            benchmark_against_rival(each).state == GATE_UNSETTLED) {
            add_once(members, each);
            add_once(members, each->rival);
        }
    }
    return members;
}

static void run_rounds(const batch *group, int repetitions) {
    g_autoptr(GTimer) timer = g_timer_new();
    int round = 0;
    while (round < repetitions) run_round(group, group->benchmarks, round++);
    const double planned = g_timer_elapsed(timer, NULL);
    for (; !interrupt_arrived(); round++) {
        const double extra = g_timer_elapsed(timer, NULL) - planned;
        const bool may_redo =
            round < MOST_ATTEMPTS * repetitions && extra < fmax(REDO_SECONDS, REDO_SHARE * planned);
        const bool may_gate = round < repetitions + MOST_GATE_ROUNDS &&
                              extra < fmax(GATE_SECONDS, GATE_SHARE * planned);
        g_autoptr(GPtrArray) members = unsettled_members(group, may_redo, may_gate);
        if (members->len == 0) break;
        run_round(group, members, round);
    }
}

void batch_run(batch *group) {
    GPtrArray *members = group->benchmarks;
    if (members->len > 0) run_rounds(group, ((benchmark *)members->pdata[0])->repetitions);
    for (guint i = 0; i < members->len; i++) {
        group->on_repetition(group->listener, members->pdata[i], true);
        benchmark_finish(members->pdata[i]);
    }
    g_ptr_array_set_size(members, 0);
    g_ptr_array_set_size(group->datasets, 0);
    group->held = (load){0};
}
