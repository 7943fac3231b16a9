#include "conformance/plan/conventions.h"

static void add_convention(GArray *all, const request *of) {
    const signature *op = of->op;
    const seam_type main = request_main(of)->type;
    const seam_type other =
        of->input_count > 1 ? of->inputs[1 - op->main_input].type : DEFAULT_TYPE;
    convention added = {
        .request = *of,
        .features = TYPE_BIT(main) | (uint64_t)TYPE_BIT(other) << SEAM_TYPE_COUNT,
        .facets[FACET_TYPE] = TYPE_BIT(main),
        .is_rare = of->out_type != DEFAULT_TYPE || (examiner_of(op)->takes_pair && other != main),
    };
    for (int i = 0, bit = 2 * SEAM_TYPE_COUNT + 1; i < signature_param_count(op); i++) {
        if (op->params[i].words == NULL) continue;
        const uint64_t feature = UINT64_C(1) << (bit + (int)of->params[i]) % 64;
        added.features |= feature;
        if (i == 0) {
            added.facets[FACET_LEADING] = feature;
        } else if (i == signature_find_param(op, "nan")) {
            added.facets[FACET_NAN] = feature;
        } else {
            added.switches |= feature;
        }
        bit += word_count(op->params[i].words);
    }
    g_array_append_val(all, added);
}

static void add_params(GArray *all, request of, int param) {
    if (param == signature_param_count(of.op)) {
        request repaired = of;
        if (request_repair(&repaired) && repaired.out_type == of.out_type) add_convention(all, &of);
        return;
    }
    const param_spec *spec = &of.op->params[param];
    if (spec->words == NULL) {
        of.params[param] = spec->required ? param + 1 : 0; /* rising, so that limits are in order */
        add_params(all, of, param + 1);
        return;
    }
    for (int word = 0; spec->words[word]; word++) {
        of.params[param] = word;
        if (spec->rule == NULL || spec->rule(&of) == NULL) add_params(all, of, param + 1);
    }
}

static void add_out_types(GArray *all, request of) {
    add_params(all, of, 0);
    const seam_type input = request_main(&of)->type, choices[] = {input, SEAM_I64, SEAM_U64};
    for (size_t i = 0; of.op->out_type_rule && i < G_N_ELEMENTS(choices); i++) {
        of.out_type = choices[i];
        if (i == 0 || choices[i] != input) add_params(all, of, 0);
    }
}

/* A pair is alike, or of neighbouring types, which often have one size. */
static bool goes_with(const signature *op, seam_type main, seam_type other) {
    if (!(op->inputs[1 - op->main_input].types & TYPE_BIT(other))) return false;
    return !examiner_of(op)->takes_pair || (other | 1) == (main | 1) ||
           (main == SEAM_I32 && other == SEAM_F32) || (main == SEAM_F64 && other == SEAM_C64);
}

static void add_types(GArray *all, const signature *op, seam_type main) {
    request of = request_of(op);
    const form unit = {main, op->inputs[op->main_input].least_rank, {1, 1, 1, 1}};
    of.inputs[0] = of.inputs[1] = unit;
    of.input_count = 1;
    if (signature_input_count(op) == 1 || op->inputs[1].optional) add_out_types(all, of);
    of.input_count = 2;
    for (int other = 0; signature_input_count(op) == 2 && other < SEAM_TYPE_COUNT; other++) {
        of.inputs[1 - op->main_input].type = other;
        if (goes_with(op, main, other)) add_out_types(all, of);
    }
}

const GArray *conventions_of(const signature *op) {
    static GArray *known[OP_COUNT];
    GArray **all = &known[signature_index(op)];
    if (*all) return *all;
    *all = g_array_new(false, false, sizeof(convention));
    for (int type = 0; type < SEAM_TYPE_COUNT; type++) {
        if (op->inputs[op->main_input].types & TYPE_BIT(type)) add_types(*all, op, type);
    }
    return *all;
}

bool path_exists(const signature *op, kernel_path which) {
    const input_spec *main = &op->inputs[op->main_input];
    if (which == PATH_FLAT) return main->least_rank == 1;
    return main->most_rank > 1 && (which == PATH_ROWS || signature_find_param(op, "axis") >= 0);
}
