#include "perf/field.h"

#include "core/machine.h"

#include <signal.h>
#include <sys/wait.h>

/* Thread pools spin for a while after their last call, and would take cores from whoever is timed
 * next. So a worker is stopped, with all its threads and children, whenever it has no request. */
static void signal_worker(const worker *of, int signal_number) {
    if (!of->is_open) return;
    kill(-of->process.pid, signal_number);
    /* Its other threads run on until one of them has had a core to take the signal. */
    siginfo_t child;
    if (signal_number == SIGSTOP) {
        waitid(P_PID, (id_t)of->process.pid, &child, WSTOPPED | WEXITED | WNOWAIT);
    }
}

const json_t *entrant_ask(const entrant *of, json_t *question, int64_t elements, verdict *outcome) {
    g_autoptr(json_t) owned = question;
    g_autoptr(GError) error = NULL;
    if (!worker_open(of->worker, &error)) {
        verdict_set(outcome, interrupt_arrived() ? STATUS_SKIPPED : STATUS_CRASH,
                    "did not open again: %s", error->message);
        return NULL;
    }
    signal_worker(of->worker, SIGCONT);
    worker_call(of->worker, json_incref(owned), elements);
    worker_take_verdict(of->worker, outcome);
    signal_worker(of->worker, SIGSTOP);
    return outcome->status == STATUS_PASS ? of->worker->reply : NULL;
}

static void entrant_free(entrant *of) {
    g_free(of->label);
    g_free(of->roof);
    g_free(of);
}

static void add_entrant(field *to, worker *runner, bool is_platform, bool is_driver) {
    const impl *of = runner->impl;
    entrant *added = g_new(entrant, 1);
    *added = (entrant){
        .label = g_strconcat(of->label, is_driver ? "-driver" : "", NULL),
        .worker = runner,
        .is_platform = is_platform,
        .is_driver = is_driver,
        .is_on_host = impl_has(of, "on_host"),
    };
    added->roof = text_one_line(added->is_on_host ? "host" : json_member_text(of->facts, "device"));
    g_ptr_array_add(to->entrants, added);
    signal_worker(runner, SIGSTOP);
}

static bool drop_simulators(roster *from, GError **error) {
    for (guint i = from->workers->len; i-- > 0;) {
        impl *each = ((worker *)from->workers->pdata[i])->impl;
        if (!impl_has(each, "simulator")) continue;
        if (each->is_named) {
            return set_error(error,
                             "%s is a simulator, whose times say nothing about a device: "
                             "`seam check` takes it, and `seam bench` does not",
                             each->label);
        }
        each->absence = g_strdup("a simulator is never timed");
        g_ptr_array_remove_index(from->workers, i);
    }
    return from->workers->len > 0 || set_error(error, "no built-in back end can be timed here");
}

static bool uses_host(const roster *of) {
    for (guint i = 0; i < of->workers->len; i++) {
        if (impl_has(((worker *)of->workers->pdata[i])->impl, "on_host")) return true;
    }
    return false;
}

static bool open_host_copies(field *of, GError **error) {
    g_autoptr(GPtrArray) copies = impl_list_new();
    for (const char *const *name = WORDS("memcpy", "memcpy-threads"); *name; name++) {
        g_autofree char *relative = g_strconcat("lib/seam/", *name, ".so", NULL);
        g_autofree char *path = installed_path(relative);
        if (!impl_list_add(copies, path, error)) return false;
    }
    if (!roster_open(&of->platform, g_steal_pointer(&copies), &of->setup, error)) return false;

    /* The platform's labels come first, so that no plug-in can take one. */
    g_autoptr(GPtrArray) everyone = g_ptr_array_new();
    g_ptr_array_extend(everyone, of->platform.impls, NULL, NULL);
    g_ptr_array_extend(everyone, of->asked.impls, NULL, NULL);
    impl_list_label(everyone);
    return true;
}

bool field_open(field *made, GPtrArray *impls, double timeout, GError **error) {
    *made = (field){
        .setup = {.is_timed = true, .timeout = timeout, .memory_limit = machine_free_bytes()},
        .entrants = g_ptr_array_new_with_free_func((GDestroyNotify)entrant_free),
    };
    if (!roster_open(&made->asked, impls, &made->setup, error) ||
        !drop_simulators(&made->asked, error) ||
        (uses_host(&made->asked) && !open_host_copies(made, error))) {
        return false;
    }
    const GPtrArray *asked = made->asked.workers, *platform = made->platform.workers;
    for (guint i = 0; i < asked->len; i++) add_entrant(made, asked->pdata[i], false, false);
    for (guint i = 0; i < asked->len; i++) add_entrant(made, asked->pdata[i], true, true);
    for (guint i = 0; platform && i < platform->len; i++) {
        add_entrant(made, platform->pdata[i], true, false);
    }
    return true;
}

bool field_close(field *of, GError **error) {
    for (guint i = 0; i < of->entrants->len; i++) {
        worker *each = ((entrant *)of->entrants->pdata[i])->worker;
        signal_worker(each, SIGCONT);
        if (!worker_close(each, error)) return false;
    }
    return true;
}

void field_clear(field *of) {
    g_clear_pointer(&of->entrants, g_ptr_array_unref);
    roster_clear(&of->asked);
    roster_clear(&of->platform);
}
