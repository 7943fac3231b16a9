#include "conformance/diagnose/trait.h"

enum { MOST_VALUES = 32 };

static bool is_offset(int trait) {
    return trait >= TRAIT_SETTING && setting_is_offset(trait - TRAIT_SETTING);
}

static const char *const *trait_words(const operation *op, int trait) {
    if (trait >= TRAIT_SETTING) return setting_spec_of(op, trait - TRAIT_SETTING).words;
    return op->params[trait - TRAIT_PARAM].words;
}

int trait_value_count(const test_case *test, const impl *on, int trait) {
    if (trait == TRAIT_TYPE) return SEAM_TYPE_COUNT;
    if (trait == TRAIT_OTHER_TYPE) return test->request.input_count > 1 ? SEAM_TYPE_COUNT : 0;
    if (trait == TRAIT_RANK) return SEAM_MAX_RANK + 1;
    if (is_offset(trait)) return 2;
    if (trait == TRAIT_SETTING + SET_FILL) return FILL_LANDMARKS;
    if (trait == TRAIT_SETTING + SET_LAUNCH) {
        const size_t variants = json_array_size(json_object_get(on->facts, "variants"));
        return variants <= MOST_VALUES ? (int)variants : 0;
    }
    const char *const *words = trait_words(test->request.op, trait);
    return words ? word_count(words) : 0;
}

int trait_get(const test_case *test, const impl *on, int trait) {
    const request *call = &test->request;
    const int count = trait_value_count(test, on, trait);
    if (count == 0) return 0;
    if (trait == TRAIT_TYPE) return request_main(call)->type;
    if (trait == TRAIT_OTHER_TYPE) return call->inputs[1 - call->op->main_input].type;
    if (trait == TRAIT_RANK) return request_main(call)->rank;
    if (trait < TRAIT_SETTING) return (int)call->params[trait - TRAIT_PARAM];
    const int64_t value = test->settings[trait - TRAIT_SETTING];
    return is_offset(trait) ? value != 0 : (int)(value % count);
}

bool trait_set(test_case *test, const impl *on, int trait, int value) {
    request *call = &test->request;
    tensor_desc *other = &call->inputs[1 - call->op->main_input];
    if (trait == TRAIT_TYPE) {
        const bool takes_any = call->op->inputs[1 - call->op->main_input].types == ALL_TYPES;
        if (takes_any && other->type == case_main(test)->type) other->type = value;
        case_main(test)->type = value;
    } else if (trait == TRAIT_OTHER_TYPE) {
        other->type = value;
    } else if (trait >= TRAIT_SETTING) {
        test->settings[trait - TRAIT_SETTING] = value;
    } else if (trait >= TRAIT_PARAM) {
        call->params[trait - TRAIT_PARAM] = value;
    }
    const test_case wanted = *test;
    if (!case_repair(test) || trait_get(test, on, trait) != value) return false;
    return call->params[0] == wanted.request.params[0] &&
           test->settings[SET_MARK] == wanted.settings[SET_MARK];
}

static const char *trait_name(const operation *op, int trait) {
    static const char *const names[] = {"type", "other_type", "rank"};
    if (trait == TRAIT_SETTING + SET_LAUNCH) return "variant";
    if (trait >= TRAIT_SETTING) return setting_spec_of(op, trait - TRAIT_SETTING).name;
    return trait >= TRAIT_PARAM ? op->params[trait - TRAIT_PARAM].name : names[trait];
}

static char *value_name(const operation *op, const impl *on, int trait, int value) {
    if (trait == TRAIT_RANK) return g_strdup_printf("%d", value);
    if (trait < TRAIT_RANK) return g_strdup(seam_type_name(value));
    if (trait != TRAIT_SETTING + SET_LAUNCH) return g_strdup(trait_words(op, trait)[value]);
    return g_strdelimit(text_one_line(impl_variant(on, value)), " ,|#/", '*');
}

char *trait_term(const test_case *test, const impl *on, int trait, uint32_t values) {
    GString *term = g_string_new(trait_name(test->request.op, trait));
    if (is_offset(trait))
        return g_string_free(g_string_append(term, values & 1 ? "=0" : ">0"), false);
    char separator = '=';
    for (int value = 0; value < MOST_VALUES; value++) {
        if (!(values >> value & 1)) continue;
        g_autofree char *name = value_name(test->request.op, on, trait, value);
        g_string_append_printf(term, "%c%s", separator, name);
        separator = '|';
    }
    return g_string_free(term, false);
}
