#include "emulator/ptx/instructions/opcode.h"

const opcode *const opcode_tables[] = {
    integer_opcodes, bit_opcodes,
    float_opcodes,   convert_opcodes,
    compare_opcodes, move_opcodes,
    memory_opcodes,  atomic_opcodes,
    async_opcodes,   control_opcodes,
    barrier_opcodes, collective_opcodes,
    matrix_opcodes,  NULL,
};

static bool is_among(const char *word, const char *group, size_t group_length) {
    const size_t length = strlen(word);
    for (const char *at = group; at < group + group_length; at++) {
        const size_t span = strcspn(at, "[]| ");
        if (span == length && length > 0 && memcmp(at, word, length) == 0) return true;
        at += span;
    }
    return false;
}

/* Each group takes the first word left that it holds; if `is_ordered`, no later one will do. */
static bool take_words(const char *groups, const char **words, int count, bool is_ordered) {
    uint32_t left = low_bits(count);
    for (const char *group = groups; *group != '\0'; group += strspn(group, " ")) {
        const size_t length = strcspn(group, " ");
        bool is_taken = false;
        for (int i = 0; i < count && !is_taken; i++) {
            if ((left >> i & 1) == 0) continue;
            is_taken = is_among(words[i], group, length);
            if (is_taken) left &= ~(1U << i);
            if (is_ordered) break;
        }
        if (!is_taken && *group != '[') return false;
        group += length;
    }
    return left == 0;
}

enum { MOST_WORDS = 16 };

typedef struct spelling_words {
    const char *types[MOST_WORDS], *modifiers[MOST_WORDS];
    int type_count, modifier_count;
} spelling_words;

static void fill_form(instruction *form, const opcode *fitting, const spelling_words *words) {
    *form = (instruction){
        .opcode = fitting, .execute = fitting->execute, .unset_rule = fitting->unset_rule};
    for (int i = 0; i < words->type_count; i++) form->types[i] = type_find(words->types[i]);
    for (int i = 0; i < words->modifier_count; i++)
        modifier_add(&form->modifiers, words->modifiers[i]);
    form->space = HAS(form, shared)                       ? SPACE_SHARED
                  : HAS(form, global) || HAS(form, const) ? SPACE_GLOBAL
                  : HAS(form, local)                      ? SPACE_LOCAL
                  : HAS(form, param)                      ? SPACE_PARAM
                                                          : SPACE_GENERIC;
}

/* Whether any row called `name` knows the word; with no word, whether there is such a row. */
static bool is_known(const char *name, const char *word) {
    for (const opcode *const *table = opcode_tables; *table != NULL; table++) {
        for (const opcode *each = *table; each->name != NULL; each++) {
            if (strcmp(each->name, name) != 0) continue;
            if (word == NULL || is_among(word, each->types, strlen(each->types)) ||
                is_among(word, each->modifiers, strlen(each->modifiers))) {
                return true;
            }
        }
    }
    return false;
}

static void explain(const char *spelling, char **parts, char *problem, size_t size) {
    if (!is_known(parts[0], NULL)) {
        g_snprintf(problem, size, "the instruction '%.60s' is unknown, or not supported", parts[0]);
        return;
    }
    for (char **part = parts + 1; *part != NULL; part++) {
        if (is_known(parts[0], *part)) continue;
        g_snprintf(problem, size, "'.%.40s' in '%.80s' is unknown, or not supported", *part,
                   spelling);
        return;
    }
    g_snprintf(problem, size, "'%.100s' is not a supported form of %s", spelling, parts[0]);
}

bool opcode_match(const char *spelling, instruction *form, char *problem, size_t problem_size) {
    g_auto(GStrv) parts = g_strsplit(spelling, ".", MOST_WORDS);
    spelling_words words = {0};
    for (char **part = parts + 1; *part != NULL; part++) {
        const char *const defaults[] = {"shared::cta", "param::entry", "param::func", NULL};
        if (g_strv_contains(defaults, *part)) *strchr(*part, ':') = '\0';
        if (type_find(*part) != TYPE_none) {
            words.types[words.type_count++] = *part;
        } else {
            words.modifiers[words.modifier_count++] = *part;
        }
    }
    for (const opcode *const *table = opcode_tables; *table != NULL; table++) {
        for (const opcode *each = *table; each->name != NULL; each++) {
            if (strcmp(each->name, parts[0]) == 0 &&
                take_words(each->types, words.types, words.type_count, true) &&
                take_words(each->modifiers, words.modifiers, words.modifier_count, false)) {
                fill_form(form, each, &words);
                return true;
            }
        }
    }
    explain(spelling, parts, problem, problem_size);
    return false;
}
