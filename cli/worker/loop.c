/* The worker process: reads a request, answers it, and ends when its supervisor does. */
#include "cli/worker/requests.h"
#include "harness/core/file.h"
#include "harness/core/results.h"
#include "harness/supervisor/process.h"
#include "harness/worker/remarks.h"
#include "harness/worker/stray.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

__attribute__((constructor)) static void begin(void) { remarks_begin(); }

static int serve(const seam_plugin *plugin, const char *path) {
    worker_note *note =
        mmap(NULL, sizeof *note, PROT_READ | PROT_WRITE, MAP_SHARED, WORKER_NOTE_FD, 0);
    FILE *channel = note == MAP_FAILED ? NULL : fdopen(WORKER_CHANNEL_FD, "r");
    if (channel == NULL) {
        fputs("This program is started by seam, not by hand.\n", stderr);
        return 2;
    }
    own_note = note;
    note->pid = getpid();
    close(WORKER_NOTE_FD);
    fcntl(WORKER_CHANNEL_FD, F_SETFD, FD_CLOEXEC);
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* again, since a checker may stand in between */
    signal(SIGTERM, SIG_IGN); /* a batch system sends it to all; the supervisor ends the run */
    setvbuf(stdout, NULL, _IOLBF, 0);

    void *state = NULL;
    g_autofree char *text = NULL;
    for (size_t capacity = 0; getline(&text, &capacity, channel) > 0;) {
        g_autoptr(json_t) question = json_loads(text, 0, NULL);
        const bool was_open = state != NULL;
        json_t *reply =
            path ? serve_file(&state, path, question) : serve_table(&state, plugin, question);
        /* After a driver has set its own handlers. A checker's has more to say than ours. */
        if (state && !was_open && !*json_member_text(question, "checker")) stray_catch();
        /* A call that has failed already must not pass its stray access on to the next. */
        if (status_is_failure(json_integer_value(json_object_get(reply, "status"))))
            stray_settle(NULL);
        remarks_attach(reply);
        fflush(stdout);
        if (!results_append(WORKER_CHANNEL_FD, "the channel", reply, NULL)) break;
    }
    _exit(0); /* a driver's exit handlers could hang, with nobody left to end them */
}

int seam_worker_main(const seam_plugin *plugin) { return serve(plugin, NULL); }
int seam_worker_main_file(const char *path) { return serve(NULL, path); }
void seam_worker_note_file(const char *path) { remarks_note_file(path); }
void seam_worker_set_host(const python_host *host) { host_python = *host; }
const char *seam_worker_describe(const char *op) { return operation_describe_for_bridge(op); }
const char *seam_worker_departures(void) { return offered_departures(); }
void seam_worker_warn(const char *text) { remarks_warn(text); }
void seam_worker_expect_end(int64_t end) { own_note->expected_end = end; }
int seam_worker_traceback_signal(void) { return stray_traceback_signal(); }
void seam_lookup_missed(const char *name, const char *word) { remarks_check_lookup(name, word); }
