#include "perf/worker/serve.h"

#include "perf/dataset.h"
#include "perf/worker/evict.h"
#include "perf/worker/timed_call.h"

static GSList *timed_calls; /* those between their first repetition and their last */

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
    uint64_t bytes_moved = 0;
    dataset_fill(&work, json_member_text(question, "dataset"), &bytes_moved, &outcome);
    json_t *reply = verdict_to_json(&outcome);
    json_object_set_new(reply, "bytes_moved", json_integer((json_int_t)bytes_moved));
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

json_t *serve_bench_repeat(launcher *on, const json_t *question) {
    const sized_workload work = workload_asked(question);
    const bool is_driver = member_flag(question, "driver"), is_last = member_flag(question, "last");
    g_auto(verdict) outcome = {0};
    timed_call *current = find_timed_call(&work, is_driver);
    bool is_right = true;
    if (current == NULL) {
        current = g_new0(timed_call, 1);
        current->launcher = on;
        timed_calls = g_slist_prepend(timed_calls, current);
        is_right = offer_make(&current->offer, &work, on, is_driver, &outcome) &&
                   timed_call_prepare(current, json_member_text(question, "dataset"), is_driver,
                                      member_flag(question, "cold"), &outcome);
    }
    lap timed = {0};
    is_right = is_right && timed_call_repeat(current, is_last, &timed, &outcome);
    json_t *reply = verdict_to_json(&outcome);
    json_object_update_new(reply,
                           json_pack("{sf sI sf sf}", "seconds", timed.seconds, "calls",
                                     (json_int_t)timed.calls, "upload", current->upload_seconds,
                                     "download", current->download_seconds));
    /* A spoilt worker is about to be ended, and its device may not answer. */
    if ((is_last || !is_right) && !outcome.spoils_worker) end_timed_call(current);
    return reply;
}
