/* Taking up the results file of an earlier run. */
#include "conformance/run/journal.h"
#include "harness/core/build.h"
#include "harness/core/file.h"
#include "harness/core/random.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

static gpointer id_key(const char *id) { return GSIZE_TO_POINTER(text_digest(0, id)); }

bool journal_has(const impl_run *share, const char *id) {
    return g_hash_table_size(share->finished) > 0 &&
           g_hash_table_contains(share->finished, id_key(id));
}

static impl_run *find_impl(const session *run, const json_t *record) {
    for (impl_run *by = run->impl_runs; by < run->impl_runs + run->impl_count; by++) {
        if (strcmp(by->impl->label, json_member_text(record, "impl")) == 0) return by;
    }
    return NULL;
}

static bool recount(session *run, const results_reader *reader, GError **error) {
    impl_run *by = find_impl(run, reader->record);
    queued_case done;
    if (by == NULL || !session_find_case(run, json_member_text(reader->record, "case"), &done)) {
        return set_error(error, "%s, line %" PRId64 ": that case is not in this plan", reader->path,
                         reader->line_number);
    }
    const verdict outcome = {
        .status = reader->status,
        .message = (char *)json_member_text(reader->record, "message"),
        .is_flaky = json_is_true(json_object_get(reader->record, "flaky")),
        .is_weak = json_is_true(json_object_get(reader->record, "weak")),
    };
    if (g_hash_table_add(by->finished, id_key(done.id))) session_count(run, by, &done, &outcome);
    return true;
}

static bool check_plan(session *run, const json_t *plan, GError **error) {
    selection *chosen = run->selection;
    if (!chosen->has_seed && chosen->plan.seed != DEFAULT_SEED) { /* it was drawn at random */
        chosen->plan.seed = (uint64_t)json_integer_value(json_object_get(plan, "seed"));
    }
    g_autofree char *digest = journal_fingerprint(run);
    if (strcmp(json_member_text(plan, "fingerprint"), digest) == 0 &&
        json_integer_value(json_object_get(plan, "shard")) == chosen->plan.shard) {
        return true;
    }
    return set_error(error,
                     "%s is from another plan: resume it with the implementations, suite, seed, "
                     "selection, vectors, expectations, slack and shard that started it",
                     run->out_path);
}

static bool check_builds(const session *run, const json_t *impls, GError **error) {
    for (int i = 0; i < run->impl_count; i++) {
        const impl *now = run->impl_runs[i].impl;
        const json_t *then = json_array_get(impls, i);
        g_autoptr(json_t) digest = journal_build_digest(now);
        if (json_equal(digest, json_object_get(then, "sha1")) &&
            json_equal(json_object_get(now->facts, "version"), json_object_get(then, "version"))) {
            continue;
        }
        return set_error(error,
                         "%s holds the verdicts of another build of %s: "
                         "leave out --resume",
                         run->out_path, now->source);
    }
    return true;
}

/* A file that only some cases load is not among those that the new workers have seen yet. */
static bool check_files(const session *run, const json_t *record, GError **error) {
    const impl_run *by = find_impl(run, record);
    const json_t *files = json_object_get(record, "files");
    const char *changed = by ? build_find_difference(files, by->impl->build, false) : NULL;
    if (by && changed == NULL) changed = build_find_edited(files);
    return changed == NULL || set_error(error,
                                        "%s holds the verdicts of another build of %s, since %s "
                                        "has changed: leave out --resume",
                                        run->out_path, by->impl->source, changed);
}

bool journal_can_resume(session *run, GError **error) {
    g_auto(results_reader) reader;
    if (!results_open(&reader, run->out_path, error) ||
        !check_plan(run, json_object_get(reader.header, "plan"), error) ||
        !check_builds(run, json_object_get(reader.header, "impls"), error)) {
        return false;
    }
    reader.skims = true;
    while (results_next(&reader, error)) {
        if (reader.kind == RECORD_BUILD && !check_files(run, reader.record, error)) return false;
    }
    return *error == NULL;
}

bool journal_resume(session *run, GError **error) {
    g_auto(results_reader) reader;
    if (!results_open(&reader, run->out_path, error)) return false;
    int64_t end = reader.offset;
    while (results_next(&reader, error)) {
        const impl_run *by = find_impl(run, reader.record);
        if (reader.kind == RECORD_BUILD && by) {
            json_object_update_missing(by->impl->build, json_object_get(reader.record, "files"));
        }
        if (reader.kind != RECORD_CASE) continue;
        if (!recount(run, &reader, error)) return false;
        end = reader.offset;
    }
    if (*error) return false;
    run->resumed = run->recorded;
    char last = 0;
    if (ftruncate(run->out, end) != 0 || pread(run->out, &last, 1, end - 1) != 1) {
        return set_error(error, "cannot write %s: %s", run->out_path, strerror(errno));
    }
    return last == '\n' || file_write_all(run->out, run->out_path, "\n", 1, error);
}
