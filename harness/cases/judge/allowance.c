#include "harness/cases/judge/allowance.h"

#include "harness/cases/generate/declared.h"
#include "harness/cases/judge/independence.h"
#include "harness/cases/judge/judge.h"
#include "harness/cases/judge/suspects.h"
#include "harness/ops/registry.h"
#include "harness/worker/remarks.h"

#define MOST_SCALE 0x1p14 /* so that garbage still fails beside very large inputs */

static double unit_roundoff(seam_type type) { return ldexp(1, -type_digits(type)); }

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

/* A step far longer than a rounding would dwarf the spread about a far mean, and hide its slope. */
static double sensitivity_step(double input_roundoff, const output_spec *specs, int count) {
    bool is_all_f64 = input_roundoff == unit_roundoff(SEAM_F64);
    for (int i = 0; i < count; i++) is_all_f64 &= part_type(specs[i].desc.type) == SEAM_F64;
    return is_all_f64 ? 0x1p-40 : 0x1p-24;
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
    state->has_half_input = input_roundoff > unit_roundoff(SEAM_F32);
    /* Operands may be cut short and not rounded, which doubles their roundoff. */
    const int digits = call->op->operand_digits ? call->op->operand_digits(call) : 0;
    const double operand_roundoff = digits ? ldexp(2, -digits) : 0;
    for (int i = 0; i < call->input_count; i++) {
        if (state->has_float_input && seam_is_integer(call->inputs[i].type)) continue;
        scale =
            MAX(scale, largest_magnitude(&truth->inputs[i], &operation_input(call->op, i)->values,
                                         call->inputs[i].type));
    }
    const double cancelled = call->op->cancelled ? call->op->cancelled(call, truth->inputs) : 0;
    const double terms = terms_per_output(call), growth = MIN(terms, 64 * sqrt(terms));
    state->growth = growth;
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
            .per_rounding = factor * v,
            .step = sensitivity_step(input_roundoff, specs, state->output_count),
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
    if (state->draws_made && !perturb_evenly(&state->draws, 0, state->outputs[0].step, outcome))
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
             "gives other values where the reference gives NaN or an infinity, and those "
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
