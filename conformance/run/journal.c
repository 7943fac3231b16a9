/* Writing a run's results file. */
#include "conformance/run/journal.h"

#include "conformance/diagnose/cause.h"
#include "harness/core/file.h"
#include "harness/core/machine.h"
#include "harness/core/random.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *suite_name(const selection *chosen) {
    if (chosen->listed->len == 0) return suite_names[chosen->plan.suite];
    return chosen->folders->len > 0 ? "vectors" : "case";
}

char *journal_fingerprint(const session *run) {
    const selection *chosen = run->selection;
    uint64_t digest = random_at(random_at(PLAN_REVISION, chosen->plan.seed), chosen->ops);
    digest = text_digest(random_at(digest, (uint64_t)chosen->plan.shards), suite_name(chosen));
    digest = text_digest(digest, run->setup.checker ? run->setup.checker->name : "");
    digest = text_digest(digest, run->rules_text ? run->rules_text : "");
    for (guint i = 0; i < chosen->matches->len; i++)
        digest = text_digest(digest, chosen->matches->pdata[i]);
    for (guint i = 0; i < chosen->listed->len; i++) {
        digest = text_digest(digest, g_array_index(chosen->listed, queued_case, i).id);
    }
    if (chosen->folders->len > 0) digest = random_at(digest, chosen->contents);
    for (int i = 0; i < run->impl_count; i++) {
        digest = text_digest(text_digest(digest, run->impl_runs[i].impl->label),
                             run->impl_runs[i].impl->options);
    }
    return g_strdup_printf("%016" PRIx64, digest);
}

static json_t *plan_to_json(const session *run) {
    const selection *chosen = run->selection;
    json_t *ops = json_array(), *matches = json_array();
    for (int op = 0; op < operation_count(); op++) {
        if (selection_has_op(chosen, op))
            json_array_append_new(ops, json_string(operation_at(op)->name));
    }
    for (guint i = 0; i < chosen->matches->len; i++) {
        json_array_append_new(matches, json_text(chosen->matches->pdata[i]));
    }
    g_autofree char *digest = journal_fingerprint(run);
    return json_pack("{ss sI so so ss* si si ss}", "suite", suite_name(chosen), "seed",
                     (json_int_t)chosen->plan.seed, "ops", ops, "match", matches, "checker",
                     run->setup.checker ? run->setup.checker->name : NULL, "shard",
                     chosen->plan.shard, "shards", chosen->plan.shards, "fingerprint", digest);
}

json_t *journal_build_digest(const impl *tested) {
    g_autofree char *digest = file_sha1(tested->path);
    return json_string(digest);
}

static json_t *make_header(const session *run) {
    json_t *present = json_array(), *absent = json_array();
    for (guint i = 0; i < run->impl_set.impls->len; i++) {
        const impl *each = run->impl_set.impls->pdata[i];
        if (each->facts == NULL) {
            json_array_append_new(absent, json_pack("{ss so}", "impl", each->label, "reason",
                                                    json_text(each->absence)));
            continue;
        }
        json_array_append_new(present,
                              json_pack("{ss so so ss ss ss sb}", "impl", each->label, "sha1",
                                        journal_build_digest(each), "spec", json_text(each->spec),
                                        "version", json_member_text(each->facts, "version"),
                                        "device", json_member_text(each->facts, "device"), "driver",
                                        json_member_text(each->facts, "driver"), "simulator",
                                        impl_has(each, "simulator")));
    }
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *started = g_date_time_format(now, "%Y-%m-%dT%H:%M:%SZ");
    return json_pack("{ss ss si ss ss ss so so so so}", "record", "header", "format",
                     RESULTS_FORMAT, "version", RESULTS_VERSION, "seam", seam_version, "commit",
                     seam_commit, "started", started, "machine", machine_to_json(), "impls",
                     present, "absent", absent, "plan", plan_to_json(run));
}

