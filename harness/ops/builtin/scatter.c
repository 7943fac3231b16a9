#include "harness/ops/builtin/scatter.h"

#include "harness/ops/builtin/fold_rules.h"
#include "harness/ops/builtin/moved_cases.h"
#include "reference/reference.h"

static bool sets(const request *call) { return request_is(call, "combine", "set"); }

static const char *combine_rule(const request *call) {
    return seam_is_complex(request_main(call)->type) && !sets(call)
               ? "complex values take only combine=set"
               : NULL;
}

static int adjust_outputs(const request *call, output_spec *outputs, int count) {
    outputs[0].keeps_bits = sets(call);
    return count;
}

static domain scatter_domain(const request *call) {
    return sets(call)                           ? DOMAIN_MOVE
           : request_is(call, "combine", "sum") ? DOMAIN_SUM
                                                : DOMAIN_ORDER;
}

/* A sum of half types is exact in f32, and soon too long for the type itself. */
static double budget_of_sum(const request *call) {
    const seam_type type = request_main(call)->type;
    if (type == SEAM_F16) return 0x1p15;
    if (!seam_is_integer(type)) return ldexp(1, type_digits(seam_accumulator(type)));
    return seam_is_signed(type) ? ldexp(1, type_digits(type)) - 1 : INFINITY;
}

static const char *why_invalid(const test_case *test, int which) {
    if (which != SET_FILL || scatter_domain(&test->request) != DOMAIN_SUM) return NULL;
    const fill chosen = test->settings[SET_FILL];
    if (chosen <= FILL_SPARSE || chosen == FILL_WIDE || chosen == FILL_ROUNDED) return NULL;
    return chosen == FILL_SCALED && !seam_is_integer(case_main(test)->type)
               ? NULL
               : "would overflow or underflow";
}

/* `rooms` says how far each cell may still go up and down. */
static void keep_line_in_range(line values, line indices, line updates, long double (*rooms)[2]) {
    const seam_type type = values.type;
    const long double most =
        number_to_wide(type, number_highest(type)) / (seam_is_integer(type) ? 1 : 2);
    for (int64_t cell = 0; cell < values.length; cell++) {
        const long double value = number_to_wide(type, line_get(values, cell));
        rooms[cell][0] = rooms[cell][1] = most;
        if (isfinite(value)) rooms[cell][value < 0] -= fabsl(value);
    }
    for (int64_t j = updates.length - 1; j >= 0; j--) { /* the last is the likeliest to be lost */
        const long double term = number_to_wide(type, line_get(updates, j));
        long double *room = &rooms[index_at(indices, j)][term < 0];
        if (fabsl(term) <= *room) {
            *room -= fabsl(term);
        } else {
            line_set_integer(updates, j, 0);
        }
    }
}

/* Elements that share one place in memory go together. */
static void spread_zeros(const tensor *updates, int axis) {
    for (int64_t l = 0; axis >= 0 && l < tensor_line_count(updates, axis); l++) {
        const line along = tensor_line(updates, axis, l);
        for (int64_t i = 0; i < along.length; i++) {
            if (number_is_zero(line_get(along, i))) line_set_integer(along, along.length - 1, 0);
        }
    }
}

/* Makes 0 of each update with which some order of a cell's sum would overflow. */
static void finish(const test_case *test, const tensor *inputs) {
    const tensor *values = &inputs[SCATTER_VALUES], *updates = &inputs[SCATTER_UPDATES];
    if (scatter_domain(&test->request) != DOMAIN_SUM || isinf(budget_of_sum(&test->request)) ||
        desc_count(&updates->desc) == 0) {
        return;
    }
    const int axis = case_axis(test);
    g_autofree void *rooms = g_new(long double, 2 * values->desc.shape[axis]);
    for (int64_t l = 0; l < tensor_line_count(values, axis); l++) {
        keep_line_in_range(tensor_line(values, axis, l), scatter_indices(inputs, axis, l),
                           tensor_line(updates, axis, l), rooms);
    }
    spread_zeros(updates, broadcast_axis(test, SCATTER_UPDATES));
}

/* Among many updates to a cell, a lost minimum or maximum shows only if it would have won. */
static void choose(test_case *test, const case_goal *wanted, rng *random) {
    const request *call = &test->request;
    choose_indices(test, SCATTER_INDICES, random);
    if (wanted->aim == AIM_FREE || scatter_domain(call) == DOMAIN_SUM) return;
    choose_unlike_elements(test, SCATTER_VALUES, wanted, random);
    int64_t *updates = &test->settings[input_setting(call->op, SCATTER_UPDATES, 0)];
    if (sets(call) || rng_chance(random, 40)) {
        choose_unlike_elements(test, SCATTER_UPDATES, wanted, random);
        return;
    }
    updates[SET_FILL] = FILL_WIDE;
    updates[SET_MARK] = request_is(call, "combine", "max") ? MARK_HIGHEST : MARK_LOWEST;
    updates[SET_WHERE] = wanted->aim == AIM_END ? WHERE_LAST : WHERE_AT;
}

static const workload workloads[] = {
    {"scatter.sum.f32", "as many rows of 64 as there are, at random",
     "scatter/f32+i64/{shape},J={rows}/combine=sum/values.fill=small,updates.fill=small", 64, true},
    {"scatter.sum.f32.along", "within each row of 1024, at random",
     "scatter/f32+i64/{shape},J={columns}/combine=sum,form=along,axis=1/"
     "values.fill=small,updates.fill=small",
     1024, false},
    {"scatter.sum.f32.line", "single elements of one line, at random",
     "scatter/f32+i64/{shape},J={n}/combine=sum/values.fill=small,updates.fill=small", ONE_LINE,
     false},
    {"scatter.sum.f32.colliding", "all updates go to three cells",
     "scatter/f32+i64/{shape},J={n}/combine=sum/"
     "values.fill=small,updates.fill=small,indices.fill=ties",
     ONE_LINE, false},
    {"scatter.set.f32", "a permutation of rows of 64",
     "scatter/f32+i64/{shape},J={rows}/combine=set/"
     "values.fill=wide,indices.fill=distinct,updates.fill=wide",
     64, false},
    {0},
};

static const exact_hooks hooks = {
    .domain_of = scatter_domain,
    .takes_nan = sets,
    .sum_budget = budget_of_sum,
    .sweeps = 3,
    .expense = 1,
    .why_invalid = why_invalid,
    .choose = choose,
    .finish = finish,
    .accept_equivalent = scatter_accept,
};

const operation operation_scatter = {
    .declared = {.name = "scatter",
                 .summary = "sets or combines updates into the values, at the given indices",
                 .signature =
                     "values: T[...], indices: I[...@J], updates: T[...@J] -> values: T[...]",
                 .types = "T: " ALL_TYPES "; I: i32 i64",
                 .values = "indices: index(length)",
                 .empty = "... J"},
    .params = {{"combine", PARAM_WORD, WORDS("set", "sum", "min", "max"), .rule = combine_rule},
               FORM_PARAM,
               AXIS_PARAM,
               {"in_place", PARAM_WORD, .words = WORDS("none", "values")}},
    INDEXED_FEATURES,
    .in_place_param = "in_place",
    .adjust_outputs = adjust_outputs,
    .hooks = &hooks,
    .benchmarks = {.workloads = workloads},
};
