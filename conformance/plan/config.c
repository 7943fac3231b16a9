#include "conformance/plan/config.h"

#include "harness/cases/dimension.h"

#define LEVEL(bit) ((level_set)1 << (bit))

static int main_variable(const operation *op) {
    return operation_input(op, op->main_input)->type_variable;
}

static level_set type_level(const operation *op, int variable, seam_type type) {
    const unsigned *types = op->signature.variable_types;
    int bit = __builtin_popcount(types[variable] & (TYPE_BIT(type) - 1));
    for (int before = 0; before < variable; before++) bit += __builtin_popcount(types[before]);
    return LEVEL(bit);
}

level_set config_type_level(const operation *op, seam_type type) {
    return main_variable(op) < 0 ? 0 : type_level(op, main_variable(op), type);
}

static bool is_variable_used(const request *call, int variable) {
    return !call->op->classic || variable < call->input_count;
}

static void add_config(GArray *all, const request *call) {
    const operation *op = call->op;
    const signature *known = &op->signature;
    config added = {
        .call = g_memdup2(call, sizeof *call),
        .facets[FACET_TYPE] = config_type_level(op, request_main(call)->type),
        .is_rare = call->out_type != DEFAULT_TYPE ||
                   (op->hooks && op->hooks->takes_pair &&
                    (call->input_count == 1 || call->types[0] != call->types[1])),
    };
    int bit = 0;
    for (int i = 0; i < known->variable_count; i++) {
        if (is_variable_used(call, i)) added.levels |= type_level(op, i, call->types[i]);
        bit += __builtin_popcount(known->variable_types[i]);
    }
    if (known->least_input_count < known->input_count) {
        added.levels |= LEVEL(bit + known->input_count - call->input_count);
        bit += known->input_count - known->least_input_count + 1;
    }
    for (int i = 0; i < op->param_count; i++) {
        if (op->params[i].words == NULL) continue;
        const level_set level = LEVEL(bit + request_level(call, i));
        *(i == 0                   ? &added.facets[FACET_LEADING]
          : i == op->special_index ? &added.facets[FACET_SPECIAL]
                                   : &added.switches) |= level;
        added.levels |= level;
        added.departures += call->params[i] != request_default(call, i);
        bit += op->params[i].level_count;
    }
    g_array_append_val(all, added);
}

/* Whether some sizes make it legal is for the plan to find out, unless a rule can say now. */
static void add_params(GArray *all, request call, int param) {
    const operation *op = call.op;
    if (param == op->param_count) {
        request repaired = call;
        if (!op->hooks || (request_repair(&repaired) && repaired.out_type == call.out_type))
            add_config(all, &call);
        return;
    }
    const param_spec *spec = &op->params[param];
    if (spec->words == NULL) add_params(all, call, param + 1);
    for (int level = 0; level < spec->level_count; level++) {
        call.params[param] = spec->levels[level];
        if (spec->rule == NULL || spec->rule(&call) == NULL) add_params(all, call, param + 1);
    }
}

static void add_out_types(GArray *all, test_case unit) {
    request *call = &unit.request;
    const exact_hooks *hooks = call->op->hooks;
    if (hooks && hooks->shape_other) hooks->shape_other(&unit);
    request_shape_inputs(call, NULL);
    add_params(all, *call, 0);
    const seam_type input = request_main(call)->type, choices[] = {input, SEAM_I64, SEAM_U64};
    for (size_t i = 0; hooks && hooks->out_type_rule && i < G_N_ELEMENTS(choices); i++) {
        call->out_type = choices[i];
        if (i == 0 || choices[i] != input) add_params(all, *call, 0);
    }
}

/* A pair is alike, or of neighbouring types, which often have one size. */
static bool is_likely_pair(seam_type a, seam_type b) {
    return (a | 1) == (b | 1) || (a == SEAM_I32 && b == SEAM_F32) ||
           (a == SEAM_F64 && b == SEAM_C64);
}

static bool has_first_rows_where_unused(const request *call) {
    const signature *known = &call->op->signature;
    for (int i = 0; i < known->variable_count; i++) {
        if (!is_variable_used(call, i) && call->types[i] != known->groups[i].rows[0][0])
            return false;
    }
    return true;
}

/* The main input's group comes first, so that configs of one main type lie side by side. */
static void add_types(GArray *all, test_case *unit, int step) {
    request *call = &unit->request;
    const operation *op = call->op;
    const signature *known = &op->signature;
    if (step < known->group_count) {
        const type_group *group = &known->groups[(step + op->main_input) % known->group_count];
        for (int row = 0; row < group->row_count; row++) {
            for (int i = 0; i < group->variable_count; i++)
                call->types[group->variables[i]] = group->rows[row][i];
            add_types(all, unit, step + 1);
        }
        return;
    }
    for (int i = 0; i <= known->input_count - known->least_input_count; i++) {
        call->input_count = op->classic ? known->least_input_count + i : known->input_count - i;
        const bool is_pair = op->hooks && op->hooks->takes_pair && call->input_count == 2;
        if (has_first_rows_where_unused(call) &&
            (!is_pair || is_likely_pair(call->types[0], call->types[1]))) {
            add_out_types(all, *unit);
        }
    }
}

const GArray *configs_of(const operation *op) {
    static GHashTable *known;
    if (known == NULL) known = g_hash_table_new(NULL, NULL);
    GArray *all = g_hash_table_lookup(known, op);
    if (all) return all;
    all = g_array_new(false, false, sizeof(config));
    g_hash_table_insert(known, (void *)op, all);
    test_case unit = {.request = request_of(op)};
    unit.request.batch_rank = op->least_batch_rank;
    for (int each = 0; each < DIMENSION_COUNT; each++) {
        if (request_has_dimension(&unit.request, each)) dimension_set(&unit, each, 1);
    }
    if (op->hooks && op->hooks->set_usual_params) op->hooks->set_usual_params(&unit.request, 1);
    add_types(all, &unit, 0);
    return all;
}

bool path_exists(const operation *op, kernel_path which) {
    const bool is_named = op->signature.extent_count > 0 && op->axis_index < 0;
    if (is_named || !op->signature.has_batch) return which == PATH_FLAT;
    if (which == PATH_FLAT) return op->least_batch_rank <= 1;
    return op->most_batch_rank > 1 && (which == PATH_ROWS || op->axis_index >= 0);
}

kernel_path path_of(const request *call) {
    if (call->batch_rank <= 1 || !path_exists(call->op, PATH_ROWS)) return PATH_FLAT;
    return call->op->axis_index >= 0 && request_axis(call) < call->batch_rank - 1 ? PATH_COLUMNS
                                                                                  : PATH_ROWS;
}
