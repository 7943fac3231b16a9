/* What a plug-in accepts, found by asking its `supports` in the worker. */
#ifndef SEAM_CONFORMANCE_PLAN_SURVEY_H
#define SEAM_CONFORMANCE_PLAN_SURVEY_H

#include "conformance/plan/config.h"

/* Which configs and layouts it takes, so that the plan can put a case that it accepts beside each
 * one that it will decline. The answer has an entry per path. */
json_t *survey_take(const operation *op, const launcher *on);

typedef struct acceptance {
    const char *configs; /* '1' or '0' for each; NULL if nothing is known */
    bool strides, offsets;
} acceptance;

/* `survey` may be NULL. */
acceptance survey_read(const json_t *survey, const operation *op, kernel_path which);

#endif
