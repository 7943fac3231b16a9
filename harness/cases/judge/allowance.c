#include "harness/cases/judge/allowance.h"

#include "harness/cases/generate/declared.h"
#include "harness/cases/judge/independence.h"
#include "harness/cases/judge/judge.h"
#include "harness/ops/registry.h"
#include "harness/worker/remarks.h"

#define SAFETY_FACTOR 4
#define SENSITIVITY_STEP 0x1p-24
#define MOST_SCALE 0x1p14 /* so that garbage still fails beside very large inputs */

enum { SENSITIVITY_DRAWS = 16, CORNER_DRAWS = 48, IDLE_CORNER_DRAWS = 12 };

/* Four draws cannot all understate an element's sensitivity by this much. */
enum { SURE_DRAWS = 4, SURE_EXCESS = 256 };

/* Few terms can leave a function flat at a point and steep beside it: the norm of a pair is ±1. */
enum { MOST_FLAT_TERMS = 16, STEEP_LEVELS = 9, STEEP_ROUNDS = 24, IDLE_STEEP_ROUNDS = 7 };
enum { MOST_STEEP_EXCESS = 4096 };

/* An element that nothing has excused yet. */
typedef struct suspect {
    int64_t index;
    double sensitivity; /* m */
    double jump;        /* how far it moved, if that was more than its sensitivity explains */
    double steepness;   /* like m, but over longer steps */
} suspect;

typedef struct judged_output {
    output_spec spec;
    line got, truth; /* the parts of complex elements count singly */
    double relative, absolute, per_steepness;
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
    bool has_float_input, zeros_pass, has_few_terms;
    bool has_unjudged;     /* an element that is finite where the reference's is not */
    bool has_crossed_step; /* an element that only a step of the function excuses */
    double corner_amplitude;
} judging;

static double unit_roundoff(seam_type type) { return ldexp(1, -type_digits(type)); }

static double magnitude_at(const judged_output *output, int64_t i) {
    const double *parts = (const double *)output->truth.start;
    return seam_is_complex(output->spec.desc.type) ? hypot(parts[i], parts[i ^ 1]) : fabs(parts[i]);
}

static double allowance_of(const judged_output *output, const suspect *element) {
    const double scale = element->sensitivity + magnitude_at(output, element->index);
    const double fixed = output->absolute + output->per_steepness * element->steepness;
    return MAX(output->relative * scale + fixed, 2 * element->jump);
}

