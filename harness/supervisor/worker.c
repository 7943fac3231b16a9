/* A worker's life: open, requests, close. worker_wait.c has the watching. */
#include "harness/supervisor/worker.h"

#include "harness/core/machine.h"
#include "harness/ops/registry.h"
#include "harness/supervisor/definition_files.h"
#include "harness/supervisor/output.h"

#include <sys/socket.h>

enum { BASE_SECONDS = 30, SLOW_FACTOR = 4, BYTES_PER_ELEMENT = 512 };
#define SECONDS_PER_ELEMENT 5e-6
#define BASE_MEMORY (UINT64_C(3) << 30)

worker *worker_new(impl *tested, const worker_setup *setup) {
    worker *made = g_new0(worker, 1);
    made->impl = tested;
    made->setup = setup;
    made->received = g_string_new(NULL);
    made->output = g_string_new(NULL);
    return made;
}

void worker_stop(worker *child) {
    if (child->setup->in_process && child->state) {
        g_autoptr(json_t) question = json_pack("{ss}", "do", "close");
        json_decref(child->setup->in_process(&child->state, child->impl->path, question));
    }
    process_clear(&child->process);
    child->is_open = child->is_busy = false;
    child->served = 0;
    child->most_bytes = 0;
}

void worker_free(worker *child) {
    worker_stop(child);
    json_decref(child->reply);
    verdict_clear(&child->mishap);
    g_string_free(child->received, true);
    g_string_free(child->output, true);
    g_free(child);
}

static void set_limits(worker *child, int64_t elements) {
    const worker_setup *setup = child->setup;
    const bool is_slow = setup->checker || impl_has(child->impl, "simulator");
    const double usual =
        (BASE_SECONDS + SECONDS_PER_ELEMENT * (double)elements) * (is_slow ? SLOW_FACTOR : 1);
    child->allowance = (setup->timeout > 0 ? setup->timeout : usual) + child->extra_seconds;
    /* A short --timeout is meant for kernels, not for starting a driver or an interpreter. */
    if (!child->is_open && (child->impl->is_python || definition_files_have_python()))
        child->allowance = MAX(child->allowance, BASE_SECONDS);
    if (!child->is_open) child->allowance = MAX(child->allowance, 5);
    child->sent = g_get_monotonic_time();
    child->deadline = child->sent + (int64_t)(child->allowance * G_USEC_PER_SEC);
    child->most_bytes = MAX(child->most_bytes, (uint64_t)elements * BYTES_PER_ELEMENT);
    child->memory_limit = setup->memory_limit
                              ? setup->memory_limit
                              : BASE_MEMORY * (setup->checker ? 3 : 1) + child->most_bytes;
}

void worker_send(worker *child, json_t *question, int64_t elements) {
    g_autoptr(json_t) owned = question;
    g_clear_pointer(&child->reply, json_decref);
    verdict_clear(&child->mishap);
    g_string_truncate(child->received, 0);
    g_string_truncate(child->output, 0);
    child->is_busy = true;
    if (child->setup->in_process) {
        child->reply = child->setup->in_process(&child->state, child->impl->path, owned);
        return;
    }
    set_limits(child, elements);
    g_autofree char *text = json_dumps(owned, JSON_COMPACT);
    g_autofree char *message = g_strconcat(text, "\n", NULL);
    send(child->process.channel, message, strlen(message),
         MSG_NOSIGNAL); /* waiting notices a death */
}

bool worker_call(worker *child, json_t *question, int64_t elements) {
    worker_send(child, question, elements);
    if (worker_wait(&child, 1) != NULL) return child->reply != NULL;
    worker_stop(child);
    return verdict_set(&child->mishap, STATUS_SKIPPED, "interrupted");
}

void worker_take_verdict(worker *child, verdict *outcome) {
    if (child->reply) {
        verdict_from_json(outcome, child->reply);
        outcome->is_understood =
            outcome->status == STATUS_CRASH && !json_object_get(child->reply, "error");
        if (outcome->spoils_worker) worker_stop(child);
        return;
    }
    verdict_clear(outcome);
    *outcome = child->mishap;
    child->mishap = (verdict){0};
}

