#include "perf/worker/serve.h"

#include "perf/dataset.h"
#include "perf/worker/evict.h"
#include "perf/worker/timed_call.h"

static GSList *timed_calls; /* those that have begun, and not yet ended */

static bool member_flag(const json_t *question, const char *name) {
    return json_is_true(json_object_get(question, name));
}

static sized_workload workload_asked(const json_t *question) {
    return workload_at_size(workload_named(json_member_text(question, "workload")),
                            json_integer_value(json_object_get(question, "n")));
}

json_t *serve_bench_survey(launcher *on, const json_t *question) {
    const sized_workload work = workload_asked(question);
    g_auto(verdict) outcome = {0};
    offer taken;
    offer_make(&taken, &work, on, member_flag(question, "driver"), &outcome);
    g_autofree char *label = offer_describe(&taken);
    json_t *reply = verdict_to_json(&outcome);
    json_object_update_new(
        reply, json_pack("{ss sI}", "label", label, "scratch", (json_int_t)taken.scratch_size));
    return reply;
}

json_t *serve_bench_dataset(G_GNUC_UNUSED launcher *on, const json_t *question) {
    const sized_workload work = workload_asked(question);
    g_auto(verdict) outcome = {0};
    traffic measured = {0};
    dataset_fill(&work, json_member_text(question, "dataset"), &measured, &outcome);
    json_t *reply = verdict_to_json(&outcome);
    json_object_update_new(reply,
                           json_pack("{sI sI}", "bytes_moved", (json_int_t)measured.bytes_moved,
                                     "least_bytes", (json_int_t)measured.least_bytes));
    return reply;
}

static timed_call *find_timed_call(const sized_workload *work, bool is_driver) {
    for (const GSList *link = timed_calls; link; link = link->next) {
        timed_call *each = link->data;
        if (each->offer.work.workload == work->workload && each->offer.work.n == work->n &&
            each->stopwatch.is_driver == is_driver) {
            return each;
        }
    }
    return NULL;
}

static void end_timed_call(timed_call *ended) {
    timed_calls = g_slist_remove(timed_calls, ended);
    if (timed_calls == NULL) evict_release(&ended->launcher->device);
    timed_call_free(ended);
}

static bool begin_timed_call(timed_call *begun, const sized_workload *work, const json_t *question,
                             verdict *outcome) {
    timed_calls = g_slist_prepend(timed_calls, begun);
    begun->is_yardstick = member_flag(question, "yardstick");
    begun->stopwatch.is_driver = member_flag(question, "driver");
    begun->stopwatch.is_cold = member_flag(question, "cold");
    return offer_make(&begun->offer, work, begun->launcher, begun->stopwatch.is_driver, outcome) &&
           timed_call_prepare(begun, json_member_text(question, "dataset"), outcome);
}

json_t *serve_bench_repeat(launcher *on, const json_t *question) {
    const sized_workload work = workload_asked(question);
    const bool is_ending = member_flag(question, "end");
    g_auto(verdict) outcome = {0};
    timed_call *current = find_timed_call(&work, member_flag(question, "driver"));
    const bool is_new = current == NULL;
    if (is_new) {
        current = g_new0(timed_call, 1);
        current->launcher = on;
    }
    reading timed = {0};
    const bool is_right =
        (!is_new || begin_timed_call(current, &work, question, &outcome)) &&
        ((is_ending && !is_new) || timed_call_repeat(current, &timed, &outcome)) &&
        (!is_ending || timed_call_finish(current, &outcome));
    json_t *reply = verdict_to_json(&outcome);
    json_object_update_new(reply,
                           json_pack("{sf sI sb sf sf}", "seconds", timed.seconds, "calls",
                                     (json_int_t)timed.calls, "disturbed", timed.is_disturbed,
                                     "upload", current->tensors.upload_seconds, "download",
                                     current->tensors.download_seconds));
    /* A spoilt worker is about to be ended, and its device may not answer. */
    if ((is_ending || !is_right) && !outcome.spoils_worker) end_timed_call(current);
    return reply;
}
