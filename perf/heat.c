#include "perf/heat.h"

#include "core/machine.h"

#include <math.h>

static const double USABLE_SHARE = 0.85;  /* of the free memory, for what cannot be split */
static const double GATHERED_SHARE = 0.5; /* of that, past which a heat takes no further job */

/* In units of a call's tensors: a library's own temporaries, and a download or a judge's copies. */
static const double PASSING_COPIES = 3;

void heat_init(heat *made, const field *entrants) {
    *made = (heat){
        .benchmarks = g_ptr_array_new(),
        .datasets = g_ptr_array_new_with_free_func((GDestroyNotify)dataset_free),
        .capacity = {.host = USABLE_SHARE * (double)machine_free_bytes(), .device = INFINITY},
    };
    /* Two entrants may share a device, so all devices count as the smallest one. */
    for (guint i = 0; i < entrants->entrants->len; i++) {
        const entrant *each = entrants->entrants->pdata[i];
        const double bytes =
            json_number_value(json_object_get(each->worker->impl->facts, "memory_bytes"));
        if (each->is_on_host || bytes <= 0) continue;
        made->capacity.device = fmin(made->capacity.device, USABLE_SHARE * bytes);
    }
}

void heat_clear(heat *of) {
    g_clear_pointer(&of->benchmarks, g_ptr_array_unref);
    g_clear_pointer(&of->datasets, g_ptr_array_unref);
}

load load_of_dataset(const job *of) {
    const double bytes = (double)dataset_size(of);
    return (load){.host = bytes, .passing = bytes};
}

load load_of_benchmark(const benchmark *of, const job *work) {
    const double tensors = (double)job_footprint(work), all = tensors + of->latest.scratch_bytes;
    return of->entrant->is_on_host ? (load){all, 0, PASSING_COPIES * tensors}
                                   : (load){0, all, PASSING_COPIES * tensors};
}

load load_sum(load a, load b) {
    return (load){a.host + b.host, a.device + b.device, fmax(a.passing, b.passing)};
}

bool heat_could_hold(const heat *of, load more) {
    return more.host + more.passing <= of->capacity.host && more.device <= of->capacity.device;
}

bool heat_has_room(const heat *of, load more) {
    const load all = load_sum(of->held, more);
    return heat_could_hold(of, all) && all.host <= GATHERED_SHARE * of->capacity.host &&
           all.device <= GATHERED_SHARE * of->capacity.device;
}

void heat_add_dataset(heat *to, dataset *data, load needed) {
    g_ptr_array_add(to->datasets, data);
    to->held = load_sum(to->held, needed);
}

void heat_add_benchmark(heat *to, benchmark *added, load needed) {
    g_ptr_array_add(to->benchmarks, added);
    to->held = load_sum(to->held, needed);
}

typedef struct member {
    const heat *heat;
    benchmark *benchmark;
} member;

static void repeat(void *subject, driver_sample *sample) {
    const member *of = subject;
    of->heat->on_repetition(of->heat->listener, of->benchmark);
    benchmark_repeat(of->benchmark);
    *sample = of->benchmark->latest;
}

void heat_run(heat *of) {
    const guint count = of->benchmarks->len;
    g_autofree member *members = g_new(member, count);
    g_autofree driver_entry *entries = g_new(driver_entry, count);
    for (guint i = 0; i < count; i++) {
        members[i] = (member){of, of->benchmarks->pdata[i]};
        entries[i] = (driver_entry){members[i].benchmark->name, repeat, &members[i]};
    }
    driver_run(entries, count);
    for (guint i = 0; i < count; i++) {
        if (benchmark_is_timed(members[i].benchmark)) driver_keep(i);
    }
    g_ptr_array_set_size(of->benchmarks, 0);
    g_ptr_array_set_size(of->datasets, 0);
    of->held = (load){0};
}
