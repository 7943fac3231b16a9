#include "harness/ops/registry.h"

#define SEAM_OP(name) extern const operation operation_##name;
#include "reference/operations.def"
#undef SEAM_OP

static const operation *const builtins[] = {
#define SEAM_OP(name) &operation_##name,
#include "reference/operations.def"
#undef SEAM_OP
};

static const operation *operations[MAX_OPERATIONS];
static const char *names[MAX_OPERATIONS + 1];
static int count;
static double chosen_slack;
static GSList *hidden; /* cases may still point to them */

static const operation *add(const operation *descriptor, GError **error) {
    operation *op = operation_compile(descriptor, error);
    if (op == NULL) return NULL;
    op->index = word_find(names, op->name);
    if (op->index >= 0) hidden = g_slist_prepend(hidden, (void *)operations[op->index]);
    if (op->index < 0 && count == MAX_OPERATIONS) {
        operation_free(op);
        set_error(error, "there can be only %d operations at once", MAX_OPERATIONS);
        return NULL;
    }
    if (op->index < 0) op->index = count++;
    names[op->index] = op->name;
    return operations[op->index] = op;
}

static void add_builtin(const operation *descriptor) {
    GError *error = NULL;
    operation marked = *descriptor;
    marked.is_builtin = true;
    add(&marked, &error);
    g_assert_no_error(error);
}

int operation_count(void) {
    if (count > 0) return count;
    for (size_t i = 0; i < G_N_ELEMENTS(builtins); i++) add_builtin(builtins[i]);
    return count;
}

const operation *operation_at(int index) {
    return index < operation_count() ? operations[index] : NULL;
}

const operation *operation_register(const operation *descriptor, GError **error) {
    operation_count();
    return add(descriptor, error);
}

bool operation_parse(const char *name, const operation **op, GError **error) {
    int index = operation_count();
    if (!word_parse("operation", names, name, &index, error)) return false;
    *op = operations[index];
    return true;
}

const operation *operation_named(const char *name) {
    const operation *op = NULL;
    return operation_parse(name, &op, NULL) ? op : NULL;
}

void slack_override_set(double slack) { chosen_slack = slack; }
double slack_override(void) { return chosen_slack; }
double operation_slack(const operation *op) {
    return chosen_slack > 0 ? chosen_slack : op->declared.slack;
}

static const struct {
    const char *name;
    size_t offset;
} texts[] = {
#define TEXT(name)                                                                                 \
    { #name, offsetof(seam_op, name) }
    TEXT(name),  TEXT(signature), TEXT(types), TEXT(params),  TEXT(values),
    TEXT(empty), TEXT(exact),     TEXT(work),  TEXT(summary),
#undef TEXT
};

json_t *operation_to_json(const operation *op) {
    json_t *described = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        const char *text = G_STRUCT_MEMBER(const char *, &op->declared, texts[i].offset);
        if (*text) json_object_set_new(described, texts[i].name, json_text(text));
    }
    json_object_update_new(described,
                           json_pack("{sf sb sb so ss}", "slack", op->declared.slack, "where",
                                     op->has_where, "accept", op->has_accept, "file",
                                     json_text(op->origin.path), "sha1", op->origin.sha1));
    return described;
}

const operation *operation_register_json(const json_t *described, GError **error) {
    operation made = {
        .declared.slack = json_number_value(json_object_get(described, "slack")),
        .origin = {g_intern_string(json_member_text(described, "file")),
                   g_intern_string(json_member_text(described, "sha1"))},
        .has_where = json_is_true(json_object_get(described, "where")),
        .has_accept = json_is_true(json_object_get(described, "accept")),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        G_STRUCT_MEMBER(const char *, &made.declared, texts[i].offset) =
            json_member_text(described, texts[i].name);
    }
    return operation_register(&made, error);
}
