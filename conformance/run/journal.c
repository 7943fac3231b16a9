/* Writing a run's results file. */
#include "conformance/run/journal.h"

#include "conformance/diagnose/cause.h"
#include "harness/core/file.h"
#include "harness/core/machine.h"
#include "harness/core/random.h"
#include "harness/supervisor/definition_files.h"

#include <errno.h>
#include <inttypes.h>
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
    if (chosen->plan.rule) digest = text_digest(digest, chosen->plan.rule);
    if (slack_override() > 0)
        digest = random_at(digest, (uint64_t)g_double_hash(&(double){slack_override()}));
    for (int op = 0; op < operation_count(); op++) {
        const char *sha1 = operation_at(op)->origin.sha1;
        if (sha1) digest = text_digest(digest, sha1);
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
    return json_pack("{ss sI so so ss* ss* so* so* si si ss}", "suite", suite_name(chosen), "seed",
                     (json_int_t)chosen->plan.seed, "ops", ops, "match", matches, "checker",
                     run->setup.checker ? run->setup.checker->name : NULL, "rule",
                     chosen->plan.rule, "budget",
                     chosen->budget > 0 ? json_real(chosen->budget) : NULL, "slack",
                     slack_override() > 0 ? json_real(slack_override()) : NULL, "shard",
                     chosen->plan.shard, "shards", chosen->plan.shards, "fingerprint", digest);
}

json_t *journal_build_digest(const impl *tested) {
    g_autofree char *digest = file_sha1(tested->path);
    return json_string(digest);
}

json_t *journal_header(const session *run) {
    json_t *present = json_array(), *absent = json_array();
    for (guint i = 0; i < run->impl_set.impls->len; i++) {
        const impl *each = run->impl_set.impls->pdata[i];
        if (each->facts == NULL) {
            json_array_append_new(absent, json_pack("{ss so}", "impl", each->label, "reason",
                                                    json_text(each->absence)));
            continue;
        }
        json_array_append_new(present,
                              json_pack("{ss so so ss ss ss sb sb}", "impl", each->label, "sha1",
                                        journal_build_digest(each), "spec", json_text(each->spec),
                                        "version", json_member_text(each->facts, "version"),
                                        "device", json_member_text(each->facts, "device"), "driver",
                                        json_member_text(each->facts, "driver"), "simulator",
                                        impl_has(each, "simulator"), "named", each->is_named));
    }
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *started = g_date_time_format(now, "%Y-%m-%dT%H:%M:%SZ");
    return json_pack("{ss ss si ss ss ss so so so so so*}", "record", "header", "format",
                     RESULTS_FORMAT, "version", RESULTS_VERSION, "seam", seam_version, "commit",
                     seam_commit, "started", started, "machine", machine_to_json(), "impls",
                     present, "absent", absent, "plan", plan_to_json(run), "definitions",
                     defined_operations() ? defined_operations_to_json() : NULL);
}

/* What each implementation has loaded since the last such record. The reader limits a line. */
static bool add_new_files(session *run, impl_run *by, GError **error) {
    enum { FILES_PER_RECORD = 200 };
    const size_t total = json_object_size(by->impl->build);
    if (by->files_journalled == total) return true;
    g_autoptr(json_t) files = json_object();
    const char *path = NULL;
    json_t *digest = NULL;
    size_t index = 0;
    json_object_foreach(by->impl->build, path, digest) {
        if (index++ < by->files_journalled) continue;
        json_object_set(files, path, digest);
        if (json_object_size(files) < FILES_PER_RECORD && index < total) continue;
        json_t *record =
            json_pack("{ss ss sO}", "record", "build", "impl", by->impl->label, "files", files);
        if (!results_append(run->out, run->out_path, record, error)) return false;
        json_object_clear(files);
    }
    by->files_journalled = total;
    return true;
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

bool journal_add_case(session *run, impl_run *by, const queued_case *done, const verdict *outcome,
                      const rule *expected, GError **error) {
    const bool has_run = outcome->status == STATUS_PASS || status_is_failure(outcome->status);
    if ((has_run && !journal_replace_spared(run, error)) || !add_new_files(run, by, error))
        return false;
    const request *call = &done->test.request;
    json_t *types = json_array();
    for (int i = 0; i < call->input_count; i++) {
        json_array_append_new(types, json_string_nocheck(seam_type_name(call->inputs[i].type)));
    }
    const char *variant = status_is_failure(outcome->status)
                              ? impl_variant(by->impl, done->test.settings[SET_LAUNCH])
                              : NULL;
    json_t *record = json_pack(
        "{ss ss ss ss so so* so so so* ss*}", "impl", by->impl->label, "op", call->op->name, "case",
        done->id, "status", status_names[outcome->status], "shape",
        shape_to_json(request_main(call)), "extents", request_extents_to_json(call), "types", types,
        "params", request_params_to_json(call), "message",
        outcome->message ? json_text(outcome->message) : NULL, "variant", variant);
    add_doubts(record, outcome->is_flaky, expected);
    if (outcome->status == STATUS_PASS && outcome->is_weak)
        json_object_set_new(record, "weak", json_true());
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

bool session_write_end(session *run, GError **error) {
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
        json_pack("{ss sI sI sf sb sb so* so}", "record", "end", "cases", (json_int_t)run->recorded,
                  "kept", (json_int_t)run->resumed, "seconds", seconds, "stopped",
                  run->has_stopped || run->blame, "out_of_time", run->ran_out_of_time, "blame",
                  run->blame ? json_text(run->blame) : NULL, "notes", texts_to_json(run->notes));
    json_object_update_new(end, conclusion_to_json(&run->conclusion));
    if (run->selection->plan.shards > 1)
        json_object_set_new(end, "refutes", journal_refuted_problems(run));
    if (!results_append(run->out, run->out_path, end, error)) return false;
    return fdatasync(run->out) == 0 || errno == EINVAL ||
           set_error(error, "cannot write %s: %s", run->out_path, strerror(errno));
}
