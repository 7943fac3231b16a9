/* What the quick, standard and deep suites are made of. */
#include "conformance/plan/factors.h"

enum { QUICK = 1 << SUITE_QUICK, STANDARD = 1 << SUITE_STANDARD, DEEP = 1 << SUITE_DEEP };

enum {
    LONGEST_BLOCK = 1 << 17, /* of a kernel that takes as much of a row at once as it can */
    MANY_TILES = 64 * LONGEST_TILE,
    NEW_ALGORITHM = 1 << 20, /* the last threshold in common use */
    THIRD_PASS = 1 << 22,    /* 2048 squared, and past 128 cubed */
    PAST_F32 = 1 << 24       /* where an f32 count or index stops being exact */
};

static bool has_lines(const operation *op) { return path_exists(op, PATH_FLAT); }
static bool has_matrices(const operation *op) { return path_exists(op, PATH_ROWS); }
static bool has_columns(const operation *op) { return path_exists(op, PATH_COLUMNS); }
static bool has_images(const operation *op) { return !has_lines(op); }
static bool has_names(const operation *op) { return op->signature.extent_count > 0; }
static bool has_runs(const operation *op) { return op->hooks && op->hooks->has_runs; }
static bool has_segments(const operation *op) { return offsets_input(op) >= 0; }
static bool has_bins(const operation *op) { return op->classic && operation_size_param(op) >= 0; }
static bool has_positions(const operation *op) { return has_lines(op) && !has_bins(op); }
static bool is_cheap(const operation *op) { return op->classic && expense_of(op) == 1; }
static bool is_classic(const operation *op) { return op->classic; }
static bool has_planes(const operation *op) { return !op->classic && has_columns(op); }
static bool is_newer(const operation *op) { return op->is_builtin && !op->classic; }
static bool has_builtin_names(const operation *op) {
    return is_newer(op) && (has_names(op) || operation_size_param(op) >= 0);
}
static bool swaps_axes(const operation *op) {
    return op->hooks && op->hooks->only_copies && op->signature.input_count == 1;
}
static bool has_tiled_names(const operation *op) { return op->signature.tiled != 0; }
static bool is_not_classic(const operation *op) { return !op->classic; }
static bool is_not_fold(const operation *op) {
    return !op->axis_param || op->params[0].level_count <= 2;
}

static bool ranks_values(const operation *op) {
    return op->classic && op->axis_param && has_matrices(op) && is_not_fold(op);
}

static bool takes_masks(const operation *op) {
    const value_spec *values = &op->signature.inputs[op->main_input].values;
    for (int i = 0; i < values->special_count; i++) {
        if (values->specials[i] == -INFINITY) return true;
    }
    return false;
}

static bool counts(const operation *op) {
    const unsigned types = op->signature.outputs[0].types;
    return has_bins(op) || (!op->classic && types < TYPE_BIT(SEAM_F16) && !op->has_accept);
}

/* clang-format off */
#define F(name, ...) {name, {__VA_ARGS__}}
#define KERNELS {each_kind, {BY_TYPE | BY_LEADING}}
#define KERNELS_AND_RULES {each_kind, {BY_TYPE | BY_LEADING | BY_SPECIAL}}
#define LINES F(each_line, 0)
#define PLAIN F(plain, 0)
#define INPUTS F(each_input, 0)

