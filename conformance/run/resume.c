/* What becomes of the results file of an earlier run: it is taken up again, or set aside. */
#include "conformance/run/journal.h"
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

static bool find_case(const selection *chosen, const char *id, queued_case *found) {
    for (guint i = 0; i < chosen->listed->len; i++) {
        *found = g_array_index(chosen->listed, queued_case, i);
        if (strcmp(found->id, id) == 0) return true;
    }
    *found = (queued_case){.id = (char *)id};
    return case_parse(id, &found->test, NULL);
}

static bool recount(session *run, const results_reader *reader, GError **error) {
    const char *label = json_member_text(reader->record, "impl");
    impl_run *by = run->impl_runs;
    while (by < run->impl_runs + run->impl_count && strcmp(by->impl->label, label) != 0) by++;
    queued_case done;
    if (by == run->impl_runs + run->impl_count ||
        !find_case(run->selection, json_member_text(reader->record, "case"), &done)) {
        return set_error(error, "%s, line %" PRId64 ": that case is not in this plan", reader->path,
                         reader->line_number);
    }
    const verdict outcome = {
        .status = reader->status,
        .message = (char *)json_member_text(reader->record, "message"),
        .is_flaky = json_is_true(json_object_get(reader->record, "flaky")),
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
                     "selection, vectors, expectations and shard that started it",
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
        return set_error(error, "%s holds the verdicts of another build of %s: leave out --resume",
                         run->out_path, now->source);
    }
    return true;
}

bool journal_resume(session *run, GError **error) {
    g_auto(results_reader) reader;
    if (!results_open(&reader, run->out_path, error) ||
        !check_plan(run, json_object_get(reader.header, "plan"), error) ||
        !check_builds(run, json_object_get(reader.header, "impls"), error)) {
        return false;
    }
    int64_t end = reader.offset;
    while (results_next(&reader, error)) {
        if (reader.kind != RECORD_CASE) continue;
        if (!recount(run, &reader, error)) return false;
        end = reader.offset;
    }
    if (*error) return false;
    char last = 0;
    if (ftruncate(run->out, end) != 0 || pread(run->out, &last, 1, end - 1) != 1) {
        return set_error(error, "cannot write %s: %s", run->out_path, strerror(errno));
    }
    return last == '\n' || file_write_all(run->out, run->out_path, "\n", 1, error);
}

bool journal_lacks_header(int descriptor) {
    static const char start[] = "{\"record\":\"header\"";
    char bytes[1 << 16];
    const ssize_t size = pread(descriptor, bytes, sizeof bytes, 0);
    return size <= 0 || (!memchr(bytes, '\n', (size_t)size) &&
                         memcmp(bytes, start, MIN((size_t)size, sizeof start - 1)) == 0);
}

bool journal_is_unfinished(const char *path) {
    g_auto(results_reader) reader;
    bool has_case = false;
    if (!results_open(&reader, path, NULL)) return false;
    while (results_next(&reader, NULL)) {
        if (reader.kind == RECORD_END) return false;
        has_case = true;
    }
    return has_case;
}

/* The new name has another ending, so that a script's *.jsonl does not take it up. */
bool journal_set_aside(session *run, GError **error) {
    const bool is_link = g_file_test(run->out_path, G_FILE_TEST_IS_SYMLINK);
    g_autofree char *target = is_link ? realpath(run->out_path, NULL) : NULL;
    const char *path = target ? target : run->out_path;
    g_autofree char *name = NULL;
    for (int copy = 1; name == NULL || g_file_test(name, G_FILE_TEST_EXISTS); copy++) {
        g_free(name);
        name = g_strdup_printf("%s.unfinished-%d", path, copy);
    }
    if (rename(path, name) != 0) {
        return set_error(error,
                         "%s holds an unfinished run, which cannot be moved aside (%s): add "
                         "--resume, or choose another --out",
                         run->out_path, strerror(errno));
    }
    run->set_aside = g_steal_pointer(&name);
    return true;
}
