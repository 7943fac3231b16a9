/* What becomes of the results file of an earlier run: it is taken up again, or set aside. */
#include "conformance/session/journal.h"
#include "core/file.h"
#include "core/random.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

static gpointer id_key(const char *id) { return GSIZE_TO_POINTER(text_digest(0, id)); }

bool journal_has(const lane *of, const char *id) {
    return g_hash_table_size(of->finished) > 0 && g_hash_table_contains(of->finished, id_key(id));
}

static bool find_job(const selection *of, const char *id, job *found) {
    for (guint i = 0; i < of->listed->len; i++) {
        *found = g_array_index(of->listed, job, i);
        if (strcmp(found->id, id) == 0) return true;
    }
    *found = (job){.id = (char *)id};
    return case_parse(id, &found->test, NULL);
}

static bool recount(session *of, const results_reader *reader, GError **error) {
    const char *label = json_member_text(reader->record, "impl");
    lane *by = of->lanes;
    while (by < of->lanes + of->lane_count && strcmp(by->impl->label, label) != 0) by++;
    job done;
    if (by == of->lanes + of->lane_count ||
        !find_job(of->selection, json_member_text(reader->record, "case"), &done)) {
        return set_error(error, "%s, line %" PRId64 ": that case is not in this plan", reader->path,
                         reader->line_number);
    }
    const verdict outcome = {
        .status = reader->status,
        .message = (char *)json_member_text(reader->record, "message"),
        .is_flaky = json_is_true(json_object_get(reader->record, "flaky")),
    };
    if (g_hash_table_add(by->finished, id_key(done.id))) session_count(of, by, &done, &outcome);
    return true;
}

static bool check_plan(session *of, const json_t *plan, GError **error) {
    selection *chosen = of->selection;
    if (!chosen->has_seed && chosen->plan.seed != DEFAULT_SEED) { /* it was drawn at random */
        chosen->plan.seed = (uint64_t)json_integer_value(json_object_get(plan, "seed"));
    }
    g_autofree char *digest = journal_fingerprint(of);
    if (strcmp(json_member_text(plan, "fingerprint"), digest) == 0 &&
        json_integer_value(json_object_get(plan, "shard")) == chosen->plan.shard) {
        return true;
    }
    return set_error(error,
                     "%s is from another plan: resume it with the implementations, suite, seed, "
                     "selection, vectors, expectations and shard that started it",
                     of->out_path);
}

static bool check_builds(const session *of, const json_t *impls, GError **error) {
    for (int i = 0; i < of->lane_count; i++) {
        const impl *now = of->lanes[i].impl;
        const json_t *then = json_array_get(impls, i);
        g_autoptr(json_t) digest = journal_build_digest(now);
        if (json_equal(digest, json_object_get(then, "sha1")) &&
            json_equal(json_object_get(now->facts, "version"), json_object_get(then, "version"))) {
            continue;
        }
        return set_error(error, "%s holds the verdicts of another build of %s: leave out --resume",
                         of->out_path, now->source);
    }
    return true;
}

bool journal_resume(session *of, GError **error) {
    g_auto(results_reader) reader;
    if (!results_open(&reader, of->out_path, error) ||
        !check_plan(of, json_object_get(reader.header, "plan"), error) ||
        !check_builds(of, json_object_get(reader.header, "impls"), error)) {
        return false;
    }
    int64_t end = reader.offset;
    while (results_next(&reader, error)) {
        if (reader.kind != RECORD_CASE) continue;
        if (!recount(of, &reader, error)) return false;
        end = reader.offset;
    }
    if (*error) return false;
    char last = 0;
    if (ftruncate(of->out, end) != 0 || pread(of->out, &last, 1, end - 1) != 1) {
        return set_error(error, "cannot write %s: %s", of->out_path, strerror(errno));
    }
    return last == '\n' || file_write_all(of->out, of->out_path, "\n", 1, error);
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
bool journal_set_aside(session *of, GError **error) {
    const bool is_link = g_file_test(of->out_path, G_FILE_TEST_IS_SYMLINK);
    g_autofree char *target = is_link ? realpath(of->out_path, NULL) : NULL;
    const char *path = target ? target : of->out_path;
    g_autofree char *name = NULL;
    for (int copy = 1; name == NULL || g_file_test(name, G_FILE_TEST_EXISTS); copy++) {
        g_free(name);
        name = g_strdup_printf("%s.unfinished-%d", path, copy);
    }
    if (rename(path, name) != 0) {
        return set_error(error,
                         "%s holds an unfinished run, which cannot be moved aside (%s): add "
                         "--resume, or choose another --out",
                         of->out_path, strerror(errno));
    }
    of->set_aside = g_steal_pointer(&name);
    return true;
}
