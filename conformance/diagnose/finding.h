/* What one failure turned out to need: its shrunk case, its boundary, and its conditions. */
#ifndef SEAM_CONFORMANCE_DIAGNOSE_FINDING_H
#define SEAM_CONFORMANCE_DIAGNOSE_FINDING_H

#include "conformance/diagnose/probe.h"
#include "conformance/diagnose/trait.h"

/* Along one dimension, it fails from `first` to `last`, and with a `period` only that far apart. */
typedef struct boundary {
    int64_t first, last, period;
    char words[160]; /* "" if the dimension does not matter */
} boundary;

typedef struct finding {
    test_case test;
    boundary boundaries[DIMENSION_COUNT];
    uint32_t passing[TRAIT_COUNT]; /* the values at which the shrunk case passes, a bit for each */
    uint32_t failing[TRAIT_COUNT];
    bool hangs_on_values; /* so that its size says little */
    cause *cause;
} finding;

/* Cuts size, values, layout and parameters while the case still fails. Returns whether it got much
 * smaller only under other values. */
bool shrink(prober *with, test_case *test, const GArray *known);

int longest_dimension(const test_case *test);

/* Then the mark stays in the middle while a dimension is swept. */
bool is_marked_in_the_middle(const test_case *test);

/* Sweeps one dimension of the shrunk case, which may shrink further. */
boundary find_boundary(prober *with, test_case *test, int dimension);

/* Shrinks a failing case, and finds its boundaries and conditions. */
finding investigate(prober *with, const test_case *failing, const GArray *known);

/* How many of the finding's conditions a case breaks. A type or a parameter counts twice. */
int finding_distance(const finding *found, const impl *on, const test_case *other);

/* Whether the change makes a case meet the conditions of a much smaller finding, so that it would
 * fail by that bug and not by its own. */
bool slides_into_known(const GArray *known, const impl *on, const test_case *from,
                       const test_case *to);

/* Whether two findings look like one bug. */
bool findings_agree(const finding *a, const finding *b, const impl *on);

#endif
