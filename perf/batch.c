#include "perf/batch.h"

#include "harness/core/machine.h"

#include <math.h>

static const double USABLE_SHARE = 0.85; /* of the free memory, for what cannot be split */
static const double GATHERED_SHARE =
    0.5; /* of that, past which a batch takes no further workload */

/* In units of a call's tensors: a library's own temporaries, and a download or a judge's copies. */
static const double PASSING_COPIES = 3;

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
    const double bytes = (double)dataset_size(work);
    return (load){.host = bytes, .passing = bytes + workload_wide_bytes(work)};
}

load load_of_benchmark(const benchmark *entry, const sized_workload *work) {
    const double tensors = (double)workload_footprint(work),
                 all = tensors + entry->latest.scratch_bytes;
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

typedef struct member {
    const batch *batch;
    benchmark *benchmark;
} member;

static void repeat(void *subject, driver_sample *sample) {
    const member *timed = subject;
    timed->batch->on_repetition(timed->batch->listener, timed->benchmark);
    benchmark_repeat(timed->benchmark);
    *sample = timed->benchmark->latest;
}

void batch_run(batch *group) {
    const guint count = group->benchmarks->len;
    g_autofree member *members = g_new(member, count);
    g_autofree driver_entry *entries = g_new(driver_entry, count);
    for (guint i = 0; i < count; i++) {
        members[i] = (member){group, group->benchmarks->pdata[i]};
        entries[i] = (driver_entry){members[i].benchmark->name, repeat, &members[i]};
    }
    driver_run(entries, count);
    for (guint i = 0; i < count; i++) {
        if (benchmark_is_timed(members[i].benchmark)) driver_keep(i);
    }
    g_ptr_array_set_size(group->benchmarks, 0);
    g_ptr_array_set_size(group->datasets, 0);
    group->held = (load){0};
}