/* Its error over its allowance, which is infinite if no allowance could help. */
static double excess_of(const judged_output *output, const suspect *element) {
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

static bool draw_is_aligned(const judging *state) {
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
    if (amplitude == SENSITIVITY_STEP) {
        element->sensitivity = MAX(element->sensitivity, change / amplitude);
    } else if (change > SAFETY_FACTOR * amplitude *
                            (element->sensitivity + magnitude_at(output, element->index))) {
        element->jump = MAX(element->jump, change);
    }
    return false;
}

static void find_suspects(judging *state, int which) {
    judged_output *output = &state->outputs[which];
    const bool has_draw = state->draws_made > 0 && draw_is_aligned(state);
    const line moved = has_draw ? tensor_parts(&state->draws.moved.outputs[which]) : output->truth;
    const compared_part part = compared_part_of(&output->spec, state->count);
    const int width = part_count(output->spec.desc.type);
    for (int64_t start = 0; start < part.blocks * part.pitch; start += part.pitch) {
        for (int64_t i = start * width; i < (start + part.kept) * width; i++) {
            suspect element = {.index = i};
            const bool is_drawn = learn(output, moved, SENSITIVITY_STEP, &element);
            const bool is_suspect = excess_of(output, &element) > 1;
            if (is_suspect && !is_drawn) g_array_append_val(output->suspects, element);
            state->has_crossed_step |= is_suspect && is_drawn;
            const number truth = line_get(output->truth, i);
            state->has_unjudged |= !isfinite(truth.real) && isfinite(line_get(output->got, i).real);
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

/* Draws only until every element is excused, or until more draws cannot help. */
static bool draw_until_excused(judging *state, verdict *outcome) {
    standing left = review_suspects(state, 0);
    for (int draw = state->draws_made; draw < SENSITIVITY_DRAWS && left.suspects > 0; draw++) {
        if (draw >= SURE_DRAWS && left.worst > SURE_EXCESS) break;
        if (!perturb_evenly(&state->draws, draw, SENSITIVITY_STEP, outcome)) return false;
        left = review_suspects(state, SENSITIVITY_STEP);
    }
    /* A rounding inside the kernel may cross a step that those draws fell short of. */
    for (int draw = 0, idle = 0; draw < CORNER_DRAWS && left.suspects > 0; draw++) {
        const bool is_widespread = left.suspects > MAX(left.elements / 4, 64);
        if (idle >= (is_widespread ? 2 : IDLE_CORNER_DRAWS)) break;
        const double amplitude = state->corner_amplitude * (draw % 6 < 4 ? 1 : 0.375);
        if (!perturb_to_corner(&state->draws, draw, amplitude, outcome)) return false;
        const guint before = left.suspects;
        left = review_suspects(state, amplitude);
        idle = left.suspects < before ? 0 : idle + 1;
    }
    return !state->has_few_terms || draw_longer_steps(state, left, outcome);
}

static double largest_magnitude(const tensor *wide, const value_spec *values, seam_type type) {
    const line parts = tensor_parts(wide);
    double largest = 0;
    for (int64_t i = 0; i < parts.length; i++) {
        const double value = seam_is_integer(parts.type)
                                 ? (double)number_to_wide(parts.type, line_get(parts, i))
                                 : ((const double *)parts.start)[i];
        if (fabs(value) > largest && !is_special_value(values, type, value)) largest = fabs(value);
    }
    return largest;
}

static void set_allowances(judging *state, const launched *result) {
    const request *call = state->call;
    const wide_call *truth = state->draws.truth;
    double input_roundoff = 0, scale = 1;
    for (int i = 0; i < call->input_count; i++) {
        if (!seam_is_integer(call->inputs[i].type))
            input_roundoff = MAX(input_roundoff, unit_roundoff(call->inputs[i].type));
    }
    state->has_float_input = input_roundoff > 0;
    /* Operands may be cut short and not rounded, which doubles their roundoff. */
    const int digits = call->op->operand_digits ? call->op->operand_digits(call) : 0;
    const double operand_roundoff = digits ? ldexp(2, -digits) : 0;
    double largest[MAX_INPUTS] = {0};
    for (int i = 0; i < call->input_count; i++) {
        if (state->has_float_input && seam_is_integer(call->inputs[i].type)) continue;
        largest[i] = largest_magnitude(&truth->inputs[i], &operation_input(call->op, i)->values,
                                       call->inputs[i].type);
        scale = MAX(scale, largest[i]);
    }
    const double cancelled = call->op->cancelled ? call->op->cancelled(call, largest) : 0;
    const double terms = terms_per_output(call), growth = MIN(terms, 64 * sqrt(terms));
    state->has_few_terms = terms > 1 && terms <= MOST_FLAT_TERMS;
    const double least_roundoff = MIN(input_roundoff, unit_roundoff(SEAM_F32));
    state->corner_amplitude = MAX(2 * input_roundoff, 7 * sqrt(growth) * least_roundoff);

    output_spec specs[MAX_OUTPUTS];
    request_outputs(call, specs);
    for (int i = 0; i < state->output_count; i++) {
        const seam_type type = part_type(specs[i].desc.type);
        const double u = unit_roundoff(type), factor = SAFETY_FACTOR * operation_slack(call->op);
        const double v = MIN(MAX(u, least_roundoff), unit_roundoff(SEAM_F32));
        const double least_subnormal = ldexp(1, 2 - type_max_exponent(type) - type_digits(type));
        const double reach =
            scale > MOST_SCALE ? largest_magnitude(&truth->outputs[i], &(value_spec){0}, type) : 0;
        state->outputs[i] = (judged_output){
            .spec = specs[i],
            .got = tensor_parts(&result->outputs[i]),
            .truth = tensor_parts(&truth->outputs[i]),
            .relative = factor * (u + operand_roundoff + growth * v),
            .absolute = factor * (v * MIN(scale, MOST_SCALE * MAX(reach, 1)) + v * cancelled +
                                  least_subnormal),
            .per_steepness = factor * v,
            .judges_infinities = call->op->frees_nan,
            .suspects = g_array_new(false, false, sizeof(suspect)),
        };
    }
}

/* Where rounding decides a count, the answer is that of a draw which has the observed one. */
static bool follow_count(judging *state, wide_call *other, verdict *outcome) {
    for (int draw = 0; draw < IDLE_CORNER_DRAWS * 2 && state->has_float_input; draw++) {
        const int divisor = 1 + draw / 8 * 3;
        if (!perturb_to_corner(&state->draws, draw, state->corner_amplitude / divisor, outcome))
            return false;
        if (!draw_is_aligned(state)) continue;
        *other = state->draws.moved;
        state->draws.moved = (wide_call){0};
        for (int i = 0; i < state->output_count; i++)
            state->outputs[i].truth = tensor_parts(&other->outputs[i]);
        return true;
    }
    return false;
}

static void append_digits(GString *text, const judged_output *output, double slack) {
    double worst = 0, relative_error = 0;
    for (guint i = 0; i < output->suspects->len; i++) {
        const suspect *each = &g_array_index(output->suspects, suspect, i);
        const double excess = excess_of(output, each);
        const double scale = each->sensitivity + magnitude_at(output, each->index);
        worst = MAX(worst, excess);
        relative_error = MAX(relative_error, excess * allowance_of(output, each) /
                                                 (scale + output->absolute / output->relative));
    }
    if (isinf(worst)) return;
    const int digits = MAX((int)floor(-log10(relative_error)), 0);
    const int all = (int)(type_digits(output->got.type) * log10(2));
    g_string_append_printf(text, "; %d of %d digits right", MIN(digits, all), all);
    if (relative_error > MAX(0.005, 16 * unit_roundoff(output->got.type))) return;
    const double step = pow(10, floor(log10(worst * slack)) - 1);
    g_string_append_printf(text, ", " LOST_PRECISION ": slack=%g would accept it",
                           ceil(worst * slack / step) * step);
}

static bool describe_suspects(const experiment *data, const judged_output *output, int which,
                              const launched *result, int64_t count, verdict *outcome) {
    const suspect *first = &g_array_index(output->suspects, suspect, 0);
    const int width = part_count(output->spec.desc.type);
    const compared_part part = compared_part_of(&output->spec, count);
    const difference found = {first->index / width, (output->suspects->len + width - 1) / width,
                              part.blocks * part.kept};
    g_autoptr(GString) margin = g_string_new(NULL), digits = g_string_new(NULL);
    if (!seam_is_integer(output->got.type)) {
        g_string_printf(margin, " within %.2g", allowance_of(output, first));
        append_digits(digits, output, operation_slack(data->request.op));
    }
    g_autofree char *text = difference_describe(
        &output->spec, found, tensor_flat(&result->outputs[which]),
        tensor_flat(&data->expected[which]), result->before[which], margin->str);
    return verdict_set(outcome, STATUS_FAIL, "%s%s", text, digits->str);
}

static void warn(const judging *state, const char *what) {
    if (state->call->op->origin.path == NULL) return; /* the advice is for users' definitions */
    g_autofree char *warning = g_strconcat(state->call->op->name, " ", what, NULL);
    remarks_warn(warning);
}

static bool judge_outputs(judging *state, const experiment *data, const launched *result,
                          verdict *outcome) {
    g_auto(wide_call) other = {0};
    if (data->request.op->signature.has_count) {
        memcpy(&state->count, result->outputs[state->output_count].data, sizeof state->count);
        if (state->count != *(const int64_t *)data->expected[state->output_count].data &&
            !follow_count(state, &other, outcome)) {
            return outcome->status == STATUS_PASS &&
                   outputs_match(state->call, result, data->expected, 0, outcome);
        }
    }
    /* Most results need no draw, but a definition's author is told of every weak pass. */
    state->draws_made = state->has_float_input && !state->call->op->is_builtin;
    if (state->draws_made && !perturb_evenly(&state->draws, 0, SENSITIVITY_STEP, outcome))
        return false;
    for (int i = 0; i < state->output_count; i++) find_suspects(state, i);
    if (state->has_float_input && !draw_until_excused(state, outcome)) return false;
    for (int i = 0; i < state->output_count; i++) {
        if (state->outputs[i].suspects->len == 0) continue;
        return describe_suspects(data, &state->outputs[i], i, result, state->count, outcome);
    }
    outcome->is_weak = state->zeros_pass;
    if (state->has_unjudged) {
        warn(state,
             "gives finite values where the reference gives NaN or an infinity, and those "
             "are not judged: narrow the definition's `values`, or give it `exact` or `accept`");
    }
    if (state->has_crossed_step) {
        warn(state,
             "differs from the reference at a step of the function, which a rounding may "
             "explain: if nothing is rounded before the step, define it with exact=\"bits\"");
    }
    return true;
}

bool is_within_allowance(const experiment *data, const wide_call *truth, const launched *result,
                         verdict *outcome) {
    judging state = {
        .call = &data->request,
        .output_count = data->request.op->signature.output_count,
        .draws = {.call = &data->request, .truth = truth, .seed = data->staging.seed},
        .zeros_pass = true,
    };
    set_allowances(&state, result);
    const bool is_right = judge_outputs(&state, data, result, outcome);
    for (int i = 0; i < state.output_count; i++) g_array_unref(state.outputs[i].suspects);
    wide_call_clear(&state.draws.moved);
    return is_right;
}
