/* The elements that lie outside their allowance, and the draws that may yet excuse them. */
#ifndef SEAM_CASES_JUDGE_SUSPECTS_H
#define SEAM_CASES_JUDGE_SUSPECTS_H

#include "harness/cases/judge/allowance.h"
#include "harness/cases/judge/judge.h"

#define SAFETY_FACTOR 4

enum { IDLE_CORNER_DRAWS = 12, MOST_FLAT_TERMS = 16 };

/* An element that nothing has excused yet. */
typedef struct suspect {
    int64_t index;
    double sensitivity; /* m */
    double jump;        /* how far it moved, if that was more than its sensitivity explains */
    double steepness;   /* like m, but over longer steps */
    double constant;    /* t times what is left of it when the inputs vanish, up to 1 */
} suspect;

typedef struct judged_output {
    output_spec spec;
    line got, truth; /* the parts of complex elements count singly */
    double relative, absolute, per_rounding;
    double step; /* by which the inputs move to show a sensitivity; the same for every output */
    bool judges_infinities;
    GArray *suspects;
} judged_output;

typedef struct judging {
    const request *call;
    judged_output outputs[MAX_OUTPUTS];
    int output_count; /* but for a count */
    int64_t count;
    perturber draws;
    int draws_made; /* before the suspects were found */
    bool has_float_input, has_half_input, zeros_pass, has_few_terms;
    bool has_unjudged;     /* an element that is finite where the reference's is not */
    bool has_crossed_step; /* an element that only a step of the function excuses */
    double growth;         /* t */
    double corner_amplitude;
} judging;

double magnitude_at(const judged_output *output, int64_t i);
double allowance_of(const judged_output *output, const suspect *element);

/* Its error over its allowance, which is infinite if no allowance could help. */
double excess_of(const judged_output *output, const suspect *element);

/* Whether the latest draw has the count that was observed, if there is any. */
bool draw_is_aligned(const judging *state);

void find_suspects(judging *state, int which);

/* Draws only until every element is excused, or until more draws cannot help. */
bool draw_until_excused(judging *state, verdict *outcome);

#endif
