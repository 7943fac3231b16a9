#include "cli/selecting.h"

#include "conformance/plan/rules.h"
#include "harness/supervisor/definition_files.h"

enum { MOST_SHARDS = 1024 };

static uint64_t random_seed(void) {
    return (uint64_t)g_random_int_range(DEFAULT_SEED + 1, INT32_MAX);
}

static bool take_seed(selection *into, const char *text, GError **error) {
    into->has_seed = g_ascii_strcasecmp(text, "random") != 0;
    int64_t seed = (int64_t)random_seed();
    if (into->has_seed &&
        !integer_parse("--seed, if not random,", text, 0, INT64_MAX, &seed, error)) {
        return false;
    }
    into->plan.seed = (uint64_t)seed;
    return true;
}

static bool take_shard(plan_spec *into, const char *text, GError **error) {
    g_auto(GStrv) halves = g_strsplit(text, "/", 2);
    int64_t shard = 0, shards = 0;
    if (g_strv_length(halves) != 2) return set_error(error, "--shard takes I/N, such as 2/8");
    if (!integer_parse("the N of --shard I/N", halves[1], 1, MOST_SHARDS, &shards, error) ||
        !integer_parse("the I of --shard I/N", halves[0], 1, shards, &shard, error)) {
        return false;
    }
    into->shard = (int)shard;
    into->shards = (int)shards;
    return true;
}

static bool take_rule(plan_spec *into, const char *text, GError **error) {
    if (into->rule) return set_error(error, "--rule takes one rule: run each by itself");
    for (const coverage_rule *row = coverage_rules; row->name; row++) {
        if (g_ascii_strcasecmp(row->name, text) == 0) into->rule = row->name;
    }
    return into->rule || set_error(error, "unknown rule '%s': `seam list rules` names them", text);
}

bool selecting_take(selection *into, int key, const char *text, GError **error) {
    int index = 0;
    switch (key) {
    case KEY_OP: return selection_add_ops(into, text, error);
    case KEY_MATCH: return selection_add_match(into, text, error);
    case KEY_RULE: return take_rule(&into->plan, text, error);
    case KEY_SEED: return take_seed(into, text, error);
    case KEY_SHARD: return take_shard(&into->plan, text, error);
    default:
        if (!word_parse("suite", suite_names, text, &index, error)) return false;
        into->plan.suite = index;
        return true;
    }
}

void selecting_finish(selection *chosen) {
    if (chosen->ops == 0 && chosen->listed->len == 0) chosen->ops = defined_operations();
    if (chosen->plan.suite == SUITE_DEEP && !chosen->has_seed) chosen->plan.seed = random_seed();
}
