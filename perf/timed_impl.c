#include "perf/timed_impl.h"

#include "harness/core/machine.h"

#include <signal.h>
#include <sys/wait.h>

/* Thread pools spin for a while after their last call, and would take cores from whoever is timed
 * next. So a worker is stopped, with all its threads and children, whenever it has no request. */
static void signal_worker(const worker *asked, int signal_number) {
    if (!asked->is_open) return;
    kill(-asked->process.pid, signal_number);
    /* Its other threads run on until one of them has had a core to take the signal. */
    siginfo_t child;
    if (signal_number == SIGSTOP) {
        waitid(P_PID, (id_t)asked->process.pid, &child, WSTOPPED | WEXITED | WNOWAIT);
    }
}

const json_t *timed_impl_ask(const timed_impl *timed, json_t *question, int64_t elements,
                             verdict *outcome) {
    g_autoptr(json_t) owned = question;
    g_autoptr(GError) error = NULL;
    if (!worker_open(timed->worker, &error)) {
        verdict_set(outcome, interrupt_arrived() ? STATUS_SKIPPED : STATUS_CRASH,
                    "did not open again: %s", error->message);
        return NULL;
    }
    signal_worker(timed->worker, SIGCONT);
    worker_call(timed->worker, json_incref(owned), elements);
    worker_take_verdict(timed->worker, outcome);
    signal_worker(timed->worker, SIGSTOP);
    return outcome->status == STATUS_PASS ? timed->worker->reply : NULL;
}

static bool check_label(const GPtrArray *impls, const char *label, GError **error) {
    if (g_regex_match_simple("^memcpy(-threads)?$|-driver$", label, 0, 0))
        return set_error(error, "the label '%s' is kept for the platform's own copies", label);
    for (guint i = 0; i < impls->len; i++) {
        if (g_strcmp0(((impl *)impls->pdata[i])->given_label, label) == 0)
            return set_error(error, "two implementations have the label '%s'", label);
    }
    return true;
}

/* Options have an = too, and so may the name of a file. */
static bool has_label(const char *text) {
    g_autofree char *source = g_strndup(text, strcspn(text, ":"));
    const size_t length = strcspn(source, "=/");
    return source[length] == '=' && !g_file_test(source, G_FILE_TEST_EXISTS) &&
           !g_file_test(text, G_FILE_TEST_EXISTS);
}

bool impl_list_add_labelled(GPtrArray *impls, const char *text, GError **error) {
    if (!has_label(text)) return impl_list_add(impls, text, error);
    g_autofree char *label = g_strndup(text, strcspn(text, "="));
    if (!g_utf8_validate(label, -1, NULL) ||
        !g_regex_match_simple("^\\w[\\w.+-]{0,63}\\z", label, 0, 0)) {
        return set_error(error, "in --impl LABEL=IMPL the label is one word, not '%.80s'", label);
    }
    impl *added =
        check_label(impls, label, error) ? impl_parse(text + strlen(label) + 1, error) : NULL;
    if (added == NULL) return false;
    added->given_label = g_steal_pointer(&label);
    g_ptr_array_add(impls, added);
    return true;
}

static void timed_impl_free(timed_impl *timed) {
    g_free(timed->label);
    g_free(timed->roof);
    g_free(timed);
}

static void add_timed_impl(timed_set *to, worker *runner, bool is_platform, bool is_driver) {
    const impl *tested = runner->impl;
    timed_impl *added = g_new(timed_impl, 1);
    *added = (timed_impl){
        .label = g_strconcat(tested->label, is_driver ? "-driver" : "", NULL),
        .worker = runner,
        .is_platform = is_platform,
        .is_driver = is_driver,
        .is_on_host = impl_has(tested, "on_host"),
    };
    added->roof =
        text_one_line(added->is_on_host ? "host" : json_member_text(tested->facts, "device"));
    g_ptr_array_add(to->timed_impls, added);
    signal_worker(runner, SIGSTOP);
}

static bool drop_simulators(impl_set *from, GError **error) {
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

static bool uses_host(const impl_set *set) {
    for (guint i = 0; i < set->workers->len; i++) {
        if (impl_has(((worker *)set->workers->pdata[i])->impl, "on_host")) return true;
    }
    return false;
}

static bool open_host_copies(timed_set *set, GError **error) {
    g_autoptr(GPtrArray) copies = impl_list_new();
    for (const char *const *name = WORDS("memcpy", "memcpy-threads"); *name; name++) {
        g_autofree char *relative = g_strconcat("lib/seam/", *name, ".so", NULL);
        g_autofree char *path = installed_path(relative);
        if (!impl_list_add(copies, path, error)) return false;
    }
    if (!impl_set_open(&set->platform, g_steal_pointer(&copies), &set->setup, error)) return false;

    /* The platform's labels come first, so that no plug-in can take one. */
    g_autoptr(GPtrArray) everyone = g_ptr_array_new();
    g_ptr_array_extend(everyone, set->platform.impls, NULL, NULL);
    g_ptr_array_extend(everyone, set->asked.impls, NULL, NULL);
    impl_list_label(everyone);
    return true;
}

static bool open_reference(timed_set *set, GError **error) {
    GPtrArray *one = impl_list_new();
    impl_list_add(one, "reference", NULL);
    if (!impl_set_open(&set->references, one, &set->reference_setup, error)) return false;
    set->reference.worker = set->references.workers->pdata[0];
    signal_worker(set->reference.worker, SIGSTOP);
    return true;
}

bool timed_set_open(timed_set *made, GPtrArray *impls, uint64_t named_ops, double timeout,
                    GError **error) {
    *made = (timed_set){
        .setup = {.is_timed = true,
                  .named_ops = named_ops,
                  .timeout = timeout,
                  .memory_limit = machine_free_bytes()},
        .reference_setup = {.memory_limit = machine_free_bytes()},
        .timed_impls = g_ptr_array_new_with_free_func((GDestroyNotify)timed_impl_free),
    };
    if (!impl_set_open(&made->asked, impls, &made->setup, error) ||
        !drop_simulators(&made->asked, error) || !open_reference(made, error) ||
        (uses_host(&made->asked) && !open_host_copies(made, error))) {
        return false;
    }
    const GPtrArray *asked = made->asked.workers, *platform = made->platform.workers;
    for (guint i = 0; i < asked->len; i++) add_timed_impl(made, asked->pdata[i], false, false);
    for (guint i = 0; i < asked->len; i++) add_timed_impl(made, asked->pdata[i], true, true);
    for (guint i = 0; platform && i < platform->len; i++) {
        add_timed_impl(made, platform->pdata[i], true, false);
    }
    return true;
}

bool timed_set_close(timed_set *set, GError **error) {
    for (guint i = 0; i < set->timed_impls->len; i++) {
        worker *each = ((timed_impl *)set->timed_impls->pdata[i])->worker;
        signal_worker(each, SIGCONT);
        if (!worker_close(each, error)) return false;
    }
    return true;
}

void timed_set_clear(timed_set *set) {
    g_clear_pointer(&set->timed_impls, g_ptr_array_unref);
    impl_set_clear(&set->asked);
    impl_set_clear(&set->platform);
    impl_set_clear(&set->references);
}