static bool open_and_lock(session *run, bool is_special, GError **error) {
    if (run->out >= 0) close(run->out);
    run->out = open(run->out_path,
                    (is_special ? O_WRONLY : O_RDWR) | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (run->out < 0)
        return set_error(error, "cannot write %s: %s", run->out_path, strerror(errno));
    return is_special || flock(run->out, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK ||
           set_error(error, "another run is writing %s", run->out_path);
}

bool journal_open(session *run, GError **error) {
    struct stat status;
    const bool is_special = stat(run->out_path, &status) == 0 && !S_ISREG(status.st_mode);
    if (!open_and_lock(run, is_special, error)) return false;
    if (run->resumes && !journal_lacks_header(run->out)) return journal_resume(run, error);
    if (!is_special && journal_is_unfinished(run->out_path) &&
        !(journal_set_aside(run, error) && open_and_lock(run, false, error)))
        return false;
    if (!is_special && ftruncate(run->out, 0) != 0) {
        return set_error(error, "cannot write %s: %s", run->out_path, strerror(errno));
    }
    return results_append(run->out, run->out_path, make_header(run), error);
}

static json_t *shape_to_json(const tensor_desc *desc) {
    json_t *shape = json_array();
    for (int axis = 0; axis < desc->rank; axis++)
        json_array_append_new(shape, json_integer(desc->shape[axis]));
    return shape;
}

static void add_doubts(json_t *record, bool is_flaky, const rule *expected) {
    if (is_flaky) json_object_set_new(record, "flaky", json_true());
    if (expected) json_object_set_new(record, "expected", json_text(expected->reason));
}

bool journal_add_case(session *run, const impl_run *by, const queued_case *done,
                      const verdict *outcome, const rule *expected, GError **error) {
    const request *call = &done->test.request;
    json_t *types = json_array();
    for (int i = 0; i < call->input_count; i++) {
        json_array_append_new(types, json_string_nocheck(seam_type_name(call->inputs[i].type)));
    }
    const char *variant = status_is_failure(outcome->status)
                              ? impl_variant(by->impl, done->test.settings[SET_LAUNCH])
                              : NULL;
    json_t *record = json_pack(
        "{ss ss ss ss so so so so* ss*}", "impl", by->impl->label, "op", call->op->name, "case",
        done->id, "status", status_names[outcome->status], "shape",
        shape_to_json(request_main(call)), "types", types, "params", request_params_to_json(call),
        "message", outcome->message ? json_text(outcome->message) : NULL, "variant", variant);
    add_doubts(record, outcome->is_flaky, expected);
    return results_append(run->out, run->out_path, record, error);
}

static json_t *texts_to_json(const GPtrArray *texts) {
    json_t *array = json_array();
    for (guint i = 0; i < texts->len; i++) json_array_append_new(array, json_text(texts->pdata[i]));
    return array;
}

static json_t *cause_to_json(const impl_run *by, const cause *blamed) {
    json_t *record =
        json_pack("{ss ss ss sI so ss ss so so so so*}", "record", "cause", "impl", by->impl->label,
                  "op", blamed->test.request.op->name, "count", (json_int_t)blamed->count, "where",
                  texts_to_json(blamed->where), "pattern", blamed->pattern->str, "case", blamed->id,
                  "shape", shape_to_json(request_main(&blamed->test.request)), "message",
                  json_text(blamed->message), "replay", json_text(blamed->replay), "vector",
                  blamed->vector ? json_text(blamed->vector) : NULL);
    add_doubts(record, blamed->is_flaky, blamed->expected);
    return record;
}

bool session_write_end(session *run, int exit_status, GError **error) {
    if (run->out < 0) return true;
    for (const impl_run *by = run->impl_runs; by < run->impl_runs + run->impl_count; by++) {
        for (guint i = 0; i < by->causes->len; i++) {
            if (!results_append(run->out, run->out_path, cause_to_json(by, by->causes->pdata[i]),
                                error)) {
                return false;
            }
        }
    }
    const double seconds = round((double)(g_get_monotonic_time() - run->started) / 1e5) / 10;
    json_t *end =
        json_pack("{ss sI sf sb si so}", "record", "end", "cases", (json_int_t)run->recorded,
                  "seconds", seconds, "stopped", run->has_stopped, "exit", exit_status, "problems",
                  texts_to_json(run->problems));
    if (!results_append(run->out, run->out_path, end, error)) return false;
    return fdatasync(run->out) == 0 || errno == EINVAL ||
           set_error(error, "cannot write %s: %s", run->out_path, strerror(errno));
}
