/* Tensors given by formula. A formula describes a whole stretch of a line at once, so billions of
 * elements are written and compared at the speed of memory. */
#ifndef SEAM_CONFORMANCE_HUGE_FORMULA_H
#define SEAM_CONFORMANCE_HUGE_FORMULA_H

#include "harness/cases/case.h"

/* A position in a tensor of the case. */
typedef struct site {
    const test_case *test;
    int64_t length; /* of the main input's lines */
    int64_t band;   /* neighbouring lines are alike if they lie in one band */
    int64_t k;      /* along the line */
} site;

/* From the site up to position `end`, elements start at `value` and rise by `step`. */
typedef struct stretch {
    int64_t value, step, end;
} stretch;

typedef stretch formula(const site *at);

/* A tensor as outer × length × inner, with lines along the middle. */
typedef struct sheet {
    const test_case *test;
    formula *formula;
    seam_type type;
    int64_t outer, length, inner;
    int64_t main_length;
    int64_t lines_per_band;
} sheet;

/* Writes `count` elements, from number `first` in row-major order. */
void sheet_write(const sheet *lines, int64_t first, int64_t count, char *to);

static inline stretch level(int64_t value, int64_t end) { return (stretch){value, 0, end}; }
static inline stretch constant(int64_t value) { return level(value, INT64_MAX); }

/* A line is cut into about a hundred stairs, so that an index that wraps lands on another one. */
typedef struct stairs {
    int64_t width, count;
    int64_t index, begin, end; /* of the stair that holds the position */
} stairs;

stairs stairs_at(int64_t length, int64_t k);

/* From 2 to 101, and unrelated from band to band. Added to a stair's index, it fits a byte. */
int64_t band_height(int64_t band);

/* Ones, but for a landmark at the end of each stair: the band's height plus the stair's index. */
formula landmarks;

/* The sum, or else the maximum, of the first `count` of those. */
int64_t landmarks_folded(const site *at, int64_t count);

/* Their inclusive scan. */
formula landmarks_scanned;

/* Whether the setting that the operation names (`keys`, `pair`) is this word. */
bool pattern_is(const test_case *test, const char *word);

/* Keys that count the runs: one in all, one per element, or one per stair. */
int64_t run_width(const site *at);
formula run_numbers;

/* Landmarks again, with the last element changed if the pair is to differ. */
formula second_of_pair;

#endif
