/* A draft is what a rule fixes about a case. The rest is drawn from the case's seed. */
#ifndef SEAM_CONFORMANCE_PLAN_DRAFT_H
#define SEAM_CONFORMANCE_PLAN_DRAFT_H

#include "conformance/plan/survey.h"

/* How a draft gets its config. */
typedef enum config_pick {
    PICK_UNLIKE,  /* the one that adds most to what has been covered */
    PICK_IN_TURN, /* each of them, rare ones too, before any comes again */
    PICK_DEFAULTS
} config_pick;

enum { MOST_PINS = 8, DRAWN = -1 };

typedef struct case_draft {
    int batch_rank, axis;
    int64_t sizes[DIMENSION_COUNT]; /* one that is DRAWN is small */
    int line;                       /* the dimension that the rule is about, or DRAWN */
    case_goal goal;                 /* its pattern may be DRAWN */
    int64_t at;                     /* for AIM_PLACE */

    config_pick pick;
    level_set kind; /* levels that its config should have */

    bool is_plain; /* dense, aligned and under the default launch */
    bool is_strided;
    int input; /* whose values and layout the pins are */
    int pin_count;
    struct {
        setting which;
        int64_t value;
    } pins[MOST_PINS];
    bool needs_pins; /* no case is planned where one of them is not legal */
    int shifted;     /* the one offset that is not 0, or DRAWN */
} case_draft;

/* Fixes a setting; for the kind of an input's setting, that of the draft's input. */
void draft_pin(case_draft *draft, const operation *op, setting which, int64_t value);

/* Draws the data, layout, guards, state and launch, within what `allowed` takes. False if the
 * draft is not legal for the operation. */
bool draft_complete(const case_draft *draft, const config *chosen, const acceptance *allowed,
                    int64_t seed, test_case *made);

/* Each draws the values of its kind of input, in a case whose shapes are settled. */
void draw_exact_values(test_case *test, const case_draft *draft, rng *random);
void draw_declared_values(test_case *test, const case_draft *draft, rng *random);

/* Sets a word from `least` to `most` that is legal here, if a few draws find one. */
void draw_word(test_case *test, setting which, int least, int most, rng *random);

int64_t draw_position(int64_t length, aim purpose, rng *random);
where draw_spread(rng *random);

#endif
