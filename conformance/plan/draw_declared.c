/* The values of a planned case whose inputs declare them. An allowance hides small errors, so
 * these make a bug loud: a spike lies on the element that the case is about. */
#include "conformance/plan/draft.h"

#include "harness/cases/dimension.h"

/* Past this, only the largest spike shows in a sum of half-precision values. */
enum { LONG_LINE = 1 << 14 };

static int64_t *settings_of(test_case *test, int input) {
    return &test->settings[input_setting(test->request.op, input, 0)];
}

/* Points the input's positions along the draft's line, if it has that axis. */
static bool face_line(test_case *test, int input, int dimension) {
    const request *call = &test->request;
    const int axis =
        dimension == DRAWN ? -1 : dimension_axis(call, request_input(call, input), dimension);
    if (axis >= 0 && call->op->axis_index < 0)
        settings_of(test, input)[SET_ALONG] = (axis + 1) % call->inputs[input].rank;
    return axis >= 0;
}

/* Mostly a mask. Whatever frees a line is planted in only some, so that the others are judged. */
static void draw_mask(int64_t *settings, rng *random) {
    static const mark freeing[] = {MARK_NINF, MARK_INF, MARK_NAN};
    static const where masks[] = {WHERE_RAGGED, WHERE_RAGGED, WHERE_HEAD,   WHERE_TAIL,
                                  WHERE_HALF,   WHERE_AT,     WHERE_PERIOD, WHERE_LAST};
    const bool frees = rng_chance(random, 30);
    settings[SET_MARK] = frees ? RNG_PICK(random, freeing) : MARK_NINF;
    settings[SET_WHERE] = !frees ? RNG_PICK(random, masks)
                          : settings[SET_MARK] == MARK_NINF || rng_chance(random, 30) ? WHERE_LINES
                                                                                      : WHERE_ONCE;
}

static bool takes_masks(const test_case *test, int input) {
    const operation *op = test->request.op;
    return op->frees_nan && operation_input(op, input)->values.special_count > 0;
}

static void draw_any_mark(test_case *test, int input, rng *random) {
    int64_t *settings = settings_of(test, input);
    if (takes_masks(test, input) && rng_chance(random, 70)) {
        draw_mask(settings, random);
        return;
    }
    const bool has_specials = operation_input(test->request.op, input)->values.special_count > 0;
    if (has_specials && rng_chance(random, 60)) {
        settings[SET_MARK] = MARK_SPECIAL;
    } else {
        draw_word(test, input_setting(test->request.op, input, SET_MARK), MARK_ZERO, MARK_EXTREMES,
                  random);
    }
    settings[SET_WHERE] = draw_spread(random);
}

/* One input is unusual and the others mostly are not, since two extremes leave little to judge. */
static void draw_freely(test_case *test, int input, bool is_chosen, rng *random) {
    int64_t *settings = settings_of(test, input);
    const bool is_integer = seam_is_integer(test->request.inputs[input].type);
    if (rng_chance(random, is_chosen ? 85 : is_integer ? 60 : 20)) {
        draw_word(test, input_setting(test->request.op, input, SET_FILL), 0,
                  planned_fill_count(test->request.op, input) - 1, random);
    }
    if (test->request.op->axis_index < 0 && rng_chance(random, 30))
        settings[SET_ALONG] = rng_below(random, MAX(test->request.inputs[input].rank, 1));
    settings[SET_AT] = draw_position(case_input_length(test, input), AIM_FREE, random);
    if (rng_chance(random, is_chosen || is_integer ? 45 : 10)) draw_any_mark(test, input, random);
}

static void draw_spike(test_case *test, int input, const case_draft *draft, rng *random) {
    static const mark spikes[] = {MARK_HIGH, MARK_HIGH, MARK_HIGH, MARK_LOW, MARK_HIGHEST};
    int64_t *settings = settings_of(test, input);
    const int64_t length = case_input_length(test, input);
    const aim purpose = draft->goal.aim;
    settings[SET_MARK] =
        length > LONG_LINE && rng_chance(random, 50) ? MARK_HIGHEST : RNG_PICK(random, spikes);
    const bool is_last = purpose == AIM_END || (purpose == AIM_DEPTH && rng_chance(random, 50));
    settings[SET_WHERE] = is_last ? WHERE_LAST : WHERE_AT;
    if (!is_last) settings[SET_AT] = draft->at;
}

