/* A worker's life: open, requests, close. worker_wait.c has the watching. */
#include "runner/worker.h"

#include "core/machine.h"

#include <sys/socket.h>

enum { BASE_SECONDS = 30, SLOW_FACTOR = 4, BYTES_PER_ELEMENT = 512 };
#define SECONDS_PER_ELEMENT 5e-6
#define BASE_MEMORY (UINT64_C(3) << 30)

worker *worker_new(impl *of, const worker_setup *setup) {
    worker *made = g_new0(worker, 1);
    made->impl = of;
    made->setup = setup;
    made->received = g_string_new(NULL);
    made->output = g_string_new(NULL);
    return made;
}

void worker_stop(worker *of) {
    if (of->setup->in_process && of->state) {
        g_autoptr(json_t) request = json_pack("{ss}", "do", "close");
        json_decref(of->setup->in_process(&of->state, of->impl->path, request));
    }
    process_clear(&of->process);
    of->is_open = of->is_busy = false;
    of->served = 0;
    of->most_bytes = 0;
}

void worker_free(worker *of) {
    worker_stop(of);
    json_decref(of->reply);
    verdict_clear(&of->mishap);
    g_string_free(of->received, true);
    g_string_free(of->output, true);
    g_free(of);
}

static void set_limits(worker *of, int64_t elements) {
    const worker_setup *setup = of->setup;
    const bool is_slow = setup->checker || impl_has(of->impl, "simulator");
    const double usual =
        (BASE_SECONDS + SECONDS_PER_ELEMENT * (double)elements) * (is_slow ? SLOW_FACTOR : 1);
    of->allowance = setup->timeout > 0 ? setup->timeout : usual;
    /* A short --timeout is meant for kernels, not for starting a driver or an interpreter. */
    if (!of->is_open && of->impl->is_python) of->allowance = MAX(of->allowance, BASE_SECONDS);
    if (!of->is_open) of->allowance = MAX(of->allowance, 5);
    of->deadline = g_get_monotonic_time() + (int64_t)(of->allowance * G_USEC_PER_SEC);
    of->most_bytes = MAX(of->most_bytes, (uint64_t)elements * BYTES_PER_ELEMENT);
    of->memory_limit = setup->memory_limit
                           ? setup->memory_limit
                           : BASE_MEMORY * (setup->checker ? 3 : 1) + of->most_bytes;
}

void worker_send(worker *of, json_t *request, int64_t elements) {
    g_autoptr(json_t) owned = request;
    g_clear_pointer(&of->reply, json_decref);
    verdict_clear(&of->mishap);
    g_string_truncate(of->received, 0);
    g_string_truncate(of->output, 0);
    of->is_busy = true;
    if (of->setup->in_process) {
        of->reply = of->setup->in_process(&of->state, of->impl->path, owned);
        return;
    }
    set_limits(of, elements);
    g_autofree char *text = json_dumps(owned, JSON_COMPACT);
    g_autofree char *line = g_strconcat(text, "\n", NULL);
    send(of->process.channel, line, strlen(line), MSG_NOSIGNAL); /* waiting notices a death */
}

bool worker_call(worker *of, json_t *request, int64_t elements) {
    worker_send(of, request, elements);
    if (worker_wait(&of, 1) != NULL) return of->reply != NULL;
    worker_stop(of);
    return verdict_set(&of->mishap, STATUS_SKIPPED, "interrupted");
}

void worker_take_verdict(worker *of, verdict *outcome) {
    if (of->reply) {
        verdict_from_json(outcome, of->reply);
        if (outcome->spoils_worker) worker_stop(of);
        return;
    }
    verdict_clear(outcome);
    *outcome = of->mishap;
    of->mishap = (verdict){0};
}

static bool start(worker *of, GError **error) {
    impl *started = of->impl;
    if (started->path == NULL) {
        g_free(started->absence);
        started->absence = g_strdup_printf(
            "not in this build: it needs %s, and a full scripts/build", started->builtin->needs);
        return set_error(error, "%s", started->absence);
    }
    if (of->setup->in_process) {
        return !started->is_python ||
               set_error(error, "--in-process is for .so plug-ins: debug a module with Python");
    }
    return process_start(&of->process, started, of->setup->checker, of->setup->is_timed, error);
}

/* The first request of a new process. */
static bool greet(worker *of, json_t *request, GError **error) {
    g_autoptr(json_t) owned = request;
    if (!start(of, error)) return prefix_error(error, "%s: ", of->impl->source);
    const bool replied = worker_call(of, json_incref(owned), 0);
    const char *problem = replied ? json_member_text(of->reply, "error") : of->mishap.message;
    if (*problem == '\0') return true;
    if (json_is_true(json_object_get(of->reply, "absent"))) {
        g_free(of->impl->absence);
        of->impl->absence = text_one_line(problem);
    }
    set_error(error, "%s: %s", of->impl->source, problem);
    worker_stop(of);
    return false;
}

bool worker_open(worker *of, GError **error) {
    if (of->is_open) return true;
    const checker *watcher = of->setup->checker;
    json_t *request = json_pack("{ss so ss}", "do", "open", "options", json_text(of->impl->options),
                                "checker", watcher ? watcher->name : "");
    if (!greet(of, request, error)) return false;
    if (of->impl->facts == NULL) of->impl->facts = json_incref(of->reply);
    of->is_open = true;
    of->served = 0;
    return true;
}

json_t *worker_list_devices(worker *of, GError **error) {
    if (!greet(of, json_pack("{ss}", "do", "devices"), error)) return NULL;
    json_t *names = json_incref(json_object_get(of->reply, "devices"));
    worker_stop(of);
    return names;
}

bool worker_close(worker *of, GError **error) {
    const bool closed =
        !of->is_open || worker_call(of, json_pack("{ss}", "do", "close"), 0) || interrupt_arrived();
    if (!closed) set_error(error, "%s: %s", of->impl->source, of->mishap.message);
    worker_stop(of);
    return closed;
}
