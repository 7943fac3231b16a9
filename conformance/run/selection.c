#include "conformance/run/session.h"
#include "harness/cases/vector.h"

enum { DEEP_SECONDS = 60 };

static void queued_case_clear(queued_case *queued) { g_free(queued->id); }

selection selection_new(void) {
    const selection made = {
        .plan = {.suite = SUITE_STANDARD, .seed = DEFAULT_SEED, .shard = 1, .shards = 1},
        .duration = DEEP_SECONDS,
        .terms = terms_new(),
        .matches = g_ptr_array_new_with_free_func(g_free),
        .listed = g_array_new(false, false, sizeof(queued_case)),
        .warnings = g_ptr_array_new_with_free_func(g_free),
        .folders = g_ptr_array_new_with_free_func(g_free),
    };
    g_array_set_clear_func(made.listed, (GDestroyNotify)queued_case_clear);
    return made;
}

void selection_clear(selection *chosen) {
    g_ptr_array_unref(chosen->terms);
    g_ptr_array_unref(chosen->matches);
    g_array_unref(chosen->listed);
    g_ptr_array_unref(chosen->folders);
    g_ptr_array_unref(chosen->warnings);
}

bool selection_add_ops(selection *chosen, const char *names, GError **error) {
    g_auto(GStrv) each = g_strsplit(*names ? names : ",", ",", -1);
    for (char **name = each; *name; name++) {
        const operation *op = NULL;
        if (!operation_parse(*name, &op, error)) return false;
        chosen->ops |= UINT64_C(1) << operation_index(op);
    }
    return true;
}

bool selection_add_match(selection *chosen, const char *text, GError **error) {
    g_ptr_array_add(chosen->matches, g_strdup(text));
    return terms_add(chosen->terms, text, true, error) || prefix_error(error, "--match: ");
}

bool selection_has_op(const selection *chosen, int op) {
    return chosen->ops == 0 || chosen->ops >> op & 1;
}

static bool is_listed(const selection *chosen, const char *id) {
    for (guint i = 0; i < chosen->listed->len; i++) {
        if (strcmp(g_array_index(chosen->listed, queued_case, i).id, id) == 0) return true;
    }
    return false;
}

bool selection_add_case(selection *chosen, const char *id, GError **error) {
    queued_case added = {0};
    if (!case_parse(id, &added.test, error)) return prefix_error(error, "case %.200s: ", id);
    g_autofree char *spelt = case_id(&added.test);
    if (is_listed(chosen, spelt)) return true;
    added.id = g_steal_pointer(&spelt);
    g_array_append_val(chosen->listed, added);
    return true;
}

/* Named from the root that was given, so that the id is the same wherever that lies. */
static char *vector_id(const selection *chosen, const char *op, const char *root,
                       const char *folder) {
    const char *below = folder + MIN(strlen(root), strlen(folder));
    g_autofree char *own = g_path_get_basename(folder);
    g_autofree char *name = text_one_line(*below ? below + strspn(below, "/") : own);
    char *id = g_strdup_printf("%s/vector/%s", op, name);
    for (int copy = 2; is_listed(chosen, id); copy++) {
        g_free(id);
        id = g_strdup_printf("%s/vector/%s-%d", op, name, copy);
    }
    return id;
}

bool selection_add_vectors(selection *chosen, const char *root, GError **error) {
    g_autoptr(GPtrArray) folders = vector_find(root, error);
    for (guint i = 0; folders && i < folders->len; i++) {
        g_auto(experiment) loaded = {0};
        if (!vector_load(folders->pdata[i], &loaded, error)) return false;
        chosen->contents = vector_digest(chosen->contents, folders->pdata[i]);
        char *folder = g_strdup(folders->pdata[i]);
        g_ptr_array_add(chosen->folders, folder);
        g_autofree char *warning = vector_warning(folder);
        if (warning) sentence_add(chosen->warnings, "%s: %s", root, warning);
        const queued_case added = {{.request = loaded.request},
                                   vector_id(chosen, loaded.request.op->name, root, folder),
                                   folder};
        g_array_append_val(chosen->listed, added);
    }
    return folders != NULL;
}
