/* The judge for floats that needs no tolerance: docs/judging.md has the formula and its limits. */
#ifndef SEAM_CASES_JUDGE_ALLOWANCE_H
#define SEAM_CASES_JUDGE_ALLOWANCE_H

#include "harness/cases/experiment.h"

/* `truth` has the reference's answer. A pass is marked weak if zeros would pass too. */
bool is_within_allowance(const experiment *data, const wide_call *truth, const launched *result,
                         verdict *outcome);

/* The reference's answers to inputs that are each moved by a small share of themselves. */
typedef struct perturber {
    const request *call;
    const wide_call *truth;
    wide_call moved;
    uint64_t seed;
} perturber;

/* Each share is drawn evenly from -amplitude to amplitude. */
bool perturb_evenly(perturber *draws, int draw, double amplitude, verdict *outcome);

/* Each share is -amplitude or amplitude. An odd draw is the mirror image of the one before. */
bool perturb_to_corner(perturber *draws, int draw, double amplitude, verdict *outcome);

/* Each row has one share, which is -amplitude or amplitude. */
bool perturb_by_rows(perturber *draws, int draw, double amplitude, verdict *outcome);

/* Each input all but vanishes, and keeps its sign. */
bool perturb_towards_zero(perturber *draws, verdict *outcome);

#endif
