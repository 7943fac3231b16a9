#include "harness/worker/stray.h"

#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <ucontext.h>

/* A loop that never ends runs through `OPENED_BYTES` a few times, and then crashes after all. */
enum { MOST_WATCHED = 64, OPENED_BYTES = 1 << 20, MOST_OPENINGS = 256 };

static const buffer *watched[MOST_WATCHED];
static atomic_int openings;
static struct sigaction previous;
static int traceback_signal;

int stray_traceback_signal(void) { return traceback_signal = SIGRTMIN + 7; }

static void replace_watched(const buffer *old, const buffer *new) {
    for (int i = 0; i < MOST_WATCHED; i++) {
        if (watched[i] != old) continue;
        watched[i] = new;
        return;
    }
}

void stray_forget(const buffer *buf) { replace_watched(buf, NULL); }

void stray_watch(const buffer *buf) {
    stray_forget(buf);
    replace_watched(NULL, buf);
}

static access_kind kind_of(G_GNUC_UNUSED const ucontext_t *context) {
#ifdef __x86_64__
    return context->uc_mcontext.gregs[REG_ERR] & 2 ? ACCESS_WRITE : ACCESS_READ;
#else
    return ACCESS_UNKNOWN;
#endif
}

static void note_access(const buffer *buf, const char *address, access_kind kind) {
    const char *first = buf->seen + buf->offsets.first, *end = buf->seen + buf->offsets.end;
    const int64_t size = (int64_t)MAX(buf->element_size, 1);
    stray_access *stray = &own_note->stray;
    stray->distance = address >= end ? (address - end) / size : -((first - address - 1) / size) - 1;
    memcpy(stray->tensor, buf->label, sizeof stray->tensor);
    stray->kind = kind;
    if (traceback_signal) raise(traceback_signal);
}

static bool open_pages(const buffer *buf, char *address, const ucontext_t *context) {
    const arena *pages = &buf->host;
    char *end = pages->start + pages->capacity;
    char *zone = address < pages->start ? pages->start - pages->unmapped : end;
    if (address < zone || address >= zone + pages->unmapped) return false;
    const int opened = openings++;
    if (opened == 0) note_access(buf, address, kind_of(context));
    const size_t offset = (size_t)(address - zone) / OPENED_BYTES * OPENED_BYTES;
    return opened < MOST_OPENINGS &&
           mprotect(zone + offset, MIN(OPENED_BYTES, pages->unmapped - offset),
                    PROT_READ | PROT_WRITE) == 0;
}

static void on_fault(int signal_number, siginfo_t *info, void *context) {
    const bool is_fault = info->si_code > 0; /* and not sent by a process */
    for (int i = 0; is_fault && i < MOST_WATCHED; i++) {
        if (watched[i] && open_pages(watched[i], info->si_addr, context)) return;
    }
    if (previous.sa_handler == SIG_DFL || previous.sa_handler == SIG_IGN) {
        signal(signal_number, SIG_DFL);
        raise(signal_number);
    } else if (previous.sa_flags & SA_SIGINFO) {
        previous.sa_sigaction(signal_number, info, context);
    } else {
        previous.sa_handler(signal_number);
    }
}

void stray_catch(void) {
    const struct sigaction action = {.sa_sigaction = on_fault,
                                     .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    sigaction(SIGSEGV, &action, &previous);
}

static void close_pages(char *start, size_t size) {
    mprotect(start, size, PROT_NONE);
    madvise(start, size, MADV_DONTNEED);
}

bool stray_settle(verdict *outcome) {
    if (openings == 0) return true;
    for (int i = 0; i < MOST_WATCHED; i++) {
        if (watched[i] == NULL) continue;
        const arena *pages = &watched[i]->host;
        close_pages(pages->start - pages->unmapped, pages->unmapped);
        close_pages(pages->start + pages->capacity, pages->unmapped);
    }
    g_autofree char *what = stray_access_describe(&own_note->stray);
    own_note->stray.kind = ACCESS_NONE;
    openings = 0;
    return outcome && verdict_set(outcome, STATUS_CRASH, "%s, where no memory is mapped", what);
}
