/* The plug-in around the model. The two plug-ins differ only in how they read their options. */
#ifndef FAULTS_SLOTS_H
#define FAULTS_SLOTS_H

#include "model.h"

enum { DEFAULT_TILE = 128 };

struct model {
    struct hooks hooks;
    const char *ops; /* those that are supported, between spaces; NULL for all */
    int64_t tile;
    int64_t fewest_elements, most_elements; /* other calls are declined */
    uint32_t traits;
    char message[160];
};

/* Makes a model with no hooks, and leaves it in `*state`. NULL if there is no memory. */
struct model *new_model(void **state);

/* Sets the message to "PROBLEM 'TEXT'", and returns SEAM_ERROR. */
seam_status refuse(struct model *model, const char *problem, const char *text);

/* Fills in every slot but `open`. */
const seam_plugin *with_model_slots(seam_plugin *plugin);

#endif