static void draw_revealing(test_case *test, int input, const case_draft *draft, bool is_chosen,
                           rng *random) {
    static const declared_fill floats[] = {DECLARED_RANDOM,   DECLARED_RANDOM,   DECLARED_RANDOM,
                                           DECLARED_POSITIVE, DECLARED_NEGATIVE, DECLARED_TINY,
                                           DECLARED_RAMP,     DECLARED_UNEVEN};
    static const declared_fill integers[] = {DECLARED_RANDOM, DECLARED_RANDOM,    DECLARED_WIDE,
                                             DECLARED_WIDE,   DECLARED_HIGH_MEAN, DECLARED_RAMP,
                                             DECLARED_TIES,   DECLARED_POSITIVE};
    int64_t *settings = settings_of(test, input);
    const bool is_integer = seam_is_integer(test->request.inputs[input].type);
    if (is_integer || is_chosen)
        settings[SET_FILL] = is_integer ? RNG_PICK(random, integers) : RNG_PICK(random, floats);
    if (is_chosen && takes_masks(test, input) && draft->goal.aim == AIM_DEPTH &&
        draft->pin_count == 0 && rng_chance(random, 35)) {
        settings[SET_AT] = draft->at;
        draw_mask(settings, random);
        return;
    }
    const bool is_on_line = face_line(test, input, draft->line);
    const int percent = draft->goal.aim == AIM_DEPTH ? 50 : 80;
    if (is_on_line && rng_chance(random, is_chosen ? percent : percent / 3)) {
        draw_spike(test, input, draft, random);
    } else if (is_integer && rng_chance(random, 50)) { /* an index at its limit */
        settings[SET_MARK] = MARK_HIGHEST;
        settings[SET_WHERE] = rng_chance(random, 50) ? WHERE_LAST : WHERE_HALF;
    }
}

static int choose_input(const test_case *test, const case_draft *draft, rng *random) {
    const request *call = &test->request;
    if (draft->pin_count > 0) return draft->input;
    int chosen = (int)rng_below(random, call->input_count);
    for (int step = 0; step < call->input_count && draft->line != DRAWN; step++) {
        if (dimension_axis(call, request_input(call, chosen), draft->line) >= 0) break;
        chosen = (chosen + 1) % call->input_count;
    }
    return chosen;
}

void draw_declared_values(test_case *test, const case_draft *draft, rng *random) {
    const int chosen = choose_input(test, draft, random);
    const bool is_exact =
        test->request.op->signature.exact == EXACT_INTEGERS && rng_chance(random, 50);
    case_draft placed = *draft;
    if (draft->goal.aim == AIM_DEPTH && draft->line != DRAWN)
        placed.at = draw_position(dimension_get(test, draft->line), AIM_DEPTH, random);
    for (int i = 0; i < test->request.input_count; i++) {
        if (operation_input_is_exact(test->request.op, i)) continue;
        int64_t *settings = settings_of(test, i);
        if (draft->goal.aim == AIM_FREE) {
            draw_freely(test, i, i == chosen, random);
        } else {
            draw_revealing(test, i, &placed, i == chosen, random);
        }
        if (is_exact && !seam_is_integer(test->request.inputs[i].type)) {
            settings[SET_FILL] = DECLARED_SMALL;
            if (settings[SET_MARK] == MARK_HIGHEST) settings[SET_MARK] = MARK_NONE;
        }
        if (settings[SET_MARK] == MARK_NONE) settings[SET_AT] = settings[SET_WHERE] = 0;
        const bool has_direction = settings[SET_MARK] || settings[SET_FILL] == DECLARED_RAMP ||
                                   settings[SET_FILL] == DECLARED_FALLING ||
                                   (i == chosen && draft->pin_count);
        if (!has_direction) settings[SET_ALONG] = 0;
    }
}
