#include "harness/cases/judge/suspects.h"

enum { SENSITIVITY_DRAWS = 16, CORNER_DRAWS = 48 };

/* A draw may cross a step only one time in four. Where draws cost little, there are more. */
enum { MOST_CHEAP_WORK = 1 << 18 };

/* Four draws cannot all understate an element's sensitivity by this much. */
enum { SURE_DRAWS = 4, SURE_EXCESS = 256 };

/* A sum that is stored in a half type moves as if all its terms had been rounded the same way. */
enum { ROW_DRAWS = 12, MOST_ROW_EXCESS = 16 };

/* Few terms can leave a function flat at a point and steep beside it: the norm of a pair is ±1. */
enum { STEEP_LEVELS = 9, STEEP_ROUNDS = 24, IDLE_STEEP_ROUNDS = 7 };
enum { MOST_STEEP_EXCESS = 4096 };

double magnitude_at(const judged_output *output, int64_t i) {
    const double *parts = (const double *)output->truth.start;
    return seam_is_complex(output->spec.desc.type) ? hypot(parts[i], parts[i ^ 1]) : fabs(parts[i]);
}

double allowance_of(const judged_output *output, const suspect *element) {
    const double scale = element->sensitivity + magnitude_at(output, element->index);
    const double fixed =
        output->absolute + output->per_rounding * (element->steepness + element->constant);
    return MAX(output->relative * scale + fixed, 2 * element->jump);
}

double excess_of(const judged_output *output, const suspect *element) {
    const number got = line_get(output->got, element->index);
    const number truth = line_get(output->truth, element->index);
    if (seam_is_integer(output->got.type)) return got.integer == truth.integer ? 0 : INFINITY;
    if (isinf(truth.real) && output->judges_infinities)
        return got.real == truth.real ? 0 : INFINITY;
    const double allowance = allowance_of(output, element), error = fabs(got.real - truth.real);
    if (error <= allowance) return 0;
    const double highest = number_highest(output->got.type).real;
    if (!(fabs(truth.real) <= highest)) return 0;
    if (isinf(got.real) && got.real * truth.real > 0 && fabs(truth.real) + allowance > highest)
        return 0;
    return isfinite(error) ? error / allowance : INFINITY;
}

bool draw_is_aligned(const judging *state) {
    const tensor *count = &state->draws.moved.outputs[state->output_count];
    return count->data == NULL || *(const int64_t *)count->data == state->count;
}

/* Takes what one draw says of an element. True if the draw gives that very integer. */
static bool learn(const judged_output *output, line moved, double amplitude, suspect *element) {
    const number drawn = line_get(moved, element->index);
    if (seam_is_integer(moved.type))
        return drawn.integer == line_get(output->got, element->index).integer;
    const double change = fabs(drawn.real - line_get(output->truth, element->index).real);
    if (!isfinite(change)) return false;
    if (amplitude == output->step) {
        element->sensitivity = MAX(element->sensitivity, change / amplitude);
    } else if (change > SAFETY_FACTOR * amplitude *
                            (element->sensitivity + magnitude_at(output, element->index))) {
        element->jump = MAX(element->jump, change);
    }
    return false;
}

void find_suspects(judging *state, int which) {
    judged_output *output = &state->outputs[which];
    const bool has_draw = state->draws_made > 0 && draw_is_aligned(state);
    const line moved = has_draw ? tensor_parts(&state->draws.moved.outputs[which]) : output->truth;
    const compared_part part = compared_part_of(&output->spec, state->count);
    const int width = part_count(output->spec.desc.type);
    for (int64_t start = 0; start < part.blocks * part.pitch; start += part.pitch) {
        for (int64_t i = start * width; i < (start + part.kept) * width; i++) {
            suspect element = {.index = i};
            const bool is_drawn = learn(output, moved, output->step, &element);
            const bool is_suspect = excess_of(output, &element) > 1;
            if (is_suspect && !is_drawn) g_array_append_val(output->suspects, element);
            state->has_crossed_step |= is_suspect && is_drawn;
            const number truth = line_get(output->truth, i);
            const double got = line_get(output->got, i).real;
            state->has_unjudged |= !isfinite(truth.real) && (isfinite(got) || got == -truth.real);
            if (!state->zeros_pass) continue;
            state->zeros_pass =
                truth.integer == 0 && (seam_is_integer(moved.type) || !isfinite(truth.real) ||
                                       fabs(truth.real) <= allowance_of(output, &element));
        }
    }
}

typedef struct standing {
    guint suspects, elements;
    double worst; /* among floats */
} standing;

