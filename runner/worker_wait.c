/* Watching busy workers for a reply, a death, a hang, runaway memory or a checker's report. */
#include "core/machine.h"
#include "runner/device.h"
#include "runner/worker.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    LOOK_MILLISECONDS = 50,
    MOST_STRETCH = 8,
    KEPT_OUTPUT = 64 << 10,
    REPLY_LIMIT = 16 << 20,
    ECHOED_LINES = 200,
    QUOTED_OUTPUT = 300
};

static volatile sig_atomic_t interrupted;

static void note_interrupt(int signal_number) { interrupted = signal_number; }

void interrupts_catch(void) {
    const struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

bool interrupt_arrived(void) { return interrupted != 0; }

/* What a plug-in prints goes to standard error as comments, which no TAP reader acts on. */
static void echo_output(const worker *of) {
    static int echoed;
    if (of->output->len == 0 || echoed > ECHOED_LINES || of->setup->checker) return;
    g_autofree char *text = text_printable(of->output->str);
    g_autofree char *source = text_one_line(of->impl->source);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line && echoed <= ECHOED_LINES; line++) {
        fprintf(stderr, "# %s: %.500s\n", source,
                echoed++ < ECHOED_LINES ? *line : "(further output is not shown)");
    }
}

/* Reads a bounded amount, so that a plug-in that never stops printing still times out. */
static void read_output(worker *of) {
    char bytes[KEPT_OUTPUT];
    const ssize_t size = read(of->process.output, bytes, sizeof bytes);
    if (size > 0 && of->output->len < KEPT_OUTPUT) g_string_append_len(of->output, bytes, size);
}

static bool take_report(worker *of) {
    const checker *watcher = of->setup->checker;
    g_autofree char *report = watcher ? checker_find_report(watcher, of->output->str) : NULL;
    if (report) verdict_set(&of->mishap, STATUS_FAIL, "%s", report);
    return report != NULL;
}

static void quote_last_words(worker *of) {
    const size_t length = of->output->len;
    g_autofree char *tail = text_one_line(of->output->str + length - MIN(length, QUOTED_OUTPUT));
    if (*g_strstrip(tail) == '\0') return;
    verdict_set(&of->mishap, of->mishap.status, "%s, after printing: %s", of->mishap.message, tail);
}

/* `what` is NULL if the process ended by itself. */
static void end_in_mishap(worker *of, case_status status, const char *what) {
    const int wait_status = process_kill(&of->process);
    g_autofree char *slot = g_strndup(of->process.slot_note, SLOT_NOTE_SIZE);
    g_autofree char *place = *slot ? g_strconcat("in ", slot, NULL) : g_strdup("outside any slot");
    read_output(of);
    if (what) {
        verdict_set(&of->mishap, status, "%s %s", what, place);
    } else if (WIFSIGNALED(wait_status)) {
        verdict_set(&of->mishap, status, "crashed %s with signal %d (%s)", place,
                    WTERMSIG(wait_status), strsignal(WTERMSIG(wait_status)));
    } else {
        verdict_set(&of->mishap, status, "exited %s with status %d", place,
                    WEXITSTATUS(wait_status));
    }
    if (!take_report(of)) quote_last_words(of);
    worker_stop(of);
}

static void accept_reply(worker *of) {
    of->reply = json_loadb(of->received->str, of->received->len, 0, NULL);
    if (of->reply == NULL) {
        end_in_mishap(of, STATUS_CRASH, "wrote to the harness's own channel");
        return;
    }
    of->is_busy = false;
    of->served++;
    echo_output(of);
    if (take_report(of)) {
        g_clear_pointer(&of->reply, json_decref);
        worker_stop(of);
    }
}

static void read_channel(worker *of) {
    char bytes[1 << 16];
    const ssize_t size = read(of->process.channel, bytes, sizeof bytes);
    if (size < 0 && errno == EINTR) return;
    if (size <= 0) {
        /* The channel closes a moment before the process has its exit status. */
        for (int i = 0; i < 2000 && !process_has_ended(&of->process); i++) g_usleep(500);
        end_in_mishap(of, STATUS_CRASH, NULL);
        return;
    }
    g_string_append_len(of->received, bytes, size);
    if (bytes[size - 1] == '\n' || of->received->len > REPLY_LIMIT) accept_reply(of);
}

/* On an overloaded machine a right kernel is slow too, so the default limit stretches to match. */
static bool is_overdue(const worker *of, int64_t now) {
    double load = 0;
    if (now <= of->deadline) return false;
    if (of->setup->timeout > 0 || getloadavg(&load, 1) != 1) return true;
    const double stretch = CLAMP(load / machine_cores(), 1, MOST_STRETCH);
    return (double)(now - of->deadline) > (stretch - 1) * of->allowance * G_USEC_PER_SEC;
}

static void look_at_limits(worker *of, int64_t now) {
    if (now < of->next_look) return;
    of->next_look = now + LOOK_MILLISECONDS * 1000;
    char what[128];
    if (process_has_ended(&of->process)) {
        end_in_mishap(of, STATUS_CRASH, NULL);
    } else if (is_overdue(of, now)) {
        g_snprintf(what, sizeof what, "gave no answer for %.3g s", of->allowance);
        end_in_mishap(of, STATUS_TIMEOUT, what);
    } else if (process_resident_bytes(&of->process) > of->memory_limit) {
        g_snprintf(what, sizeof what, "leaks memory: it passed the limit of %d MiB",
                   (int)(of->memory_limit >> 20));
        end_in_mishap(of, STATUS_CRASH, what);
    }
}

static void attend(worker *of, const struct pollfd *channel, const struct pollfd *output) {
    if (output->revents & POLLIN || (channel->revents && of->setup->checker)) read_output(of);
    /* A reply that is waiting is never late, and a leak is seen even if every call is quick. */
    const int64_t now = g_get_monotonic_time();
    if (channel->revents) of->deadline = MAX(of->deadline, now);
    if (!(channel->revents & POLLHUP)) look_at_limits(of, now);
    if (of->is_busy && channel->revents) read_channel(of);
}

worker *worker_wait(worker *const *workers, int count) {
    static unsigned turn; /* so that a quick worker cannot starve the others */
    struct pollfd *watched = g_newa(struct pollfd, 2 * count);
    while (!interrupted) {
        int busy = 0;
        for (int i = 0; i < count; i++) {
            worker *each = workers[i];
            const bool is_busy = each && each->is_busy;
            if (is_busy && each->setup->in_process) {
                each->is_busy = false;
                return each;
            }
            busy += is_busy;
            watched[2 * i] = (struct pollfd){is_busy ? each->process.channel : -1, POLLIN, 0};
            watched[2 * i + 1] = (struct pollfd){is_busy ? each->process.output : -1, POLLIN, 0};
        }
        if (busy == 0) break;
        if (poll(watched, 2 * (nfds_t)count, LOOK_MILLISECONDS) < 0) continue;
        turn++;
        for (int step = 0; step < count; step++) {
            const unsigned i = (turn + (unsigned)step) % (unsigned)count;
            if (watched[2 * i].fd < 0) continue;
            attend(workers[i], &watched[2 * i], &watched[2 * i + 1]);
            if (workers[i]->is_busy) continue;
            /* A batch system signals every process of a job: that death is no verdict. */
            if (workers[i]->reply == NULL && interrupted) return NULL;
            return workers[i];
        }
    }
    return NULL;
}
