/* different.so: the model made right in another way, which `kind=NAME` chooses. */
#include "../model/slots.h"
#include "kind.h"

static const struct kind *find_kind(const char *name) {
    for (const struct kind *const *list = kind_lists; *list != NULL; list++) {
        for (const struct kind *k = *list; k->name != NULL; k++) {
            if (strcmp(k->name, name) == 0) return k;
        }
    }
    return NULL;
}

static seam_status open_different(const seam_option *options, size_t count, void **state) {
    struct model *model = new_model(state);
    if (model == NULL) return SEAM_OUT_OF_MEMORY;
    const char *name = NULL;
    for (const seam_option *option = options; option < options + count; option++) {
        if (strcmp(option->name, "kind") != 0) {
            return refuse(model, "the only option is kind, not", option->name);
        }
        name = option->value;
    }
    if (name == NULL) return refuse(model, "it needs the option", "kind");
    const struct kind *kind = find_kind(name);
    if (kind == NULL) return refuse(model, "there is no kind", name);
    model->hooks = kind->hooks;
    model->ops = kind->ops;
    if (kind->flushes_subnormals) model->traits = 0;
    return SEAM_OK;
}

const seam_plugin *seam_plugin_entry(void) {
    static seam_plugin plugin = {.name = "different", .open = open_different};
    return with_model_slots(&plugin);
}