/* Drops the suspects that the latest draw excuses. With no amplitude, it only counts them. */
static standing review_suspects(judging *state, double amplitude) {
    standing left = {0};
    for (int which = 0; which < state->output_count; which++) {
        judged_output *output = &state->outputs[which];
        suspect *all = (suspect *)output->suspects->data;
        const bool learns = amplitude > 0 && draw_is_aligned(state);
        const line moved =
            learns ? tensor_parts(&state->draws.moved.outputs[which]) : output->truth;
        guint kept = 0;
        for (guint i = 0; i < output->suspects->len; i++) {
            const bool is_drawn = learns && learn(output, moved, amplitude, &all[i]);
            const double excess = is_drawn ? 0 : excess_of(output, &all[i]);
            state->has_crossed_step |= is_drawn || (excess <= 1 && all[i].jump > 0);
            if (excess <= 1) continue;
            all[kept++] = all[i];
            if (!seam_is_integer(moved.type)) left.worst = MAX(left.worst, excess);
        }
        g_array_set_size(output->suspects, kept);
        left.suspects += kept;
        left.elements += (guint)output->got.length;
    }
    return left;
}

static void learn_steepness(judging *state, double amplitude) {
    for (int which = 0; which < state->output_count && draw_is_aligned(state); which++) {
        const judged_output *output = &state->outputs[which];
        const line moved = tensor_parts(&state->draws.moved.outputs[which]);
        for (guint i = 0; i < output->suspects->len && !seam_is_integer(moved.type); i++) {
            suspect *each = &g_array_index(output->suspects, suspect, i);
            const double change =
                fabs(line_get(moved, each->index).real - line_get(output->truth, each->index).real);
            const double most = 2 * (each->sensitivity + magnitude_at(output, each->index));
            if (isfinite(change))
                each->steepness = MAX(each->steepness, MIN(change, most) / amplitude);
        }
    }
}

static bool draw_longer_steps(judging *state, standing left, verdict *outcome) {
    for (int round = 0, idle = 0; round < STEEP_ROUNDS && idle < IDLE_STEEP_ROUNDS; round++) {
        if (left.worst == 0 || left.worst > MOST_STEEP_EXCESS) break;
        for (int step = 0; step < 2 * STEEP_LEVELS; step++) {
            const double amplitude = ldexp(1, -4 - step / 2 * 2);
            if (!perturb_to_corner(&state->draws, round * 2 * STEEP_LEVELS + step, amplitude,
                                   outcome))
                return false;
            learn_steepness(state, amplitude);
        }
        const guint before = left.suspects;
        left = review_suspects(state, 0);
        idle = left.suspects < before ? 0 : idle + 1;
    }
    return true;
}

/* A sum may hold a term that no input scales, such as the 1 in the sum of a log-softmax. Small
 * terms are rounded against it, which no sensitivity shows. The reference need not take such
 * inputs. */
static standing draw_constant_terms(judging *state, standing left) {
    g_auto(verdict) ignored = {0};
    if (state->growth <= 1 || left.worst == 0 || left.worst > 1 + state->growth ||
        !perturb_towards_zero(&state->draws, &ignored) || !draw_is_aligned(state)) {
        return left;
    }
    for (int which = 0; which < state->output_count; which++) {
        const judged_output *output = &state->outputs[which];
        const line moved = tensor_parts(&state->draws.moved.outputs[which]);
        for (guint i = 0; i < output->suspects->len && !seam_is_integer(moved.type); i++) {
            suspect *each = &g_array_index(output->suspects, suspect, i);
            const double rest = fabs(line_get(moved, each->index).real);
            if (isfinite(rest)) each->constant = state->growth * MIN(rest, 1);
        }
    }
    return review_suspects(state, 0);
}

bool draw_until_excused(judging *state, verdict *outcome) {
    standing left = review_suspects(state, 0);
    for (int draw = state->draws_made; draw < SENSITIVITY_DRAWS && left.suspects > 0; draw++) {
        if (draw >= SURE_DRAWS && left.worst > SURE_EXCESS) break;
        if (!perturb_evenly(&state->draws, draw, state->outputs[0].step, outcome)) return false;
        left = review_suspects(state, state->outputs[0].step);
    }
    left = draw_constant_terms(state, left);
    /* A rounding inside the kernel may cross a step that those draws fell short of. */
    const int patience =
        request_work(state->call) <= MOST_CHEAP_WORK && state->call->op->is_builtin ? 4 : 1;
    for (int draw = 0, idle = 0; draw < patience * CORNER_DRAWS && left.suspects > 0; draw++) {
        const bool is_widespread = left.suspects > MAX(left.elements / 4, 64);
        if (idle >= (is_widespread ? 2 : patience * IDLE_CORNER_DRAWS)) break;
        const double amplitude = state->corner_amplitude * (draw % 6 < 4 ? 1 : 0.375);
        if (!perturb_to_corner(&state->draws, draw, amplitude, outcome)) return false;
        const guint before = left.suspects;
        left = review_suspects(state, amplitude);
        idle = left.suspects < before ? 0 : idle + 1;
    }
    /* After those, since a larger sensitivity would hide a step. */
    for (int draw = 0; draw < ROW_DRAWS && state->has_half_input; draw++) {
        if (left.worst == 0 || left.worst > MOST_ROW_EXCESS) break;
        if (!perturb_by_rows(&state->draws, draw, state->outputs[0].step, outcome)) return false;
        left = review_suspects(state, state->outputs[0].step);
    }
    return !state->has_few_terms || draw_longer_steps(state, left, outcome);
}
