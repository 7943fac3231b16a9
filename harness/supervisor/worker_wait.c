/* Watching busy workers for a reply, a death, a hang, runaway memory or a checker's report. */
#include "harness/core/machine.h"
#include "harness/supervisor/output.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LOOK_MILLISECONDS = 50, PAUSE_MILLISECONDS = 250, MOST_STRETCH = 8, REPLY_LIMIT = 16 << 20 };

static volatile sig_atomic_t interrupted;

static void note_interrupt(int signal_number) { interrupted = signal_number; }

void interrupts_catch(void) {
    const struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = SA_RESTART};
    struct sigaction on_hang_up;
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGHUP, NULL, &on_hang_up);
    if (on_hang_up.sa_handler != SIG_IGN) sigaction(SIGHUP, &action, NULL); /* as under nohup */
}

bool interrupt_arrived(void) { return interrupted != 0; }

/* No fault raises these: a person, a batch system or the out-of-memory killer sends them. */
static bool comes_from_outside(int signal_number) {
    switch (signal_number) {
    case SIGKILL:
    case SIGTERM:
    case SIGINT:
    case SIGHUP:
    case SIGQUIT:
    case SIGUSR1:
    case SIGUSR2:
    case SIGXCPU: return true;
    default: return false;
    }
}

static void describe_death(verdict *mishap, int wait_status, const char *place) {
    if (!WIFSIGNALED(wait_status)) {
        verdict_set(mishap, STATUS_CRASH, "exited %s with status %d", place,
                    WEXITSTATUS(wait_status));
        return;
    }
    const int signal_number = WTERMSIG(wait_status);
    mishap->was_killed = comes_from_outside(signal_number);
    verdict_set(mishap, STATUS_CRASH, "%s %s with signal %d (%s)",
                mishap->was_killed ? "was killed" : "crashed", place, signal_number,
                strsignal(signal_number));
}

/* `what` is NULL if the process ended by itself. */
static void end_in_mishap(worker *child, case_status status, const char *what) {
    verdict *mishap = &child->mishap;
    const int wait_status = process_kill(&child->process);
    g_autofree char *slot = g_strndup(child->process.note->slot, SLOT_NOTE_SIZE);
    g_autofree char *place = *slot ? g_strconcat("in ", slot, NULL) : g_strdup("outside any slot");
    g_autofree char *stray = stray_access_describe(&child->process.note->stray);
    output_read(child);
    if (what) {
        verdict_set(mishap, status, "%s %s", what, place);
    } else {
        describe_death(mishap, wait_status, place);
    }
    if (stray) verdict_set(mishap, mishap->status, "%s, and then %s", stray, mishap->message);
    mishap->is_understood = stray != NULL;
    mishap->blames_reference = g_str_has_prefix(slot, "the reference");
    g_autofree char *traceback = output_take_traceback(child);
    if (!output_take_report(child)) output_quote_last_words(child);
    if (traceback) verdict_set(mishap, mishap->status, "%s%s", mishap->message, traceback);
    worker_stop(child);
}

/* Only a stray access is a crash that the worker lives to tell of. */
static void add_traceback(worker *child) {
    if (json_integer_value(json_object_get(child->reply, "status")) != STATUS_CRASH) return;
    output_read(child);
    g_autofree char *traceback = output_take_traceback(child);
    g_autofree char *message =
        g_strconcat(json_member_text(child->reply, "message"), traceback, NULL);
    json_object_set_new(child->reply, "message", json_text(message));
}

static void accept_reply(worker *child) {
    child->reply = json_loadb(child->received->str, child->received->len, 0, NULL);
    if (child->reply == NULL) {
        end_in_mishap(child, STATUS_CRASH, "wrote to the harness's own channel");
        return;
    }
    child->is_busy = false;
    child->served++;
    impl_take_remarks(child->impl, child->reply);
    add_traceback(child);
    output_echo(child);
    if (output_take_report(child)) {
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

/* Its blocks keep finishing, so this is no hang, and a GPU might take milliseconds. */
static void skip_slow_launch(worker *child, int64_t expected_end) {
    verdict_set(&child->mishap, STATUS_SKIPPED,
                "the emulator would need about %.0f s, and --timeout is %.3g",
                (double)(expected_end - child->sent) / G_USEC_PER_SEC, child->allowance);
    worker_stop(child);
}

static void look_at_limits(worker *child, int64_t now) {
    if (now < child->next_look) return;
    /* If the supervisor has not looked for long, the job was paused, and so was the clock. */
    const int64_t unwatched = now - MAX(child->next_look, child->sent);
    if (unwatched > PAUSE_MILLISECONDS * 1000) child->deadline += unwatched;
    child->next_look = now + LOOK_MILLISECONDS * 1000;
    if (child->is_open && child->setup->on_wait) child->setup->on_wait(child->setup->context);
    const int64_t expected_end = child->process.note->expected_end;
    char what[128];
    if (process_has_ended(&child->process)) {
        end_in_mishap(child, STATUS_CRASH, NULL);
    } else if (is_overdue(child, now)) {
        g_snprintf(what, sizeof what, "gave no answer for %.3g s", child->allowance);
        end_in_mishap(child, STATUS_TIMEOUT, what);
    } else if (is_overdue(child, expected_end)) {
        skip_slow_launch(child, expected_end);
    } else if (process_resident_bytes(&child->process) > child->memory_limit) {
        g_snprintf(what, sizeof what, "leaks memory: it passed the limit of %d MiB",
                   (int)(child->memory_limit >> 20));
        end_in_mishap(child, STATUS_CRASH, what);
    }
}

static void attend(worker *child, const struct pollfd *channel, const struct pollfd *output) {
    if (output->revents & POLLIN || (channel->revents && child->setup->checker)) output_read(child);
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
