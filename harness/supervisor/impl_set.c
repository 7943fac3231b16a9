#include "harness/supervisor/impl_set.h"

#include <string.h>

static bool add_each_device(GPtrArray *expanded, impl *tested, const worker_setup *setup,
                            GError **error) {
    g_auto(GStrv) options = g_strsplit(tested->options, ",", -1);
    const int at = word_find((const char *const *)options, "device=all");
    g_autoptr(worker) asked = worker_new(tested, setup);
    g_autoptr(json_t) devices = worker_list_devices(asked, error);
    if (devices == NULL) return false;
    /* With no device, opening the first one gives the plug-in's own reason. */
    for (size_t i = 0; i < MAX(json_array_size(devices), 1); i++) {
        g_free(options[at]);
        options[at] = g_strdup_printf("device=%zu", i);
        g_autofree char *joined = g_strjoinv(",", options);
        g_autofree char *spec = g_strconcat(tested->source, ":", joined, NULL);
        if (!impl_list_add(expanded, spec, error)) return false;
    }
    return true;
}

static bool expand_devices(GPtrArray *expanded, GPtrArray *impls, const worker_setup *setup,
                           GError **error) {
    while (impls->len > 0) {
        g_autoptr(impl) each = g_ptr_array_steal_index(impls, 0);
        g_auto(GStrv) options = g_strsplit(each->options, ",", -1);
        if (word_find((const char *const *)options, "device=all") < 0) {
            g_ptr_array_add(expanded, g_steal_pointer(&each));
        } else if (!add_each_device(expanded, each, setup, error)) {
            return false;
        }
    }
    return true;
}

/* A GPU in exclusive-process mode admits one process at a time. */
static bool open_alone_if_need_be(worker *opened, const GPtrArray *others, GError **error) {
    g_autoptr(GPtrArray) rivals = g_ptr_array_new();
    for (guint i = 0; i < others->len; i++) {
        worker *other = others->pdata[i];
        if (other->is_open && impl_has(other->impl, "has_memory") &&
            !impl_has(other->impl, "on_host")) {
            g_ptr_array_add(rivals, other);
        }
    }
    if (rivals->len > 0 && worker_open(opened, NULL)) return true;
    g_clear_pointer(&opened->impl->absence, g_free);
    for (guint i = 0; i < rivals->len; i++) worker_stop(rivals->pdata[i]);
    return worker_open(opened, error);
}

bool impl_set_open(impl_set *made, GPtrArray *impls, const worker_setup *setup, GError **error) {
    g_autoptr(GPtrArray) asked = impls;
    made->impls = impl_list_new();
    made->workers = g_ptr_array_new_with_free_func((GDestroyNotify)worker_free);
    impl_list_default(asked);
    if (!expand_devices(made->impls, asked, setup, error)) return false;
    for (guint i = 0; i < made->impls->len; i++) {
        impl *each = made->impls->pdata[i];
        g_autoptr(worker) opened = worker_new(each, setup);
        if (open_alone_if_need_be(opened, made->workers, error)) {
            g_ptr_array_add(made->workers, g_steal_pointer(&opened));
        } else if (each->absence && !each->is_named) {
            g_clear_error(error);
        } else {
            return false;
        }
    }
    impl_list_label(made->impls);
    return made->workers->len > 0 || set_error(error, "no built-in back end can run here");
}

void impl_set_clear(impl_set *set) {
    g_clear_pointer(&set->workers, g_ptr_array_unref);
    g_clear_pointer(&set->impls, g_ptr_array_unref);
}
