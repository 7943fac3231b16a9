/* The options that choose cases, which `check` and `list cases` share. */
#ifndef SEAM_CLI_SELECTING_H
#define SEAM_CLI_SELECTING_H

#include "cli/command.h"
#include "conformance/run/session.h"

enum {
    KEY_OP = FIRST_OPTION_KEY,
    KEY_MATCH,
    KEY_SUITE,
    KEY_SEED,
    KEY_SHARD,
    KEY_RULE,
    FIRST_OWN_KEY
};

/* clang-format off */
#define SELECTING_OPTIONS                                                                         \
    {"op", KEY_OP, "OP", 0, "Only this operation; may be repeated", 1},                           \
    {"match", KEY_MATCH, "TEXT", 0,                                                               \
     "Only cases that meet this, such as f16, 129, combine=count or 'n>4096'; all must hold", 1}, \
    {"suite", KEY_SUITE, "SUITE", 0, "quick, standard (the default), deep or huge", 1},           \
    {"rule", KEY_RULE, "NAME", 0, "Only the cases of this rule from `seam list rules`", 1}, \
    {"seed", KEY_SEED, "N|random", 0, "The plan's seed: 1 by default, random for deep", 1},       \
    {"shard", KEY_SHARD, "I/N", 0, "Only part I, from 1, of N parts of equal cost", 1}
/* clang-format on */

/* Takes one of the keys above. */
bool selecting_take(selection *into, int key, const char *text, GError **error);

/* Call once all options are in. */
void selecting_finish(selection *chosen);

#endif
