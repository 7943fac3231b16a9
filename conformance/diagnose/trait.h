/* The sides of a case that take one of a few values, seen alike so that one loop can vary them:
 * its types, its optional inputs, its listed parameters, and its settings. */
#ifndef SEAM_CONFORMANCE_DIAGNOSE_TRAIT_H
#define SEAM_CONFORMANCE_DIAGNOSE_TRAIT_H

#include "harness/cases/case.h"
#include "harness/supervisor/impl.h"

enum {
    TRAIT_TYPE,                                     /* plus the variable */
    TRAIT_ABSENT = TRAIT_TYPE + MAX_TYPE_VARIABLES, /* plus the input */
    TRAIT_RANK = TRAIT_ABSENT + MAX_INPUTS,
    TRAIT_PARAM,                              /* plus the parameter's position */
    TRAIT_SETTING = TRAIT_PARAM + MAX_PARAMS, /* plus the setting */
    TRAIT_COUNT = TRAIT_SETTING + SETTING_COUNT
};

/* Its values count from 0, and number at most 32. None means that the trait does not apply. An
 * offset is 0 or not, and a launch is the variant that it picks. */
int trait_value_count(const test_case *test, const impl *on, int trait);
int trait_get(const test_case *test, const impl *on, int trait);

/* False if the value is not legal here, or only at the price of the leading parameter or the mark.
 */
bool trait_set(test_case *test, const impl *on, int trait, int value);

/* The term that says the trait has one of `values`, a bit for each. */
char *trait_term(const test_case *test, const impl *on, int trait, uint32_t values);

#endif
