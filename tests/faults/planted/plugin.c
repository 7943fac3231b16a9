/* planted.so: the model with one fault in it.
 *
 *   fault=OP.NAME   which fault; without it the plug-in is right
 *   tile=N          the tile size, which the harness is never told
 *   calls=harmless  declines every call that reaches the fault's trigger, so the rest must pass
 */
#include "../model/slots.h"
#include "fault.h"

#include <stdlib.h>

#define LARGEST_TILE TWO_TO(24)

static const struct fault *find_fault(const char *name, const char **op) {
    for (const fault_list *list = fault_lists; list->op != NULL; list++) {
        const size_t length = strlen(list->op);
        if (strncmp(name, list->op, length) != 0 || name[length] != '.') continue;
        *op = list->op;
        for (const struct fault *f = list->faults; f->name != NULL; f++) {
            if (strcmp(f->name, name + length + 1) == 0) return f;
        }
    }
    return NULL;
}

static void plant(struct model *model, const struct fault *fault, bool harmless_only) {
    const int64_t trigger = trigger_size(fault->trigger, model->tile);
    model->hooks = fault->hooks;
    if (harmless_only) {
        model->most_elements = trigger - 1;
    } else if (trigger > STANDARD_REACH) {
        model->fewest_elements =
            trigger; /* a huge case that cannot show the fault wastes minutes */
    }
}

static seam_status open_planted(const seam_option *options, size_t count, void **state) {
    struct model *model = new_model(state);
    if (model == NULL) return SEAM_OUT_OF_MEMORY;
    const struct fault *fault = NULL;
    bool harmless_only = false;
    for (const seam_option *option = options; option < options + count; option++) {
        if (strcmp(option->name, "fault") == 0) {
            fault = find_fault(option->value, &model->ops);
            if (fault == NULL) return refuse(model, "there is no fault", option->value);
        } else if (strcmp(option->name, "tile") == 0) {
            char *end;
            model->tile = strtoll(option->value, &end, 10);
            if (*end != '\0' || model->tile < 4 || model->tile > LARGEST_TILE) {
                return refuse(model, "tile must be from 4 to 16777216, not", option->value);
            }
        } else if (strcmp(option->name, "calls") == 0) {
            harmless_only = strcmp(option->value, "harmless") == 0;
            if (!harmless_only) return refuse(model, "calls must be harmless, not", option->value);
        } else {
            return refuse(model, "the options are fault, tile and calls, not", option->name);
        }
    }
    if (fault != NULL) plant(model, fault, harmless_only);
    return SEAM_OK;
}

const seam_plugin *seam_plugin_entry(void) {
    static seam_plugin plugin = {.name = "planted", .open = open_planted};
    return with_model_slots(&plugin);
}
