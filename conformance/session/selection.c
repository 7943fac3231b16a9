#include "conformance/session/session.h"
#include "conformance/vector.h"

enum { DEEP_SECONDS = 60 };

static void job_clear(job *of) { g_free(of->id); }

selection selection_new(void) {
    const selection made = {
        .plan = {.suite = SUITE_STANDARD, .seed = DEFAULT_SEED, .shard = 1, .shards = 1},
        .duration = DEEP_SECONDS,
        .terms = terms_new(),
        .matches = g_ptr_array_new_with_free_func(g_free),
        .listed = g_array_new(false, false, sizeof(job)),
        .folders = g_ptr_array_new_with_free_func(g_free),
    };
    g_array_set_clear_func(made.listed, (GDestroyNotify)job_clear);
    return made;
}

void selection_clear(selection *of) {
    g_ptr_array_unref(of->terms);
    g_ptr_array_unref(of->matches);
    g_array_unref(of->listed);
    g_ptr_array_unref(of->folders);
}

bool selection_add_ops(selection *of, const char *names, GError **error) {
    g_auto(GStrv) each = g_strsplit(*names ? names : ",", ",", -1);
    for (char **name = each; *name; name++) {
        const signature *op = NULL;
        if (!signature_parse(*name, &op, error)) return false;
        of->ops |= 1u << signature_index(op);
    }
    return true;
}

bool selection_add_match(selection *of, const char *text, GError **error) {
    g_ptr_array_add(of->matches, g_strdup(text));
    return terms_add(of->terms, text, true, error) || prefix_error(error, "--match: ");
}

bool selection_has_op(const selection *of, int op) { return of->ops == 0 || of->ops >> op & 1; }

static bool is_listed(const selection *of, const char *id) {
    for (guint i = 0; i < of->listed->len; i++) {
        if (strcmp(g_array_index(of->listed, job, i).id, id) == 0) return true;
    }
    return false;
}

bool selection_add_case(selection *of, const char *id, GError **error) {
    job added = {0};
    if (!case_parse(id, &added.test, error)) return prefix_error(error, "case %.200s: ", id);
    g_autofree char *spelt = case_id(&added.test);
    if (is_listed(of, spelt)) return true;
    added.id = g_steal_pointer(&spelt);
    g_array_append_val(of->listed, added);
    return true;
}

/* Named from the root that was given, so that the id is the same wherever that lies. */
static char *vector_id(const selection *of, const char *op, const char *root, const char *folder) {
    const char *below = folder + MIN(strlen(root), strlen(folder));
    g_autofree char *own = g_path_get_basename(folder);
    g_autofree char *name = text_one_line(*below ? below + strspn(below, "/") : own);
    char *id = g_strdup_printf("%s/vector/%s", op, name);
    for (int copy = 2; is_listed(of, id); copy++) {
        g_free(id);
        id = g_strdup_printf("%s/vector/%s-%d", op, name, copy);
    }
    return id;
}

bool selection_add_vectors(selection *of, const char *root, GError **error) {
    g_autoptr(GPtrArray) folders = vector_find(root, error);
    for (guint i = 0; folders && i < folders->len; i++) {
        g_auto(experiment) loaded = {0};
        if (!vector_load(folders->pdata[i], &loaded, error)) return false;
        of->contents = vector_digest(of->contents, folders->pdata[i]);
        char *folder = g_strdup(folders->pdata[i]);
        g_ptr_array_add(of->folders, folder);
        const job added = {{.request = loaded.request},
                           vector_id(of, loaded.request.op->name, root, folder),
                           folder};
        g_array_append_val(of->listed, added);
    }
    return folders != NULL;
}
