#include "slots.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct operation {
    const char *name;
    void (*run)(struct job *job);
} operation;

static const operation *find_operation(const char *name) {
    static const operation operations[] = {
#define SEAM_OP(name) {#name, model_##name},
#include "operations.def"
#undef SEAM_OP
    };
    for (size_t i = 0; i < sizeof operations / sizeof *operations; i++) {
        if (strcmp(operations[i].name, name) == 0) return &operations[i];
    }
    return NULL;
}

const char *const *seam_plugin_operations(void) {
    static const char *const names[] = {
#define SEAM_OP(name) #name,
#include "operations.def"
#undef SEAM_OP
        NULL};
    return names;
}

static bool has_word(const char *words, const char *word) {
    for (; *words != '\0'; words += strspn(words, " ")) {
        const size_t length = strcspn(words, " ");
        if (length == strlen(word) && strncmp(words, word, length) == 0) return true;
        words += length;
    }
    return false;
}

/* Integer samples are binned in 128-bit fixed point. */
static bool fits_fixed_point(double limit) {
    return fabs(limit) <= 0x1p80 && ldexp(limit, 16) == floor(ldexp(limit, 16));
}

static int64_t largest_tensor(const seam_call *call) {
    int64_t most = 0;
    for (int i = 0; i < call->input_count; i++) {
        most = larger(most, seam_element_count(&call->inputs[i]));
    }
    for (int i = 0; i < call->output_count; i++) {
        most = larger(most, seam_element_count(&call->outputs[i]));
    }
    return most;
}

static bool supports(void *state, const seam_call *call) {
    const struct model *model = state;
    if (find_operation(call->op) == NULL) return false;
    if (model->ops != NULL && !has_word(model->ops, call->op)) return false;
    const int64_t elements = largest_tensor(call);
    if (elements < model->fewest_elements || elements > model->most_elements) return false;
    return !seam_is_integer(seam_type_of(call->inputs)) ||
           (fits_fixed_point(seam_real(call, "min")) && fits_fixed_point(seam_real(call, "max")));
}

static seam_status run(void *state, const seam_call *call) {
    const struct model *model = state;
    seam_status status = SEAM_OK;
    struct job job = {.call = call, .hooks = &model->hooks, .tile = model->tile, .status = &status};
    if (model->hooks.launches != NULL) job.width = model->hooks.launches[call->variant].width;
    find_operation(call->op)->run(&job);
    return status;
}

static const char *message(void *state) {
    return state != NULL ? ((struct model *)state)->message : NULL;
}

static void describe(void *state, seam_description *description) {
    description->traits = ((const struct model *)state)->traits;
}

static size_t scratch_size(void *state, const seam_call *call) {
    const struct model *model = state;
    return model->hooks.scratch_size ? model->hooks.scratch_size(call, model->tile) : 0;
}

static const char *variant_name(void *state, uint32_t index) {
    for (const launch *l = ((const struct model *)state)->hooks.launches; l && l->name; l++) {
        if (index-- == 0) return l->name;
    }
    return NULL;
}

struct model *new_model(void **state) {
    struct model *made = *state = malloc(sizeof *made);
    if (made != NULL) {
        *made = (struct model){
            .tile = DEFAULT_TILE, .most_elements = INT64_MAX, .traits = SEAM_KEEPS_SUBNORMALS};
    }
    return made;
}

seam_status refuse(struct model *model, const char *problem, const char *text) {
    snprintf(model->message, sizeof model->message, "%s '%s'", problem, text);
    return SEAM_ERROR;
}

const seam_plugin *with_model_slots(seam_plugin *plugin) {
    plugin->abi_version = SEAM_ABI_VERSION;
    plugin->supports = supports;
    plugin->run = run;
    plugin->close = free;
    plugin->message = message;
    plugin->describe = describe;
    plugin->scratch_size = scratch_size;
    plugin->variant_name = variant_name;
    return plugin;
}
