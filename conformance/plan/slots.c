/* Shapes and lengths that several parts of a suite use. */
#include "conformance/plan/parts.h"

enum { OBLONG = 48 }; /* wide enough for a 2-D tile's short side, and still long */

static const int64_t likely_tiles[] = {8,   32,   64,   96,   128,  192,  256,  384,  512,
                                       768, 1024, 1440, 1536, 2048, 3072, 3840, 4096, 8192};

case_draft flat_draft(int64_t length, aim purpose, int round) {
    return (case_draft){.shape = desc_vector(0, length), .goal = {.aim = purpose, .round = round}};
}

case_draft matrix_draft(case_draft flat, int swept, int64_t width, int axis) {
    const int64_t length = flat.shape.shape[0];
    flat.shape = (tensor_desc){0, 2, {swept == 0 ? length : width, swept == 0 ? width : length}};
    flat.axis = axis;
    return flat;
}

case_draft random_draft(planner *plan, int64_t elements, aim purpose, int round) {
    rng *random = &plan->random;
    case_draft made = flat_draft(elements, purpose, round);
    const input_spec *main = &plan->op->inputs[plan->op->main_input];
    const int rank = rng_chance(random, 55)   ? 1
                     : rng_chance(random, 65) ? 2
                                              : (int)rng_between(random, 3, 4);
    made.shape.rank = CLAMP(rank, main->least_rank, main->most_rank);
    if (made.shape.rank == 1) return made;
    const int longest = (int)rng_below(random, made.shape.rank);
    const int64_t square = (int64_t)pow((double)elements + 1, 1.0 / made.shape.rank) + 1;
    const int64_t widths[] = {3, 3, MIN(square, OBLONG), square, square};
    const int64_t widest = RNG_PICK(random, widths);
    for (int axis = 0; axis < made.shape.rank; axis++) {
        if (axis == longest) continue;
        made.shape.shape[axis] = rng_between(random, MAX(widest / 4, 1), widest);
        elements = (elements + made.shape.shape[axis] - 1) / made.shape.shape[axis];
    }
    made.shape.shape[longest] = elements;
    made.axis = rng_chance(random, 65) ? longest : (int)rng_below(random, made.shape.rank);
    return made;
}

int64_t draw_seam(rng *random, int64_t least, int64_t most) {
    const int64_t length = rng_spread(random, least, most);
    int64_t tile = RNG_PICK(random, likely_tiles);
    const int64_t product = tile * (rng_chance(random, 50) ? tile : RNG_PICK(random, likely_tiles));
    if (product <= length) tile = product;
    static const int sides[] = {-1, 0, 1, 1};
    return tile > length || rng_chance(random, 20) ? length
                                                   : length / tile * tile + RNG_PICK(random, sides);
}

void add_line(planner *into, case_draft flat) {
    const case_draft place =
        path_exists(into->op, PATH_FLAT) ? flat : matrix_draft(flat, flat.goal.round % 2, 1, 0);
    planner_add(into, &place, flat.is_plain ? PICK_PLAIN : PICK_UNLIKE);
}
