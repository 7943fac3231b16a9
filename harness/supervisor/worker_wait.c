/* Watching busy workers for a reply, a death, a hang, runaway memory or a checker's report. */
#include "harness/core/machine.h"
#include "harness/supervisor/worker.h"
#include "harness/worker/device.h"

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
static void echo_output(const worker *child) {
    static int echoed;
    if (child->output->len == 0 || echoed > ECHOED_LINES || child->setup->checker) return;
    g_autofree char *text = text_printable(child->output->str);
    g_autofree char *source = text_one_line(child->impl->source);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line && echoed <= ECHOED_LINES; line++) {
        fprintf(stderr, "# %s: %.500s\n", source,
                echoed++ < ECHOED_LINES ? *line : "(further output is not shown)");
    }
}

/* Reads a bounded amount, so that a plug-in that never stops printing still times out. */
static void read_output(worker *child) {
    char bytes[KEPT_OUTPUT];
    const ssize_t size = read(child->process.output, bytes, sizeof bytes);
    if (size > 0 && child->output->len < KEPT_OUTPUT)
        g_string_append_len(child->output, bytes, size);
}

static bool take_report(worker *child) {
    const checker *watcher = child->setup->checker;
    g_autofree char *report = watcher ? checker_find_report(watcher, child->output->str) : NULL;
    if (report) verdict_set(&child->mishap, STATUS_FAIL, "%s", report);
    return report != NULL;
}

static void quote_last_words(worker *child) {
    const size_t length = child->output->len;
    g_autofree char *tail = text_one_line(child->output->str + length - MIN(length, QUOTED_OUTPUT));
    if (*g_strstrip(tail) == '\0') return;
    verdict_set(&child->mishap, child->mishap.status, "%s, after printing: %s",
                child->mishap.message, tail);
}

/* `what` is NULL if the process ended by itself. */
static void end_in_mishap(worker *child, case_status status, const char *what) {
    const int wait_status = process_kill(&child->process);
    g_autofree char *slot = g_strndup(child->process.slot_note, SLOT_NOTE_SIZE);
    g_autofree char *place = *slot ? g_strconcat("in ", slot, NULL) : g_strdup("outside any slot");
    read_output(child);
    if (what) {
        verdict_set(&child->mishap, status, "%s %s", what, place);
    } else if (WIFSIGNALED(wait_status)) {
        verdict_set(&child->mishap, status, "crashed %s with signal %d (%s)", place,
                    WTERMSIG(wait_status), strsignal(WTERMSIG(wait_status)));
    } else {
        verdict_set(&child->mishap, status, "exited %s with status %d", place,
                    WEXITSTATUS(wait_status));
    }
    if (!take_report(child)) quote_last_words(child);
    worker_stop(child);
}

static void accept_reply(worker *child) {
    child->reply = json_loadb(child->received->str, child->received->len, 0, NULL);
    if (child->reply == NULL) {
        end_in_mishap(child, STATUS_CRASH, "wrote to the harness's own channel");
        return;
    }
    child->is_busy = false;
    child->served++;
    echo_output(child);
    if (take_report(child)) {
        g_clear_pointer(&child->reply, json_decref);
        worker_stop(child);
    }
}

static void read_channel(worker *child) {
    char bytes[1 << 16];
    const ssize_t size = read(child->process.channel, bytes, sizeof bytes);
    if (size < 0 && errno == EINTR) return;
    if (size <= 0) {
        /* The channel closes a moment before the process has its exit status. */
        for (int i = 0; i < 2000 && !process_has_ended(&child->process); i++) g_usleep(500);
        end_in_mishap(child, STATUS_CRASH, NULL);
        return;
    }
    g_string_append_len(child->received, bytes, size);
    if (bytes[size - 1] == '\n' || child->received->len > REPLY_LIMIT) accept_reply(child);
}

/* On an overloaded machine a right kernel is slow too, so the default limit stretches to match. */
static bool is_overdue(const worker *child, int64_t now) {
    double load = 0;
    if (now <= child->deadline) return false;
    if (child->setup->timeout > 0 || getloadavg(&load, 1) != 1) return true;
    const double stretch = CLAMP(load / machine_cores(), 1, MOST_STRETCH);
    return (double)(now - child->deadline) > (stretch - 1) * child->allowance * G_USEC_PER_SEC;
}

static void look_at_limits(worker *child, int64_t now) {
    if (now < child->next_look) return;
    child->next_look = now + LOOK_MILLISECONDS * 1000;
    char what[128];
    if (process_has_ended(&child->process)) {
        end_in_mishap(child, STATUS_CRASH, NULL);
    } else if (is_overdue(child, now)) {
        g_snprintf(what, sizeof what, "gave no answer for %.3g s", child->allowance);
        end_in_mishap(child, STATUS_TIMEOUT, what);
    } else if (process_resident_bytes(&child->process) > child->memory_limit) {
        g_snprintf(what, sizeof what, "leaks memory: it passed the limit of %d MiB",
                   (int)(child->memory_limit >> 20));
        end_in_mishap(child, STATUS_CRASH, what);
    }
}

static void attend(worker *child, const struct pollfd *channel, const struct pollfd *output) {
    if (output->revents & POLLIN || (channel->revents && child->setup->checker)) read_output(child);
    /* A reply that is waiting is never late, and a leak is seen even if every call is quick. */
    const int64_t now = g_get_monotonic_time();
    if (channel->revents) child->deadline = MAX(child->deadline, now);
    if (!(channel->revents & POLLHUP)) look_at_limits(child, now);
    if (child->is_busy && channel->revents) read_channel(child);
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
