#include "conformance/plan/config.h"

static void add_config(GArray *all, const request *call) {
    const operation *op = call->op;
    const seam_type main = request_main(call)->type;
    const seam_type other =
        call->input_count > 1 ? call->inputs[1 - op->main_input].type : DEFAULT_TYPE;
    config added = {
        .request = *call,
        .features = TYPE_BIT(main) | (uint64_t)TYPE_BIT(other) << SEAM_TYPE_COUNT,
        .facets[FACET_TYPE] = TYPE_BIT(main),
        .is_rare = call->out_type != DEFAULT_TYPE || (op->takes_pair && other != main),
    };
    for (int i = 0, bit = 2 * SEAM_TYPE_COUNT + 1; i < operation_param_count(op); i++) {
        if (op->params[i].words == NULL) continue;
        const uint64_t feature = UINT64_C(1) << (bit + (int)call->params[i]) % 64;
        added.features |= feature;
        if (i == 0) {
            added.facets[FACET_LEADING] = feature;
        } else if (i == operation_find_param(op, "nan")) {
            added.facets[FACET_NAN] = feature;
        } else {
            added.switches |= feature;
        }
        bit += word_count(op->params[i].words);
    }
    g_array_append_val(all, added);
}

static void add_params(GArray *all, request call, int param) {
    if (param == operation_param_count(call.op)) {
        request repaired = call;
        if (request_repair(&repaired) && repaired.out_type == call.out_type) add_config(all, &call);
        return;
    }
    const param_spec *spec = &call.op->params[param];
    if (spec->words == NULL) {
        call.params[param] =
            spec->required ? param + 1 : 0; /* rising, so that limits are in order */
        add_params(all, call, param + 1);
        return;
    }
    for (int word = 0; spec->words[word]; word++) {
        call.params[param] = word;
        if (spec->rule == NULL || spec->rule(&call) == NULL) add_params(all, call, param + 1);
    }
}

static void add_out_types(GArray *all, request call) {
    add_params(all, call, 0);
    const seam_type input = request_main(&call)->type, choices[] = {input, SEAM_I64, SEAM_U64};
    for (size_t i = 0; call.op->out_type_rule && i < G_N_ELEMENTS(choices); i++) {
        call.out_type = choices[i];
        if (i == 0 || choices[i] != input) add_params(all, call, 0);
    }
}

/* A pair is alike, or of neighbouring types, which often have one size. */
static bool goes_with(const operation *op, seam_type main, seam_type other) {
    if (!(op->inputs[1 - op->main_input].types & TYPE_BIT(other))) return false;
    return !op->takes_pair || (other | 1) == (main | 1) ||
           (main == SEAM_I32 && other == SEAM_F32) || (main == SEAM_F64 && other == SEAM_C64);
}

static void add_types(GArray *all, const operation *op, seam_type main) {
    request of = request_of(op);
    const tensor_desc unit = {main, op->inputs[op->main_input].least_rank, {1, 1, 1, 1}};
    of.inputs[0] = of.inputs[1] = unit;
    of.input_count = 1;
    if (operation_input_count(op) == 1 || op->inputs[1].optional) add_out_types(all, of);
    of.input_count = 2;
    for (int other = 0; operation_input_count(op) == 2 && other < SEAM_TYPE_COUNT; other++) {
        of.inputs[1 - op->main_input].type = other;
        if (goes_with(op, main, other)) add_out_types(all, of);
    }
}

const GArray *configs_of(const operation *op) {
    static GArray *known[MAX_OPERATIONS];
    GArray **all = &known[operation_index(op)];
    if (*all) return *all;
    *all = g_array_new(false, false, sizeof(config));
    for (int type = 0; type < SEAM_TYPE_COUNT; type++) {
        if (op->inputs[op->main_input].types & TYPE_BIT(type)) add_types(*all, op, type);
    }
    return *all;
}

bool path_exists(const operation *op, kernel_path which) {
    const input_spec *main = &op->inputs[op->main_input];
    if (which == PATH_FLAT) return main->least_rank == 1;
    return main->most_rank > 1 && (which == PATH_ROWS || operation_find_param(op, "axis") >= 0);
}
