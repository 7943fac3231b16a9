/* Most bugs need two things at once, so here each choice meets the others. */
#include "conformance/plan/parts.h"

/* Each fill, convention and layout meets this range of sizes. */
void add_crossing(planner *into, int count, int64_t least, int64_t most) {
    dice *random = &into->random;
    for (int i = 0; i < count; i++) {
        int64_t elements = dice_between(random, least, most);
        if (dice_chance(random, 50)) elements = draw_seam(random, MAX(least, 1), most);
        slot place = random_slot(into, elements, AIM_FREE, i);
        if (least == 0 && dice_chance(random, 12)) {
            place.shape.shape[dice_below(random, place.shape.rank)] = dice_below(random, 2);
        }
        planner_add(into, &place, PICK_IN_TURN);
    }
}

/* At one place past the first tile, or filling at least one whole tile but not all of them. */
static slot special_slot(planner *of, where spread) {
    const int64_t tiles = spread == WHERE_TAIL ? 2 : 1;
    const int64_t length = just_past(of, tiles * LONGEST_TILE + 64);
    slot made = flat_slot(length, AIM_DEPTH, (int)dice_below(&of->random, 60));
    const int64_t margin = dice_between(&of->random, 2, 20);
    made.at = spread == WHERE_TAIL ? margin : spread == WHERE_HEAD ? length - margin : 0;
    made.special_where = spread;
    return made;
}

/* Each likely kernel meets each sort of special value, in each part of a long input. */
void add_specials(planner *into) {
    /* The last element is in a vector's tail only at some lengths, so it has several turns. */
    static const where spreads[] = {WHERE_AT,   WHERE_HEAD, WHERE_TAIL,
                                    WHERE_LAST, WHERE_LAST, WHERE_LAST};
    g_autoptr(GArray) kinds = planner_kinds(into, BY_TYPE | BY_LEADING | BY_NAN);
    for (guint i = 0; i < kinds->len; i++) {
        planner_new_group(into);
        for (special value = SPECIAL_NAN; value <= SPECIAL_ZERO; value++) {
            for (size_t round = 0; round < G_N_ELEMENTS(spreads); round++) {
                slot place = special_slot(into, spreads[round]);
                place.kind = g_array_index(kinds, uint64_t, i);
                place.special = value;
                add_line(into, place);
            }
        }
    }
}
