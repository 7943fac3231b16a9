#include "perf/worker/serve.h"

#include "perf/worker/evict.h"
#include "perf/worker/trial.h"

static GSList *trials; /* those between their first repetition and their last */

static bool member_flag(const json_t *question, const char *name) {
    return json_is_true(json_object_get(question, name));
}

static job job_asked(const json_t *question) {
    return job_of(workload_named(json_member_text(question, "workload")),
                  json_integer_value(json_object_get(question, "n")));
}

json_t *serve_bench_survey(launcher *on, const json_t *question) {
    const job work = job_asked(question);
    g_auto(verdict) outcome = {0};
    offer taken;
    offer_make(&taken, &work, &on->device, member_flag(question, "driver"), &outcome);
    g_autofree char *label = offer_describe(&taken);
    json_t *reply = verdict_to_json(&outcome);
    json_object_update_new(
        reply, json_pack("{ss sI}", "label", label, "scratch", (json_int_t)taken.scratch_size));
    return reply;
}

static trial *find_trial(const job *work, bool is_driver) {
    for (const GSList *link = trials; link; link = link->next) {
        trial *each = link->data;
        if (each->offer.job.workload == work->workload && each->offer.job.n == work->n &&
            each->stopwatch.is_driver == is_driver) {
            return each;
        }
    }
    return NULL;
}

static void end_trial(trial *ended) {
    trials = g_slist_remove(trials, ended);
    if (trials == NULL) evict_release(&ended->launcher->device);
    trial_free(ended);
}

json_t *serve_bench_repeat(launcher *on, const json_t *question) {
    const job work = job_asked(question);
    const bool is_driver = member_flag(question, "driver"), is_last = member_flag(question, "last");
    g_auto(verdict) outcome = {0};
    trial *current = find_trial(&work, is_driver);
    bool is_right = true;
    if (current == NULL) {
        current = g_new0(trial, 1);
        current->launcher = on;
        trials = g_slist_prepend(trials, current);
        is_right = offer_make(&current->offer, &work, &on->device, is_driver, &outcome) &&
                   trial_prepare(current, json_member_text(question, "dataset"), is_driver,
                                 member_flag(question, "cold"), &outcome);
    }
    lap timed = {0};
    is_right = is_right && trial_repeat(current, is_last, &timed, &outcome);
    json_t *reply = verdict_to_json(&outcome);
    json_object_update_new(reply,
                           json_pack("{sf sI sf sf}", "seconds", timed.seconds, "calls",
                                     (json_int_t)timed.calls, "upload", current->upload_seconds,
                                     "download", current->download_seconds));
    /* A spoilt worker is about to be ended, and its device may not answer. */
    if ((is_last || !is_right) && !outcome.spoils_worker) end_trial(current);
    return reply;
}
