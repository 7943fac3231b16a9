/* The factors that rules are made of. Each comment names the arguments. */
#ifndef SEAM_CONFORMANCE_PLAN_FACTORS_H
#define SEAM_CONFORMANCE_PLAN_FACTORS_H

#include "conformance/plan/rules.h"

enum { LONGEST_TILE = 4096, GRID_LIMIT = 65535 };
enum {
    BY_TYPE = 1 << FACET_TYPE,
    BY_LEADING = 1 << FACET_LEADING,
    BY_SPECIAL = 1 << FACET_SPECIAL
};

/* Configs, and how often. */
factor_function each_kind;       /* FACETS: every combination of them, such as each type */
factor_function each_switch;     /* each other parameter's value that is no default */
factor_function each_other_type; /* than the default one */
factor_function each_config;     /* LEAST, PART: all in turn over PART, or LEAST cases if more */
factor_function defaults;        /* the rest of the config is at its defaults */
factor_function plain;           /* and the call is dense, aligned and under the default launch */
factor_function times;           /* COUNT, covering the types and words afresh */
factor_function times_by_cost;   /* COUNT, or fewer for an operation with costly elements */
factor_function each_pattern;    /* MOST: of the operation's own patterns */
factor_function each_visit; /* MOST: the plain call, then unlike configs, one of them strided */
factor_function pattern;    /* WHICH */
factor_function strided;    /* PERCENT of the cases */

/* One long dimension, the line, and its length. */
factor_function each_line;       /* each named extent; without any, the one flat axis */
factor_function each_empty_line; /* each named size is 0, in a shape that is already drawn */
factor_function each_length;     /* LEAST, MOST */
factor_function lengths;         /* LENGTH... */
factor_function just_past;       /* LENGTH, IS_ODD: any length a little past it */
factor_function past_third_pass; /* LENGTH: by one, or by up to two tiles */
factor_function short_lengths;   /* 1, and any two up to 300 */
factor_function ladder;          /* LEAST, MOST: lengths 1.5% apart */
factor_function powers_of_two;   /* LEAST, MOST, with both neighbours */
factor_function hinted_tiles;    /* LEAST, MOST: multiples of the plug-in's tiles, and neighbours */
factor_function each_position;   /* MOST, ROUNDS: with a line that is longer than that */
factor_function one_segment;     /* spans the line */
factor_function each_tile_end;   /* LEAST, MOST: the second tile's, in a line of three */
factor_function each_fraction;   /* of the length, as the position */
factor_function each_bin_count;  /* MOST: of a classic operation's size parameter */
factor_function bin_count_at_seam; /* LEAST, MOST */

/* Whole shapes. */
factor_function any_shape;          /* LEAST, MOST elements, evenly or at a seam */
factor_function shape_at_seam;      /* LEAST, MOST */
factor_function each_rank_and_axis; /* LEAST_RANK, with extents from 2 to 6 */
factor_function long_on_axis;       /* LENGTH: just past it, with the other extents at 2 or 3 */
factor_function long_on_each_axis;  /* LENGTH */
factor_function far_extents;        /* from 4 to 9, so that a stride can be stretched */
factor_function each_matrix_extent; /* MOST_LINES, MOST */
factor_function each_stack;         /* MOST: images on top of each other */
factor_function each_small_image;   /* SIDE */
factor_function past_grid;
factor_function bulky;
factor_function long_lines;
factor_function two_long_lines;
factor_function each_pair_of_lines; /* MOST, MOST_OF_THE_OTHER: both at seams */
factor_function each_pair_alike;    /* LEAST, MOST: one at a seam, and the other near it */
factor_function each_tiled_pair;    /* MOST, MOST_OF_THE_OTHER: both at seams */
factor_function beside_short_tiles; /* MOST: of the tiled extents but for the line */
factor_function all_aligned; /* MOST: their product, with each a multiple of one power of two */
factor_function two_axes_at_seams; /* MOST, MOST_OF_THE_OTHER: any two, at any rank */
factor_function all_lines;         /* MOST: every extent at a seam */

/* Values and memory. */
factor_function each_input;
factor_function each_special_value;
factor_function each_spread; /* the mark lies in the first tile, ends the last, or fills tiles */
factor_function each_masked_end; /* TILE: -inf fills the first one, or the last */
factor_function each_mixture;    /* SPREAD: unlike special values at once */
factor_function each_fill;
factor_function each_regime_pair;  /* PERCENT of them */
factor_function each_layout;       /* LEAST, MOST */
factor_function each_stride_order; /* COUNT cases, or every order for a permuted layout */
factor_function each_offset;
factor_function pin;      /* SETTING, VALUE */
factor_function anywhere; /* one element of one line is marked */
factor_function constant_inputs;
factor_function sprinkled_nans; /* where the config takes them */

static inline int expense_of(const operation *op) { return op->hooks ? op->hooks->expense : 1; }

/* On, just before or just after a multiple of a likely tile, or of the product of two. */
int64_t draw_seam(rng *random, int64_t least, int64_t most);

/* The same from 7 up, for an extent. */
int64_t draw_named_seam(planner *plan, int64_t most);

void draw_every_extent(planner *plan, case_draft *draft, int64_t least, int64_t most);

/* The first input that cuts a line into segments, or -1. */
int offsets_input(const operation *op);

/* The dimensions that each_line visits, which number at most DIMENSION_COUNT. */
int list_lines(const operation *op, int *lines);

static inline int64_t draw_just_past(planner *plan, int64_t least) {
    return least + rng_between(&plan->random, 1, 250);
}

#endif
