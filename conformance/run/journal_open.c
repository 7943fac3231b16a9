/* What becomes of a file that is at --out already. Only a finished run is ever replaced, and only
 * once a case has run. */
#include "conformance/run/journal.h"
#include "harness/core/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

typedef enum contents {
    HOLDS_NO_CASE,
    HOLDS_UNFINISHED_RUN,
    HOLDS_FINISHED_RUN,
    HOLDS_OTHER_DATA
} contents;

static bool cannot_write(const session *run, GError **error) {
    return set_error(error, "cannot write %s: %s", run->out_path, strerror(errno));
}

static bool open_and_lock(session *run, GError **error) {
    if (run->out >= 0) close(run->out);
    run->out = open(run->out_path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (run->out < 0) return cannot_write(run, error);
    return flock(run->out, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK ||
           set_error(error, "another run is writing %s", run->out_path);
}

/* A run that died before its header was whole has nothing to resume. */
static bool lacks_header(const char *path) {
    static const char start[] = "{\"record\":\"header\"";
    g_autofree char *text = file_peek(path);
    g_auto(results_reader) reader = {0};
    return !strchr(text, '\n') && strncmp(text, start, MIN(strlen(text), sizeof start - 1)) == 0 &&
           !results_open(&reader, path, NULL);
}

static contents look_into(const char *path) {
    g_auto(results_reader) reader = {0};
    bool has_case = false;
    if (lacks_header(path)) return HOLDS_NO_CASE;
    if (!results_open(&reader, path, NULL)) return HOLDS_OTHER_DATA;
    reader.skims = true;
    while (results_next(&reader, NULL)) {
        if (reader.kind == RECORD_END) return has_case ? HOLDS_FINISHED_RUN : HOLDS_NO_CASE;
        has_case |= reader.kind == RECORD_CASE;
    }
    return has_case ? HOLDS_UNFINISHED_RUN : HOLDS_NO_CASE;
}

static bool spare(session *run, GError **error) {
    g_autofree char *name = NULL;
    const int stand_in = g_file_open_tmp("seam-XXXXXX", &name, error);
    if (stand_in < 0) return false;
    unlink(name);
    run->spared = run->out;
    run->out = stand_in;
    return true;
}

bool journal_replace_spared(session *run, GError **error) {
    if (run->spared < 0) return true;
    const int stand_in = run->out;
    run->out = run->spared;
    run->spared = -1;
    bool is_copied = ftruncate(run->out, 0) == 0 || cannot_write(run, error);
    char bytes[1 << 16];
    for (ssize_t size = 0, done = 0;
         is_copied && (size = pread(stand_in, bytes, sizeof bytes, done)); done += size) {
        is_copied = size > 0 ? file_write_all(run->out, run->out_path, bytes, (size_t)size, error)
                             : cannot_write(run, error);
    }
    close(stand_in);
    return is_copied;
}

static bool make_room(session *run, GError **error) {
    const contents found = look_into(run->out_path);
    if (found == HOLDS_OTHER_DATA) {
        return set_error(
            error, "%s is not a results file, and --out would destroy it: choose another name",
            run->out_path);
    }
    if (found == HOLDS_FINISHED_RUN && !run->may_restart) return spare(run, error);
    if (found == HOLDS_UNFINISHED_RUN) {
        run->set_aside = file_set_aside(run->out_path, error);
        return run->set_aside && open_and_lock(run, error);
    }
    return ftruncate(run->out, 0) == 0 || cannot_write(run, error);
}

/* A pipe or a device is only written to, and standard output is left as the shell set it up. */
static bool open_stream(session *run, GError **error) {
    run->out = strcmp(run->out_path, STANDARD_OUTPUT) == 0
                   ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                   : open(run->out_path, O_WRONLY | O_CLOEXEC);
    return run->out >= 0 || cannot_write(run, error);
}

bool journal_open(session *run, GError **error) {
    struct stat status;
    if (strcmp(run->out_path, STANDARD_OUTPUT) == 0 ||
        (stat(run->out_path, &status) == 0 && !S_ISREG(status.st_mode))) {
        return open_stream(run, error) &&
               results_append(run->out, run->out_path, journal_header(run), error);
    }
    if (!open_and_lock(run, error)) return false;
    if (run->resumes && !lacks_header(run->out_path)) {
        g_autoptr(GError) mismatch = NULL;
        if (journal_can_resume(run, &mismatch)) return journal_resume(run, error);
        if (!run->may_restart) return set_error(error, "%s", mismatch->message);
        sentence_add(run->notes, "kept no verdict: %s was of another plan or build", run->out_path);
    }
    return make_room(run, error) &&
           results_append(run->out, run->out_path, journal_header(run), error);
}