static bool start(worker *child, GError **error) {
    impl *started = child->impl;
    if (started->path == NULL) {
        g_free(started->absence);
        g_autofree char *sources = installed_path("share/seam/sources");
        const bool is_built_on_use = g_str_has_prefix(started->builtin->needs, "nvcc") &&
                                     g_file_test(sources, G_FILE_TEST_IS_DIR);
        started->absence =
            is_built_on_use
                ? g_strdup("it is built when --impl first names it, with the nvcc on PATH")
                : g_strdup_printf("not in this build: it needs %s, and a full scripts/build",
                                  started->builtin->needs);
        return set_error(error, "%s", started->absence);
    }
    if (child->setup->in_process) {
        return !started->is_python ||
               set_error(error, "--in-process is for .so plug-ins: debug a module with Python");
    }
    return process_start(&child->process, started, child->setup->checker, child->setup->is_timed,
                         error);
}

/* The first request of a new process. */
static bool greet(worker *child, json_t *question, GError **error) {
    g_autoptr(json_t) owned = question;
    if (!start(child, error)) return prefix_error(error, "%s: ", child->impl->source);
    const bool replied = worker_call(child, json_incref(owned), 0);
    const char *problem = replied ? json_member_text(child->reply, "error") : child->mishap.message;
    if (*problem == '\0') return true;
    if (json_is_true(json_object_get(child->reply, "absent"))) {
        g_free(child->impl->absence);
        child->impl->absence = text_one_line(problem);
    }
    const bool needs_fixed_addresses = strstr(problem, "unexpected memory mapping") != NULL;
    set_error(error, "%s: %s%s", child->impl->source, problem,
              needs_fixed_addresses ? "; `sysctl vm.mmap_rnd_bits=28` lets it start" : "");
    worker_stop(child);
    return false;
}

bool worker_open(worker *child, GError **error) {
    if (child->is_open) return true;
    const checker *watcher = child->setup->checker;
    json_t *question = json_pack("{ss sf so ss sb}", "do", "open", "slack", slack_override(),
                                 "options", json_text(child->impl->options), "checker",
                                 watcher ? watcher->name : "", "timed", child->setup->is_timed);
    const builtin *row = child->impl->builtin;
    json_object_update_new(question, json_pack("{sb sI sO*}", "reference",
                                               row && strcmp(row->name, "reference") == 0, "named",
                                               (json_int_t)child->setup->named_ops, "definitions",
                                               definition_files()));
    if (!greet(child, question, error)) return false;
    if (child->impl->facts == NULL) child->impl->facts = json_incref(child->reply);
    child->is_open = true;
    child->served = 0;
    return true;
}

json_t *worker_list_devices(worker *child, GError **error) {
    if (!greet(child, json_pack("{ss}", "do", "devices"), error)) return NULL;
    json_t *names = json_incref(json_object_get(child->reply, "devices"));
    worker_stop(child);
    return names;
}

/* A tool that wraps the worker prints from a process of its own, and may have more to say. */
static bool hear_checker_out(worker *child) {
    enum { MOST_LOOKS = 1000, LOOK_MICROSECONDS = 5000 };
    if (!child->setup->checker || !child->setup->checker->wrapper) return true;
    shutdown(child->process.channel, SHUT_WR);
    for (int i = 0; i < MOST_LOOKS && !process_has_ended(&child->process); i++) {
        if (!output_read(child)) g_usleep(LOOK_MICROSECONDS);
    }
    output_read(child);
    return !output_take_report(child);
}

bool worker_close(worker *child, GError **error) {
    const bool closed =
        !child->is_open ||
        (worker_call(child, json_pack("{ss}", "do", "close"), 0) && hear_checker_out(child)) ||
        interrupt_arrived() || child->mishap.was_killed;
    if (!closed) set_error(error, "%s: %s", child->impl->source, child->mishap.message);
    worker_stop(child);
    return closed;
}
