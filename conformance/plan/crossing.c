/* Most bugs need two things at once, so here each choice meets the others. */
#include "conformance/plan/parts.h"

/* Each fill, convention and layout meets this range of sizes. */
void add_crossing(planner *into, int count, int64_t least, int64_t most) {
    rng *random = &into->random;
    for (int i = 0; i < count; i++) {
        int64_t elements = rng_between(random, least, most);
        if (rng_chance(random, 50)) elements = draw_seam(random, MAX(least, 1), most);
        case_draft place = random_draft(into, elements, AIM_FREE, i);
        if (least == 0 && rng_chance(random, 12)) {
            place.shape.shape[rng_below(random, place.shape.rank)] = rng_below(random, 2);
        }
        planner_add(into, &place, PICK_IN_TURN);
    }
}

static case_draft pinned_draft(planner *plan, uint64_t kind, int64_t length) {
    case_draft made = flat_draft(length, AIM_DEPTH, any_round(plan));
    made.kind = kind;
    made.needs_pins = true;
    return made;
}

/* The mark lies in the first tile or ends the last, or fills whole tiles.
 * An odd length puts the last element into the tail of any vector loop. */
static void add_mark(planner *into, uint64_t kind, mark value, where spread) {
    const int64_t tiles = spread == WHERE_TAIL ? 2 : 1;
    const int64_t length = just_past(into, tiles * LONGEST_TILE + 64) | 1;
    const int64_t margin = rng_between(&into->random, 2, 20);
    case_draft place = pinned_draft(into, kind, length);
    draft_pin(&place, SET_MARK, value);
    draft_pin(&place, SET_WHERE, spread);
    draft_pin(&place, SET_AT, spread == WHERE_HEAD ? length - margin : margin);
    add_line(into, place);
}

/* Nothing else is there to beat a wrong identity. Three rounds have each switch on and off. */
static void add_constant(planner *into, uint64_t kind, mark value) {
    const int64_t lengths[] = {1, rng_between(&into->random, 2, 70),
                               rng_between(&into->random, 2, 300)};
    planner_new_group(into);
    for (size_t i = 0; i < G_N_ELEMENTS(lengths); i++) {
        case_draft place = pinned_draft(into, kind, lengths[i]);
        draft_pin(&place, SET_MARK, value);
        draft_pin(&place, SET_WHERE, WHERE_ALL);
        add_line(into, place);
    }
}

static void add_marks(planner *into, uint64_t kind) {
    static const mark values[] = {MARK_NAN, MARK_NNAN, MARK_HIGHEST, MARK_LOWEST,
                                  MARK_INF, MARK_NINF, MARK_ZERO,    MARK_NZERO};
    static const where spreads[] = {WHERE_AT, WHERE_HEAD, WHERE_TAIL, WHERE_LAST, WHERE_ALL};
    enum { MEETINGS = 4 };
    for (size_t value = 0; value < G_N_ELEMENTS(values); value++) {
        add_constant(into, kind, values[value]);
        for (size_t i = 0; i < G_N_ELEMENTS(spreads); i++)
            add_mark(into, kind, values[value], spreads[i]);
    }
    /* Two unlike values meet only when their tiles' results do. */
    for (int round = 0; round < MEETINGS; round++) {
        add_mark(into, kind, MARK_EXTREMES, WHERE_TWICE);
        add_mark(into, kind, MARK_MIXED, WHERE_TWICE);
    }
}

static void add_fills(planner *into, uint64_t kind) {
    for (fill each = 0; each < FILL_LANDMARKS; each++) {
        case_draft place = pinned_draft(into, kind, just_past(into, LONGEST_TILE));
        draft_pin(&place, SET_FILL, each);
        draft_pin(&place, SET_MARK, MARK_NONE);
        draft_pin(&place, SET_AT, rng_between(&into->random, 2, LONGEST_TILE));
        add_line(into, place);
    }
}

/* One tensor alone is off its alignment, at a length that suits any vector and at one that does
 * not. */
static void add_offsets(planner *into, uint64_t kind) {
    for (setting shifted = 0; shifted < SETTING_COUNT; shifted++) {
        for (int round = 0; round < 3 && setting_is_offset(shifted); round++) {
            case_draft place = pinned_draft(into, kind, LONGEST_TILE + 128 + (round == 2 ? 3 : 0));
            place.goal.round = round;
            for (setting which = 0; which < SETTING_COUNT; which++) {
                if (setting_is_offset(which)) draft_pin(&place, which, which == shifted);
            }
            draft_pin(&place, SET_GUARD, rng_between(&into->random, GUARD_GARBAGE, GUARD_ECHO));
            add_line(into, place);
        }
    }
}

void add_past_first_tile(planner *into) {
    for_each_kind(into, BY_TYPE | BY_LEADING | BY_NAN, add_marks);
    for_each_kind(into, BY_TYPE | BY_LEADING, add_fills);
    for_each_kind(into, BY_TYPE | BY_LEADING, add_offsets);
}

/* Nothing but special values, so that each pair of them meets with no number to decide. */
static void add_duels(planner *into, uint64_t kind) {
    enum { DUELS = 40 };
    for (int round = 0; round < DUELS; round++) {
        case_draft place = pinned_draft(into, kind, 2 + (round % 4 == 0));
        draft_pin(&place, SET_MARK, round % 5 ? MARK_MIXED : MARK_EXTREMES);
        draft_pin(&place, SET_WHERE, WHERE_ALL);
        add_line(into, place);
    }
}

void add_rare_meetings(planner *into) {
    enum { LONG_PAIRS_OF_LINES = 1000 };
    for_each_kind(into, BY_TYPE | BY_LEADING | BY_NAN, add_duels);
    for (int i = 0; path_exists(into->op, PATH_COLUMNS) && i < LONG_PAIRS_OF_LINES; i++) {
        const int axis = i % 3 == 0;
        const case_draft flat =
            flat_draft(just_past(into, LONGEST_TILE), AIM_DEPTH, any_round(into));
        const case_draft place = matrix_draft(flat, axis, 2, axis);
        planner_add(into, &place, PICK_IN_TURN);
    }
    for (int round = 0; round < 2; round++) {
        case_draft place = flat_draft(just_past(into, 3 * LONGEST_TILE), AIM_DEPTH, round);
        place.is_plain = true;
        draft_pin(&place, SET_STATE, STATE_AFTER_MANY);
        add_line(into, place);
    }
}
