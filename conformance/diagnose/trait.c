#include "conformance/diagnose/trait.h"

enum { MOST_VALUES = 32 };

static bool is_offset(int trait) {
    return trait >= TRAIT_SETTING && setting_is_offset(trait - TRAIT_SETTING);
}

static const char *const *trait_words(const operation *op, int trait) {
    if (trait >= TRAIT_SETTING) return op->settings[trait - TRAIT_SETTING].words;
    return trait >= TRAIT_PARAM ? op->params[trait - TRAIT_PARAM].words : NULL;
}

static int count_setting_values(const test_case *test, const impl *on, setting which) {
    const operation *op = test->request.op;
    if (op->settings[which].name == NULL) return 0;
    if (setting_is_offset(which)) return 2;
    if (setting_kind(which) == SET_FILL || setting_kind(which) == SET_THEN)
        return planned_fill_count(op, setting_input(op, which));
    if (which == SET_LAUNCH) {
        const size_t variants = json_array_size(json_object_get(on->facts, "variants"));
        return variants <= MOST_VALUES ? (int)variants : 0;
    }
    return op->settings[which].words ? word_count(op->settings[which].words) : 0;
}

int trait_value_count(const test_case *test, const impl *on, int trait) {
    const request *call = &test->request;
    const operation *op = call->op;
    if (trait >= TRAIT_SETTING) return count_setting_values(test, on, trait - TRAIT_SETTING);
    if (trait >= TRAIT_PARAM) return op->params[trait - TRAIT_PARAM].level_count;
    if (trait == TRAIT_RANK) return op->signature.has_batch ? MAX_RANK + 1 : 0;
    if (trait >= TRAIT_ABSENT) {
        const int input = trait - TRAIT_ABSENT;
        return input < op->signature.input_count && operation_input(op, input)->is_optional &&
                       !op->classic
                   ? 2
                   : 0;
    }
    return trait < (op->classic ? call->input_count : op->signature.variable_count)
               ? SEAM_TYPE_COUNT
               : 0;
}

int trait_get(const test_case *test, const impl *on, int trait) {
    const request *call = &test->request;
    if (trait >= TRAIT_SETTING && test->settings[trait - TRAIT_SETTING] == 0) return 0;
    const int count = trait_value_count(test, on, trait);
    if (count == 0) return 0;
    if (trait < TRAIT_ABSENT) return call->types[trait];
    if (trait < TRAIT_RANK) return trait - TRAIT_ABSENT >= call->input_count;
    if (trait == TRAIT_RANK) return call->batch_rank;
    if (trait < TRAIT_SETTING) return MAX(request_level(call, trait - TRAIT_PARAM), 0);
    const int64_t value = test->settings[trait - TRAIT_SETTING];
    return is_offset(trait) ? value != 0 : (int)(value % count);
}

static bool set_type(request *call, int variable, seam_type type) {
    const bool moves_pair = call->op->classic && call->op->hooks->takes_pair && variable == 0 &&
                            call->types[0] == call->types[1];
    return request_set_type(call, variable, type) &&
           (!moves_pair || request_set_type(call, 1, type));
}

bool trait_set(test_case *test, const impl *on, int trait, int value) {
    request *call = &test->request;
    if (trait >= TRAIT_SETTING) {
        test->settings[trait - TRAIT_SETTING] = value;
    } else if (trait >= TRAIT_PARAM) {
        call->params[trait - TRAIT_PARAM] = call->op->params[trait - TRAIT_PARAM].levels[value];
    } else if (trait < TRAIT_ABSENT) {
        if (!set_type(call, trait, value)) return false;
    } else if (trait < TRAIT_RANK) {
        const int input = trait - TRAIT_ABSENT;
        call->input_count =
            value ? MIN(call->input_count, input) : MAX(call->input_count, input + 1);
    }
    const double leading = call->params[0];
    const int64_t chosen_mark = test->settings[SET_MARK];
    return case_repair(test) && trait_get(test, on, trait) == value && call->params[0] == leading &&
           test->settings[SET_MARK] == chosen_mark;
}

static const char *trait_name(const operation *op, int trait) {
    if (trait == TRAIT_SETTING + SET_LAUNCH) return "variant";
    if (trait >= TRAIT_SETTING) return op->settings[trait - TRAIT_SETTING].name;
    if (trait >= TRAIT_PARAM) return op->params[trait - TRAIT_PARAM].name;
    if (trait == TRAIT_RANK) return "rank";
    if (trait >= TRAIT_ABSENT) return operation_input(op, trait - TRAIT_ABSENT)->name;
    if (trait == operation_input(op, op->main_input)->type_variable) return "type";
    return op->classic ? "other_type" : op->signature.variables[trait];
}

static char *value_name(const test_case *test, const impl *on, int trait, int value) {
    const operation *op = test->request.op;
    if (trait < TRAIT_ABSENT) return g_strdup(seam_type_name(value));
    if (trait < TRAIT_RANK) return g_strdup(value ? "none" : "given");
    if (trait == TRAIT_RANK)
        return g_strdup_printf("%d", value + case_main(test)->rank - test->request.batch_rank);
    if (trait == TRAIT_SETTING + SET_LAUNCH)
        return g_strdelimit(text_one_line(impl_variant(on, value)), " ,|#/", '*');
    if (trait >= TRAIT_SETTING) return g_strdup(trait_words(op, trait)[value]);
    request varied = test->request;
    varied.params[trait - TRAIT_PARAM] = op->params[trait - TRAIT_PARAM].levels[value];
    GString *text = g_string_new(NULL);
    request_append_param(text, &varied, trait - TRAIT_PARAM);
    return g_string_free(text, false);
}

char *trait_term(const test_case *test, const impl *on, int trait, uint32_t values) {
    GString *term = g_string_new(trait_name(test->request.op, trait));
    if (is_offset(trait))
        return g_string_free(g_string_append(term, values & 1 ? "=0" : ">0"), false);
    char separator = '=';
    for (int value = 0; value < MOST_VALUES; value++) {
        if (!(values >> value & 1)) continue;
        g_autofree char *name = value_name(test, on, trait, value);
        g_string_append_printf(term, "%c%s", separator, name);
        separator = '|';
    }
    return g_string_free(term, false);
}