const coverage_rule coverage_rules[] = {
    {"first-look", "Each extent long and odd, so that even a few cases meet several tiles.",
     QUICK | STANDARD, 1, AIM_END, NULL, .factors = {PLAIN, LINES, F(just_past, LONGEST_TILE, true)}, .keeps_order = true},
    {"first-look", "All extents at once, past a small tile.",
     QUICK | STANDARD, 1, AIM_END, has_names, .factors = {PLAIN, F(all_lines, 1 << 19)}, .keeps_order = true},

    {"lengths", "Every length to 270, plain and in one other config. The last element decides.",
     QUICK, 25, AIM_END, has_lines, .factors = {LINES, F(each_length, 0, 270), F(each_visit, 1)}},
    {"lengths", "Every length to 4200: plain, strided, and in configs that differ from each other.",
     STANDARD, 44, AIM_END, has_lines, .factors = {LINES, F(each_length, 0, 4200), F(each_visit, 8)}},
    {"lengths", "Every length on to 8200 once, so that any tile is whole a second time.",
     STANDARD, 3, AIM_END, is_cheap, .factors = {LINES, F(each_length, 4201, 8200)}},
    {"lengths", "Lengths 1.5% apart, up to 64 tiles of 4096.",
     STANDARD, 4, AIM_END, NULL, .factors = {LINES, F(ladder, 2 * LONGEST_TILE, MANY_TILES + LONGEST_TILE)}},
    {"lengths", "Powers of two up to 2^20 and their neighbours, plain.",
     STANDARD, 3, AIM_END, NULL, .factors = {LINES, PLAIN, F(pattern, 0), F(powers_of_two, 2 * LONGEST_TILE, NEW_ALGORITHM)}},
    {"lengths", "The powers of two again, in other configs.",
     STANDARD, 1, AIM_DEPTH, NULL, .factors = {LINES, F(pattern, 0), F(powers_of_two, 2 * LONGEST_TILE, NEW_ALGORITHM)}},

    {"positions", "A marked element, a difference or a run boundary at every position to 270.",
     QUICK, 8, AIM_PLACE, has_positions, .factors = {LINES, F(each_position, 270, 1)}},
    {"positions", "A marked element, a difference or a run boundary at every position to 4200.",
     STANDARD, 12, AIM_PLACE, has_positions, .factors = {LINES, F(each_position, 4200, 2)}},
    {"positions", "Two long runs that meet at every even position on to 8192.",
     STANDARD, 2, AIM_PLACE, has_runs, .factors = {LINES, F(each_tile_end, 2101, LONGEST_TILE)}},
    {"fractions", "A lone winner in the middle of every length to 130, and at other fractions.",
     QUICK, 3, AIM_PLACE, has_positions, .factors = {LINES, F(each_length, 4, 130), F(each_fraction, 0)}},
    {"fractions", "A lone winner in the middle of every length to 600, and at other fractions.",
     STANDARD, 2, AIM_PLACE, has_positions, .factors = {LINES, F(each_length, 4, 600), F(each_fraction, 0)}},

    {"matrices", "Every extent to 70 on each axis of a matrix, along it and across it.",
     QUICK, 6, AIM_END, has_matrices, .factors = {F(each_matrix_extent, 70, 270)}},
    {"matrices", "Every extent to 4200 on each axis of a matrix, along it and across it.",
     STANDARD, 10, AIM_END, has_matrices, .factors = {F(each_matrix_extent, 4200, 4200)}},
    {"matrices", "For an operation on images, those extents in every type.",
     STANDARD, 5, AIM_END, has_images, .factors = {F(each_other_type, 0), F(each_matrix_extent, 4200, 4200)}},
    {"matrices", "Stacks of images, and every number of batches, to 270.",
     QUICK, 2, AIM_END, has_matrices, .factors = {F(each_stack, 270)}},
    {"matrices", "Stacks of images, and every number of batches, to 4200.",
     STANDARD, 2, AIM_END, has_matrices, .factors = {F(each_stack, 4200)}},
    {"matrices", "Every image up to 17 by 35.",
     QUICK, 3, AIM_END, has_images, .factors = {F(each_small_image, 35)}},
    {"matrices", "Every image up to 35 by 70.",
     STANDARD, 1, AIM_END, has_images, .factors = {F(each_small_image, 70)}},
    {"matrices", "From 9 to 1024 lines that are longer than a tile.",
     STANDARD, 2, AIM_DEPTH, has_matrices, .factors = {F(bulky, 0), F(strided, 20)}},
    {"matrices", "Long rows and long columns, for each type with each first parameter.",
     STANDARD, 2, AIM_DEPTH, has_matrices, .factors = {KERNELS, F(long_lines, 0)}},
    {"matrices", "Two long rows or columns, in a thousand configs.",
     STANDARD, 1, AIM_DEPTH, has_columns, .factors = {F(each_config, 1000), F(two_long_lines, LONGEST_TILE)}},
    {"matrices", "Two rows or columns past 16 tiles, which blocks must share, with each parameter's value.",
     STANDARD, 1, AIM_DEPTH, has_columns, .factors = {F(each_switch, 0), F(times, 7), F(two_long_lines, 16 * LONGEST_TILE)}},

    {"extents", "Each pair of named extents at seams together.",
     QUICK, 14, AIM_END, has_names, .factors = {F(times, 25), F(each_pair_of_lines, 1100, 140)}},
    {"extents", "Each pair of named extents at seams together, up to 300.",
     STANDARD | DEEP, 7, AIM_END, has_names, .factors = {F(times, 500), F(each_pair_of_lines, 300, 300)}},
    {"extents", "One extent past any tile, and another past a small one.",
     STANDARD | DEEP, 7, AIM_DEPTH, has_names, .factors = {F(times, 120), F(each_pair_of_lines, 9000, 140)}},
    {"extents", "All extents at seams together.",
     QUICK | STANDARD | DEEP, 5, AIM_DEPTH, has_names, .factors = {F(times, 600), F(all_lines, 1 << 21)}},

    {"bins", "Every number of bins to 270.",
     QUICK, 4, AIM_END, has_bins, .factors = {LINES, F(each_bin_count, 270)}},
    {"bins", "Every number of bins to 4200.",
     STANDARD, 4, AIM_END, has_bins, .factors = {LINES, F(each_bin_count, 4200)}},
    {"bins", "A few numbers of bins up to 100,000.",
     QUICK | DEEP, 1, AIM_END, has_bins, .factors = {LINES, F(times, 3), F(bin_count_at_seam, 2048, 100000)}},
    {"bins", "75 numbers of bins up to 100,000.",
     STANDARD, 1, AIM_END, has_bins, .factors = {LINES, F(times, 75), F(bin_count_at_seam, 2048, 100000)}},

    {"crossing", "600 configs at up to 64 elements, with values, layouts, guards, state and launch at random.",
     QUICK | DEEP, 8, AIM_FREE, NULL, .factors = {F(each_config, 600), F(any_shape, 0, 64)}},
    {"crossing", "400 at up to 4200.",
     QUICK | DEEP, 10, AIM_FREE, NULL, .factors = {F(each_config, 400), F(any_shape, 65, 4200)}},
    {"crossing", "20 at up to 13,000.",
     QUICK | DEEP, 3, AIM_FREE, NULL, .factors = {F(each_config, 20), F(any_shape, 4200, 13000)}},
    {"crossing", "Every config at up to 64 elements, with values, layouts, guards, state and launch at random.",
     STANDARD, 2, AIM_FREE, NULL, .factors = {F(each_config, 3000, 1), F(any_shape, 0, 64)}},
    {"crossing", "Every config at up to 4200.",
     STANDARD, 3, AIM_FREE, NULL, .factors = {F(each_config, 2400, 1), F(any_shape, 65, 4200)}},
    {"crossing", "Half of them at up to 13,000.",
     STANDARD, 3, AIM_FREE, NULL, .factors = {F(each_config, 1000, 2), F(any_shape, 4200, 13000)}},

    {"plain-call", "With every other default, each type meets each special value in one line, at each rank and axis.",
     QUICK, 2, AIM_DEPTH, NULL, .factors = {INPUTS, PLAIN, F(each_special_value, 0), F(each_rank_and_axis, 1), F(anywhere, 0)}},
    {"plain-call", "With every other default, each type and first parameter meets each special value.",
     STANDARD, 1, AIM_DEPTH, NULL, .factors = {INPUTS, KERNELS, PLAIN, F(each_special_value, 0), F(each_rank_and_axis, 1), F(anywhere, 0)}},
    {"plain-call", "With every other default, each input has each layout, at each rank and axis.",
     QUICK | STANDARD, 2, AIM_DEPTH, NULL, .factors = {PLAIN, F(each_rank_and_axis, 1), INPUTS, F(each_layout, LAYOUT_STEPPED, LAYOUT_REPEATED)}},

    {"special-values", "Each kernel meets each special value at the start, at the end, and filling whole tiles.",
     STANDARD, 2, AIM_DEPTH, NULL, .factors = {LINES, INPUTS, KERNELS_AND_RULES, F(each_special_value, 0), F(each_spread, 0)}},
    {"special-values", "And alone, where nothing else can beat a wrong identity.",
     STANDARD, 1, AIM_DEPTH, NULL, .factors = {LINES, INPUTS, KERNELS_AND_RULES, F(each_special_value, 0), F(pin, SET_WHERE, WHERE_ALL), F(short_lengths, 0)}},
    {"special-values", "Two unlike ones, in different tiles.",
     STANDARD, 1, AIM_DEPTH, NULL, .factors = {LINES, INPUTS, KERNELS_AND_RULES, F(times, 4), F(each_mixture, WHERE_TWICE)}},
    {"special-values", "Two or three of them, with no number to decide.",
     STANDARD, 1, AIM_DEPTH, NULL, .factors = {LINES, INPUTS, KERNELS_AND_RULES, F(times, 8), F(lengths, 2, 2, 2, 3), F(each_mixture, WHERE_ALL)}},

    {"fills", "The plain call meets every fill, past a small tile.",
     QUICK, 4, AIM_DEPTH, NULL, .factors = {LINES, INPUTS, PLAIN, F(each_fill, 0), F(just_past, 1024)}},
    {"fills", "Each type with each first parameter meets every fill, past any tile.",
     STANDARD, 2, AIM_DEPTH, NULL, .factors = {LINES, INPUTS, KERNELS, F(each_fill, 0), F(just_past, LONGEST_TILE)}},
    {"fills", "Values that differ in their low half alone, in enough long lines that a whole tile decides one.",
     STANDARD, 1, AIM_DEPTH, ranks_values, .factors = {KERNELS, F(pin, SET_MARK, MARK_NONE), F(pin, SET_FILL, FILL_LOW_HALF), F(long_lines, 0)}},
    {"two-regimes", "Some pairs of fills or patterns: one up to a position, and the other after it.",
     QUICK, 4, AIM_DEPTH, NULL, .factors = {LINES, INPUTS, F(each_regime_pair, 12)}},
    {"two-regimes", "Every pair of fills or patterns: one up to a position, and the other after it.",
     STANDARD | DEEP, 3, AIM_DEPTH, NULL, .factors = {LINES, INPUTS, F(times, 2), F(each_regime_pair, 100)}},

    {"layouts", "Each rank, axis and layout of each input.",
     QUICK | DEEP, 3, AIM_DEPTH, NULL, .factors = {F(each_rank_and_axis, 2), INPUTS, F(each_layout, LAYOUT_DENSE, LAYOUT_REPEATED)}},
    {"layouts", "Each rank, axis and layout in 8 configs, and every order of the strides.",
     STANDARD, 1, AIM_DEPTH, NULL, .factors = {F(each_rank_and_axis, 2), INPUTS, F(each_layout, LAYOUT_DENSE, LAYOUT_REPEATED), F(each_stride_order, 8)}},
    {"layouts", "And with an axis that is longer than a tile.",
     STANDARD, 2, AIM_DEPTH, NULL, .factors = {F(each_rank_and_axis, 2), INPUTS, F(each_layout, LAYOUT_DENSE, LAYOUT_REPEATED), F(long_on_axis, LONGEST_TILE)}},
    {"offsets", "Each tensor alone is off its alignment, at lengths that suit any vector and that do not.",
     STANDARD, 1, AIM_DEPTH, NULL, .factors = {LINES, KERNELS, F(each_offset, 0), F(lengths, LONGEST_TILE + 128, LONGEST_TILE + 128, LONGEST_TILE + 131)}},
    {"far-strides", "Offsets past 2^31 and 2^32 elements in a small tensor, through huge strides.",
     QUICK, 1, AIM_DEPTH, NULL, .factors = {PLAIN, F(each_rank_and_axis, 1), F(far_extents, 0), INPUTS, F(each_layout, LAYOUT_FAR, LAYOUT_FARTHER), F(times, 2)}},
    {"far-strides", "Offsets past 2^31 and 2^32 elements in a small tensor, on each axis and in other configs.",
     STANDARD, 1, AIM_DEPTH, NULL, .factors = {F(each_rank_and_axis, 1), F(far_extents, 0), INPUTS, F(each_layout, LAYOUT_FAR, LAYOUT_FARTHER), F(times, 4)}},
    {"history", "A plain call again after 255 others, which wraps a byte that counts calls.",
     STANDARD, 1, AIM_DEPTH, NULL, .factors = {LINES, PLAIN, F(each_pattern, 2), F(just_past, 3 * LONGEST_TILE), F(pin, SET_STATE, STATE_AFTER_MANY)}},

    {"long-extents", "An extent past 2^16 on every axis, with indices at their limits.",
     STANDARD, 3, AIM_END, NULL, .factors = {F(each_rank_and_axis, 2), F(long_on_each_axis, GRID_LIMIT + 1)}},
    {"long-extents", "Each named extent past 2^16, plain and in one other config.",
     QUICK | STANDARD, 6, AIM_END, has_names, .factors = {LINES, F(just_past, GRID_LIMIT + 1, true), F(each_visit, 1)}},
    {"long-extents", "2^21 short lines, and more batches than a grid has.",
     STANDARD, 3, AIM_DEPTH, has_matrices, .factors = {F(past_grid, 0)}},
    {"large", "A few shapes of up to 2^17 elements, at multiples of likely tiles.",
     QUICK, 6, AIM_DEPTH, NULL, .factors = {F(times_by_cost, 6), F(shape_at_seam, 1 << 13, 1 << 17)}},
    {"large", "150 shapes of up to 2^17 elements, at multiples of likely tiles.",
     STANDARD | DEEP, 2, AIM_DEPTH, NULL, .factors = {F(times_by_cost, 150), F(shape_at_seam, 1 << 13, 1 << 17)}},
    {"large", "A few of up to 2^21.",
     STANDARD | DEEP, 2, AIM_DEPTH, NULL, .factors = {F(times_by_cost, 9), F(shape_at_seam, 1 << 17, 1 << 21)}},
    {"large", "Each type with each first parameter past 64 tiles of 4096.",
     STANDARD, 2, AIM_DEPTH, NULL, .factors = {LINES, KERNELS, F(just_past, MANY_TILES)}},
    {"large", "Past 2^20, where libraries change algorithm: each first parameter with each rule for NaN,",
     STANDARD, 2, AIM_DEPTH, is_classic, .factors = {LINES, F(each_kind, BY_LEADING | BY_SPECIAL), F(just_past, NEW_ALGORITHM), F(sprinkled_nans, 0)}},
    {"large", "each type, unless the first parameter has many values,",
     STANDARD, 2, AIM_DEPTH, is_not_fold, .factors = {LINES, F(each_kind, BY_TYPE), F(just_past, NEW_ALGORITHM)}},
    {"large", "and each other parameter's value.",
     STANDARD, 1, AIM_DEPTH, NULL, .factors = {LINES, F(each_switch, 0), F(pattern, 0), F(just_past, NEW_ALGORITHM)}},
    {"large", "A few lengths past 2^22, which need a third pass.",
     STANDARD, 2, AIM_DEPTH, NULL, .factors = {LINES, F(each_pattern, 7), F(past_third_pass, THIRD_PASS), F(strided, 12)}},
    {"large", "One of 2^24 + 1.",
     STANDARD, 1, AIM_END, is_cheap, .factors = {LINES, PLAIN, F(pattern, 0), F(lengths, PAST_F32 + 1)}},
    {"counts", "More than 2^24 equal elements, which an f32 cannot count.",
     STANDARD, 5, AIM_END, counts, .factors = {LINES, PLAIN, F(constant_inputs, 0), F(just_past, PAST_F32 + 2)}},

    {"hints", "Multiples of the tiles that the plug-in names, up to 2^15.",
     QUICK, 3, AIM_END, NULL, .factors = {LINES, F(hinted_tiles, 270, 1 << 15)}, .follows_plugin = true},
    {"hints", "Multiples of the tiles that the plug-in names, up to 2^20.",
     STANDARD | DEEP, 1, AIM_END, NULL, .factors = {LINES, F(hinted_tiles, 4200, 1 << 20)}, .follows_plugin = true},

    {"tiles", "Two axes at seams together, up to 140, at each rank.",
     QUICK, 12, AIM_DEPTH, has_planes, .factors = {F(times, 400), F(two_axes_at_seams, 140, 70), F(strided, 25)}},
    {"tiles", "Two axes at seams together, up to 1100 by 300, at each rank.",
     STANDARD | DEEP, 12, AIM_DEPTH, has_planes, .factors = {F(times, 3000), F(two_axes_at_seams, 1100, 300), F(strided, 25)}},
    {"tiles", "Each pair of sizes about equal, up to 300.",
     QUICK, 12, AIM_DEPTH, has_builtin_names, .factors = {F(times, 30), F(each_pair_alike, 16, 300)}},
    {"tiles", "Each pair of sizes about equal, up to 1100.",
     STANDARD | DEEP, 14, AIM_DEPTH, has_builtin_names, .factors = {F(times, 100), F(each_pair_alike, 64, 1100)}},
    {"tiles", "A few pairs past 1024, and past 2048.",
     STANDARD, 24, AIM_DEPTH, has_builtin_names, .factors = {F(times, 16), F(each_pair_alike, 1024, 2200)}},
    {"tiles", "The extents that kernels tile, at seams together up to 200.",
     QUICK, 30, AIM_DEPTH, has_tiled_names, .factors = {F(times, 200), F(each_tiled_pair, 200, 140), F(strided, 20)}},
    {"tiles", "The extents that kernels tile, at seams together up to 1100 by 300.",
     STANDARD | DEEP, 30, AIM_DEPTH, has_tiled_names, .factors = {F(times, 1000), F(each_tiled_pair, 1100, 300), F(strided, 20)}},
    {"tiles", "Each of those up to 4400, beside a few rows of the other.",
     STANDARD, 20, AIM_DEPTH, has_tiled_names, .factors = {LINES, F(times, 3), F(ladder, 70, 4400), F(beside_short_tiles, 40)}},
    {"aligned", "Every extent a multiple of one power of two, as a fast path wants it: plain,",
     QUICK, 6, AIM_DEPTH, is_not_classic, .factors = {F(each_kind, BY_TYPE), PLAIN, F(times, 12), F(all_aligned, 1 << 18)}},
    {"aligned", "Every extent a multiple of one power of two, as a fast path wants it: plain,",
     STANDARD, 8, AIM_DEPTH, is_not_classic, .factors = {KERNELS, PLAIN, F(times, 40), F(all_aligned, 1 << 24)}},
    {"aligned", "and in other configs, with any values and layouts.",
     QUICK | STANDARD | DEEP, 6, AIM_FREE, is_not_classic, .factors = {F(each_config, 1000), F(all_aligned, 1 << 21)}},
    {"orders", "Each type in every order of the strides, such as channels last, and in each other layout.",
     STANDARD, 10, AIM_DEPTH, is_newer, .factors = {F(each_kind, BY_TYPE), F(each_rank_and_axis, 2), INPUTS, F(each_layout, LAYOUT_STEPPED, LAYOUT_REPEATED), F(each_stride_order, 1)}},
    {"empties", "Each named size at 0 beside others that are not, in 40 configs.",
     QUICK, 2, AIM_DEPTH, has_builtin_names, .factors = {F(each_config, 40), F(any_shape, 1, 300), F(each_empty_line, 0)}},
    {"empties", "Each named size at 0 beside others that are not, in 400 configs.",
     STANDARD, 1, AIM_DEPTH, has_builtin_names, .factors = {F(each_config, 400), F(any_shape, 1, 4200), F(each_empty_line, 0)}},
    {"segments", "One segment of every length to 270.",
     QUICK, 4, AIM_END, has_segments, .factors = {LINES, F(one_segment, 0), PLAIN, F(each_length, 1, 270)}},
    {"segments", "One segment of every length to 4200, plain and in one other config.",
     STANDARD, 16, AIM_END, has_segments, .factors = {LINES, F(one_segment, 0), F(each_length, 1, 4200), F(each_visit, 1)}},
    {"swaps", "Each pair of axes swapped, with an extent past 2^16 on each axis in turn.",
     STANDARD, 20, AIM_END, swaps_axes, .factors = {F(each_rank_and_axis, 3), F(long_on_each_axis, GRID_LIMIT + 1), F(each_pattern, 3)}},
    {"masks", "A mask of -inf over the first or the last 2^17 elements of a line, in each type.",
     STANDARD, 8, AIM_DEPTH, takes_masks, .factors = {LINES, F(each_kind, BY_TYPE), PLAIN, F(each_masked_end, LONGEST_BLOCK)}},
    {0},
};
/* clang-format on */

G_STATIC_ASSERT(G_N_ELEMENTS(coverage_rules) <= MOST_RULES);
