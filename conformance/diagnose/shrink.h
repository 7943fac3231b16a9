/* The shrinker's state, shared by its steps. Every step changes the id, so the shrunk case replays
 * from one line like any other. */
#ifndef SEAM_CONFORMANCE_DIAGNOSE_SHRINK_H
#define SEAM_CONFORMANCE_DIAGNOSE_SHRINK_H

#include "conformance/diagnose/finding.h"

typedef struct shrinker {
    prober *with;
    const GArray *known;
    test_case best;
    bool has_changed;
} shrinker;

/* Makes the candidate the best, if it still fails and not by a bug that is known already. */
bool shrinker_adopt(shrinker *state, test_case candidate);

void shrink_sizes(shrinker *state);

/* Looks for other values under which a much smaller case fails. */
bool shrink_by_other_values(shrinker *state);

#endif
